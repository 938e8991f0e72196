package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// bug is one small, plausible mistake in production code.
type bug struct {
	name string
	// file is relative to the module's root. In it, wrong takes the place of right.
	file, right, wrong string
}

// patched returns the bug's file with the mistake made.
func (b bug) patched(root string) ([]byte, error) {
	saved, err := os.ReadFile(filepath.Join(root, b.file))
	if err != nil {
		return nil, err
	}
	source := strings.ReplaceAll(string(saved), "\r\n", "\n")
	if found := strings.Count(source, b.right); found != 1 {
		return nil, fmt.Errorf("%s has %q %d times, and must have it once; bring sim/planted/bugs.go up to date", b.file, b.right, found)
	}
	return []byte(strings.Replace(source, b.right, b.wrong, 1)), nil
}
