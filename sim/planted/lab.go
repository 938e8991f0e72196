package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/pippa-runtime/pippa/sim"
)

// lab builds and runs simulators in a scratch folder.
type lab struct {
	root, scratch string
	// sound is the simulator with no bug planted.
	sound string
}

// catch is the first seed that a bug fails on.
type catch struct {
	sim.Failure
	// lines is the length of its shrunk scenario.
	lines int
}

func newLab() (*lab, error) {
	root, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}").Output()
	if err != nil {
		return nil, fmt.Errorf("run this inside Pippa's source tree: %w", err)
	}
	scratch, err := os.MkdirTemp("", "pippa-planted-")
	if err != nil {
		return nil, err
	}
	l := &lab{root: strings.TrimSpace(string(root)), scratch: scratch, sound: filepath.Join(scratch, "sound")}
	if err := l.build(l.sound); err != nil {
		return nil, errors.Join(err, os.RemoveAll(scratch))
	}
	return l, nil
}

func (l *lab) build(binary string, flags ...string) error {
	// Leaving out the debug tables halves the time to link.
	build := exec.Command("go", append(append([]string{"build", "-ldflags=-s -w", "-o", binary}, flags...), "./cmd/pippa-sim")...)
	build.Dir = l.root
	if output, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("the build failed (%w):\n%s", err, output)
	}
	return nil
}

// plant returns a simulator whose production code has the bug.
func (l *lab) plant(planted bug) (string, error) {
	source, err := planted.patched(l.root)
	if err != nil {
		return "", err
	}
	patched, overlay, binary := filepath.Join(l.scratch, "patched.go"), filepath.Join(l.scratch, "overlay.json"), filepath.Join(l.scratch, "faulty")
	replace, err := json.Marshal(struct{ Replace map[string]string }{map[string]string{filepath.Join(l.root, planted.file): patched}})
	if err := errors.Join(err, os.WriteFile(patched, source, 0o600), os.WriteFile(overlay, replace, 0o600)); err != nil {
		return "", err
	}
	return binary, l.build(binary, "-overlay", overlay)
}

// try returns nil if the bug escapes.
func (l *lab) try(planted bug, seeds uint64, shrink bool) (*catch, error) {
	faulty, err := l.plant(planted)
	if err != nil {
		return nil, err
	}
	found, err := simulate[sim.Exploration](faulty, "explore", "--fail-fast", "--out", l.scratch,
		fmt.Sprint("--seeds=", seeds), fmt.Sprint("--shrink=", shrink))
	if err != nil || len(found.Failures) == 0 {
		return nil, err
	}
	first := &catch{Failure: found.Failures[0]}
	if err := l.confirm(faulty, first, strings.Fields(first.Command)[1:]...); err != nil || !shrink {
		return first, err
	}
	small, err := os.ReadFile(first.File)
	first.lines = bytes.Count(small, []byte("\n"))
	return first, errors.Join(err, l.confirm(faulty, first, "run", first.File))
}

// confirm checks that a run repeats the failure, and that the bug is its cause.
func (l *lab) confirm(faulty string, found *catch, args ...string) error {
	with, err := simulate[sim.Result](faulty, args...)
	if err != nil {
		return err
	}
	if with.OK || with.Violations[0].Invariant != found.Violation.Invariant {
		return fmt.Errorf("%v does not break %s again", args, found.Violation.Invariant)
	}
	without, err := simulate[sim.Result](l.sound, args...)
	if err == nil && !without.OK {
		err = fmt.Errorf("%v fails with no bug planted: %s", args, without.Violations[0].Detail)
	}
	return err
}

// simulate reads the JSON that a simulator prints. A violation is not an error.
func simulate[T any](binary string, args ...string) (T, error) {
	var printed T
	command := exec.Command(binary, append([]string{"--json"}, args...)...)
	command.Stderr = os.Stderr
	output, err := command.Output()
	if err != nil && command.ProcessState.ExitCode() != 1 {
		return printed, fmt.Errorf("pippa-sim %v: %w", args, err)
	}
	err = json.Unmarshal(output, &printed)
	return printed, err
}
