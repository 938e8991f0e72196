// Command mutate measures how many mistakes nobody chose are noticed. It
// removes guards and writes at random from the actors and the rules, one at a
// time, and runs first the simulator and then the tests on each.
//
//	go run ./sim/mutate [-seed N] [-sample N] [-seeds N] [-tests=false]
package main

import (
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"

	"github.com/pippa-runtime/pippa/sim/internal/overlay"
)

var mutated = []string{"actors", "internal/rules"}

func main() {
	seed := flag.Uint64("seed", 1, "picks the sample")
	size := flag.Int("sample", 150, "how many guards and writes to remove")
	seeds := flag.Int("seeds", 300, "how many of the swarm's seeds the simulator runs, besides the scenarios")
	tests := flag.Bool("tests", true, "run the tests on what the simulator misses")
	flag.Parse()
	if err := measure(*seed, *size, *seeds, *tests); err != nil {
		fmt.Fprintln(os.Stderr, "mutate:", err)
		os.Exit(1)
	}
}

func measure(seed uint64, size, seeds int, withTests bool) (err error) {
	sites, err := findSites(mutated...)
	if err != nil {
		return fmt.Errorf("run this at the top of Pippa's source tree: %w", err)
	}
	chosen := sample(sites, seed, size)
	fmt.Printf("seed %d: %d of %d guards and writes\n", seed, len(chosen), len(sites))
	scratch, err := os.MkdirTemp("", "pippa-mutate-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()
	h := &hunt{scratch: scratch, sites: chosen, caughtBy: map[int]string{}, reached: map[int]bool{}}
	h.overlay, err = overlay.Write(scratch, removals(chosen))
	if err != nil {
		return err
	}

	checks, err := h.simulatorChecks(seeds)
	if err != nil {
		return err
	}
	h.run(checks)
	h.report("the simulator")
	if !withTests {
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

// sample keeps the sites' order, which is that of the source.
func sample(sites []site, seed uint64, size int) []site {
	picks := rand.New(rand.NewPCG(seed, 0)).Perm(len(sites))[:min(max(size, 1), len(sites))]
	slices.Sort(picks)
	var chosen []site
	for _, at := range picks {
		chosen = append(chosen, sites[at])
	}
	return chosen
}
