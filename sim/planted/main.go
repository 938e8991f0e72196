// Command planted measures whether the simulator has teeth. It builds
// pippa-sim with bugs planted in it, and reports how many seeds it takes to
// catch each. Run it at the top of the source tree.
//
//	go run ./sim/planted [-seeds N] [-shrink] [BUG...]
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
)

func main() {
	seeds := flag.Uint64("seeds", 2000, "give up on a bug after this many seeds")
	shrink := flag.Bool("shrink", false, "also shrink each failure, and check that the small file fails only with the bug")
	flag.Parse()
	if err := hunt(flag.Args(), *seeds, *shrink); err != nil {
		fmt.Fprintln(os.Stderr, "planted:", err)
		os.Exit(1)
	}
}

func choose(names []string) ([]bug, error) {
	if len(names) == 0 {
		return bugs, nil
	}
	var chosen []bug
	for _, name := range names {
		at := slices.IndexFunc(bugs, func(b bug) bool { return b.name == name })
		if at < 0 {
			return nil, fmt.Errorf("there is no bug named %q; sim/planted/bugs.go lists them", name)
		}
		chosen = append(chosen, bugs[at])
	}
	return chosen, nil
}

func hunt(names []string, seeds uint64, shrink bool) (err error) {
	chosen, err := choose(names)
	if err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "pippa-planted-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()
	lab, err := newLab(scratch, chosen)
	if err != nil {
		return err
	}

	const row = "%-38s %6v  %-28s %s\n"
	fmt.Printf(row, "BUG", "SEEDS", "CAUGHT BY", map[bool]string{true: "SHRUNK TO"}[shrink])
	var escaped []string
	for number, planted := range chosen {
		found, err := lab.try(number, seeds, shrink)
		switch {
		case err != nil:
			return fmt.Errorf("%s: %w", planted.name, err)
		case found == nil:
			escaped = append(escaped, planted.name)
			fmt.Printf(row, planted.name, "-", "escaped", "")
		case shrink:
			fmt.Printf(row, planted.name, found.Seed, found.Violation.Invariant, fmt.Sprint(found.lines, " lines"))
		default:
			fmt.Printf(row, planted.name, found.Seed, found.Violation.Invariant, "")
		}
	}
	if len(escaped) > 0 {
		return fmt.Errorf("%d seeds did not catch %s", seeds, strings.Join(escaped, ", "))
	}
	fmt.Printf("%d of %[1]d caught\n", len(chosen))
	return nil
}
