package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
)

var (
	exportStart = regexp.MustCompile(`^\x{feff}?\{"table":`)
	configKey   = regexp.MustCompile(`(?m)^(jobs|models):`)
	scenarioKey = regexp.MustCompile(`(?m)^(lasts|steps|config):`)
)

// otherKind says what to do with an export or a config that was given as a scenario. It is nil for any other file.
func otherKind(path string) error {
	const headBytes = 1 << 20
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	switch head, _ := io.ReadAll(io.LimitReader(file, headBytes)); {
	case exportStart.Match(head):
		return fmt.Errorf("%s is an export; `pippa-sim capture %[1]s > FILE` makes a scenario of it", path)
	case configKey.Match(head) && !scenarioKey.Match(head):
		return fmt.Errorf("%s is a config, not a scenario; `pippa-sim forecast --config %[1]s` runs it", path)
	default:
		return nil
	}
}

// checkOutputs refuses to write over a file that the run reads, or to write two things to one file.
func (c runCmd) checkOutputs() error {
	for _, pair := range [][2]string{{c.HTML, c.Scenario}, {c.HTML, c.Config}, {c.Trace, c.Scenario}, {c.Trace, c.Config}} {
		if sameFile(pair[0], pair[1]) {
			return fmt.Errorf("%s is read by this run, and would be written over; name another file", pair[0])
		}
	}
	if c.HTML != "" && filepath.Clean(c.HTML) == filepath.Clean(c.Trace) {
		return fmt.Errorf("--html and --trace both name %s", c.HTML)
	}
	return nil
}

func sameFile(one, other string) bool {
	first, firstErr := os.Stat(one)
	second, secondErr := os.Stat(other)
	return firstErr == nil && secondErr == nil && first.Mode().IsRegular() && os.SameFile(first, second)
}
