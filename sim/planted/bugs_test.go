package main

import (
	"strings"
	"testing"
)

// A change to production code must not quietly leave a bug with nowhere to be planted.
func TestEveryBugCanStillBePlanted(t *testing.T) {
	t.Chdir("../..")
	named := map[string]bool{}
	for _, planted := range bugs {
		if _, err := planted.insert(0); err != nil {
			t.Errorf("%s: %v", planted.name, err)
		}
		if named[planted.name] || planted.right == planted.wrong || strings.HasPrefix(planted.file, "sim/") {
			t.Errorf("%s must have a name of its own, and change production code", planted.name)
		}
		named[planted.name] = true
	}
}
