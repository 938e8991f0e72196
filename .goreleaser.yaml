# `goreleaser release --clean` on a tag writes the archives and their checksums to dist/.
# Add --snapshot to build from any commit.
version: 2
project_name: pippa

builds:
  - main: ./cmd/pippa
    binary: pippa
    env: [CGO_ENABLED=0]
    goos: [linux, darwin]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: [-s -w]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - name_template: "pippa_{{ .Os }}_{{ .Arch }}"
    files: [README.md, docs/*.md]

checksum:
  name_template: checksums.txt

changelog:
  disable: true

# Where the files go is the releaser's choice.
release:
  disable: true
