// Package testenv finds the outside programs that some tests need.
package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Program returns the path of a program that is on PATH or that .ci/run has
// installed. Without it the test is skipped, or fails when CI is set.
func Program(t testing.TB, name string) string {
	t.Helper()
	home, _ := os.UserHomeDir()
	for _, candidate := range []string{name, filepath.Join(home, ".cache", "pippa-ci", name, "bin", name)} {
		if path, err := exec.LookPath(candidate); err == nil {
			return path
		}
	}
	if os.Getenv("CI") != "" {
		t.Fatalf("%s is not installed", name)
	}
	t.Skipf("%s is not installed; .ci/run installs it", name)
	return ""
}
