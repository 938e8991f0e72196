package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pippa-runtime/pippa/sim/internal/overlay"
)

// Smaller checks reach fewer sites each, and larger ones start fewer processes.
const (
	seedsPerCheck = 20
	testsPerCheck = 12
)

// check is a command that passes on sound code.
type check struct {
	name, dir string
	command   []string
}

func output(dir, name string, args ...string) (string, error) {
	command := exec.Command(name, args...)
	command.Dir, command.Stderr = dir, os.Stderr
	printed, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("%s %s: %w", name, args[0], err)
	}
	return string(printed), nil
}

func (h *hunt) simulatorChecks(seeds int) ([]check, error) {
	binary := filepath.Join(h.scratch, "pippa-sim")
	if _, err := output("", "go", "build", "-overlay", h.overlay, "-o", binary, "./cmd/pippa-sim"); err != nil {
		return nil, err
	}
	printed, err := output("", binary, "--json", "list")
	if err != nil {
		return nil, err
	}
	var scenarios struct{ Items []struct{ Name string } }
	err = json.Unmarshal([]byte(printed), &scenarios)
	var checks []check
	for _, scenario := range scenarios.Items {
		checks = append(checks, check{name: scenario.Name, command: []string{binary, "run", scenario.Name}})
	}
	for from := 1; from <= seeds; from += seedsPerCheck {
		count := min(seedsPerCheck, seeds-from+1)
		checks = append(checks, check{name: fmt.Sprintf("seeds %d to %d", from, from+count-1), command: []string{
			binary, "explore", "--workers=1", "--fail-fast", "--no-shrink", fmt.Sprint("--from=", from), fmt.Sprint("--seeds=", count),
		}})
	}
	return checks, err
}

// testChecks has the tests of each package that imports a changed one, the rules' and actors' own first, since they are the quickest.
func (h *hunt) testChecks() ([]check, error) {
	printed, err := output("", "go", "list", "-overlay", h.overlay, "-test", "-f",
		`{{if eq .Name "main"}}{{.ImportPath}} {{.Dir}} {{.Deps}}{{end}}`, "./internal/rules/...", "./actors/...", "./internal/...", "./...")
	if err != nil {
		return nil, err
	}
	var packages [][]string
	for line := range strings.Lines(printed) {
		if fields := strings.Fields(line); len(fields) > 2 && strings.HasSuffix(fields[0], ".test") && strings.Contains(line, overlay.Switch) {
			packages = append(packages, fields[:2])
		}
	}
	var checks []check
	for number, listed := range packages {
		path, dir := strings.TrimSuffix(listed[0], ".test"), listed[1]
		binary := filepath.Join(h.scratch, fmt.Sprint("test-", number))
		if _, err := output("", "go", "test", "-c", "-vet=off", "-overlay", h.overlay, "-o", binary, path); err != nil {
			return nil, err
		}
		names, err := output(dir, binary, "-test.list", "^(Test|Fuzz|Example)")
		if err != nil {
			return nil, err
		}
		for some := range slices.Chunk(strings.Fields(names), testsPerCheck) {
			checks = append(checks, check{
				name: filepath.Base(path) + " from " + some[0], dir: dir,
				command: []string{binary, "-test.failfast", "-test.run=^(" + strings.Join(some, "|") + ")$"},
			})
		}
	}
	return checks, nil
}
