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
	"github.com/pippa-runtime/pippa/sim/internal/overlay"
)

// lab is a simulator with every bug in it, in a scratch folder.
type lab struct{ scratch, binary string }

// sound is the number of no bug.
const sound = -1

// catch is the first seed that a bug fails on.
type catch struct {
	sim.Failure
	// lines is the length of its shrunk scenario.
	lines int
}

func newLab(scratch string, chosen []bug) (*lab, error) {
	inserts := map[string][]overlay.Insert{}
	for number, planted := range chosen {
		insert, err := planted.insert(number)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", planted.name, err)
		}
		inserts[planted.file] = append(inserts[planted.file], insert)
	}
	listing, err := overlay.Write(scratch, inserts)
	if err != nil {
		return nil, err
	}
	l := &lab{scratch, filepath.Join(scratch, "pippa-sim")}
	if output, err := exec.Command("go", "build", "-overlay", listing, "-o", l.binary, "./cmd/pippa-sim").CombinedOutput(); err != nil {
		return nil, fmt.Errorf("the build failed (%w):\n%s", err, output)
	}
	return l, nil
}

// try returns nil if the bug escapes.
func (l *lab) try(faulty int, seeds uint64, shrink bool) (*catch, error) {
	found, err := simulate[sim.Exploration](l, faulty, "explore", "--fail-fast", "--out", l.scratch,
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
func (l *lab) confirm(faulty int, found *catch, args ...string) error {
	with, err := simulate[sim.Result](l, faulty, args...)
	if err != nil {
		return err
	}
	if with.OK || with.Violations[0].Invariant != found.Violation.Invariant {
		return fmt.Errorf("%v does not break %s again", args, found.Violation.Invariant)
	}
	without, err := simulate[sim.Result](l, sound, args...)
	if err == nil && !without.OK {
		err = fmt.Errorf("%v fails with no bug planted: %s", args, without.Violations[0].Detail)
	}
	return err
}

// simulate reads the JSON that a simulator prints. A violation is not an error.
func simulate[T any](l *lab, bug int, args ...string) (T, error) {
	var printed T
	command := exec.Command(l.binary, append([]string{"--json"}, args...)...)
	command.Env, command.Stderr = append(os.Environ(), fmt.Sprint(overlay.MistakeVar, "=", bug)), os.Stderr
	output, err := command.Output()
	if err != nil && command.ProcessState.ExitCode() != 1 {
		return printed, fmt.Errorf("pippa-sim %v: %w", args, err)
	}
	err = json.Unmarshal(output, &printed)
	return printed, err
}
