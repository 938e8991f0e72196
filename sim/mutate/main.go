// Command mutate measures how many mistakes nobody chose are noticed. It
// removes guards and writes at random from the actors and the rules, one at a
// time, and runs first the simulator and then the tests on each.
//
//	go run ./sim/mutate [-seed N] [-sample N] [-from practice|reserve] [-in PATTERN] [-seeds N] [-tests=false]
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"regexp"
	"slices"

	"github.com/pippa-runtime/pippa/sim/internal/overlay"
)

var mutated = []string{"actors", "internal/rules"}

// options says what to remove, and what is to notice it.
type options struct {
	seed        uint64
	size, seeds int
	from        pool
	in, skip    *regexp.Regexp
	tests       bool
}

func main() {
	o := options{in: regexp.MustCompile(""), skip: regexp.MustCompile("^$")}
	flag.Uint64Var(&o.seed, "seed", 1, "picks the sample")
	flag.IntVar(&o.size, "sample", 150, "how many guards and writes to remove")
	flag.Func("from", "sample only the practice half, to find what to mend, or only the reserve, to measure", o.from.set)
	flag.TextVar(o.in, "in", o.in, "sample only where FILE:LINE matches this pattern")
	flag.IntVar(&o.seeds, "seeds", 300, "how many of the swarm's seeds the simulator runs, besides the scenarios")
	flag.TextVar(o.skip, "skip", o.skip, "leave out the scenarios and tests whose names match this pattern")
	flag.BoolVar(&o.tests, "tests", true, "run the tests on what the simulator misses")
	flag.Parse()
	if err := measure(o); err != nil {
		fmt.Fprintln(os.Stderr, "mutate:", err)
		os.Exit(1)
	}
}

func measure(o options) (err error) {
	sites, err := findSites(mutated...)
	if err != nil {
		return fmt.Errorf("run this at the top of Pippa's source tree: %w", err)
	}
	sites = slices.DeleteFunc(sites, func(s site) bool { return !o.from.has(s) || !o.in.MatchString(s.place()) })
	chosen := sample(sites, o.seed, o.size)
	if len(chosen) == 0 {
		return errors.New("there is nothing to remove there")
	}
	fmt.Printf("seed %d: %d of %d guards and writes\n", o.seed, len(chosen), len(sites))
	scratch, err := os.MkdirTemp("", "pippa-mutate-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()
	h := &hunt{scratch: scratch, sites: chosen, skip: o.skip, caughtBy: map[int]string{}, reached: map[int]bool{}}
	h.overlay, err = overlay.Write(scratch, removals(chosen))
	if err != nil {
		return err
	}

	checks, err := h.simulatorChecks(o.seeds)
	if err != nil {
		return err
	}
	h.run(checks)
	h.report("the simulator")
	if !o.tests {
		return nil
	}
	checks, err = h.testChecks()
	if err != nil {
		return err
	}
	h.run(checks)
	h.report("the simulator and the tests")
	return nil
}
