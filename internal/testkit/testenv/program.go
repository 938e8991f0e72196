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
	for _, candidate := range []string{name, filepath.Join(prefixOf(name), "bin", name)} {
		if path, err := exec.LookPath(candidate); err == nil {
			return path
		}
	}
	missing(t, name)
	return ""
}

// NodeModules is [Program] for a library from npm. It returns the value of NODE_PATH that finds it.
func NodeModules(t testing.TB, name string) string {
	t.Helper()
	modules := filepath.Join(prefixOf(name), "lib", "node_modules")
	if _, err := os.Stat(filepath.Join(modules, name)); err != nil {
		missing(t, name)
	}
	return modules
}

func prefixOf(name string) string {
	home, _ := os.UserHomeDir()
	return filepath.Join(home, ".cache", "pippa-ci", name)
}

func missing(t testing.TB, name string) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatalf("%s is not installed", name)
	}
	t.Skipf("%s is not installed; .ci/run installs it", name)
}
