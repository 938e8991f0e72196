// Package version says which build of Pippa this is.
package version

import (
	"runtime"
	"runtime/debug"
)

// Build is what the Go toolchain recorded in the binary.
type Build struct {
	// Version is the tag or, between tags, Go's name for the commit.
	Version  string `json:"version"`
	Commit   string `json:"commit,omitempty"`
	Go       string `json:"go"`
	Platform string `json:"platform"`
}

// Current returns this build. Its version is "devel" when it was made outside a repository, or by `go run`.
func Current() Build {
	build := Build{Version: "devel", Go: runtime.Version(), Platform: runtime.GOOS + "/" + runtime.GOARCH}
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return build
	}
	if recorded := info.Main.Version; recorded != "" && recorded != "(devel)" {
		build.Version = recorded
	}
	for _, setting := range info.Settings {
		if setting.Key == "vcs.revision" {
			build.Commit = setting.Value
		}
	}
	return build
}
