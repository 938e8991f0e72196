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
    # The speed table builds with these too. They keep each binary under 40 MB: generic types get
    # short names, and only the code on the path of a turn is inlined. The last pattern that matches counts.
    flags:
      - -trimpath
      - -gcflags=all=-d=maxshapelen=32 -l
      - -gcflags=std=-d=maxshapelen=32
      - -gcflags=github.com/cockroachdb/pebble/...=-d=maxshapelen=32
      - -gcflags=github.com/segmentio/...=-d=maxshapelen=32
      - -gcflags=github.com/asynkron/protoactor-go/actor=-d=maxshapelen=32
      - -gcflags=github.com/pippa-runtime/pippa/actors/kit=-d=maxshapelen=32
      - -gcflags=github.com/pippa-runtime/pippa/actors/scheduler=-d=maxshapelen=32
      - -gcflags=github.com/pippa-runtime/pippa/messages=-d=maxshapelen=32
      - -gcflags=github.com/pippa-runtime/pippa/persistence=-d=maxshapelen=32
      - -gcflags=github.com/pippa-runtime/pippa/internal/rules/replay=-d=maxshapelen=32
    ldflags: [-s -w -funcalign=16]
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
