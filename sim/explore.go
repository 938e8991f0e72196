package sim

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/pippa-runtime/pippa/internal/config/yamlfile"
	"github.com/pippa-runtime/pippa/sim/internal/script"
	"github.com/pippa-runtime/pippa/sim/internal/swarm"
)

// SwarmName is the name under which a seed's made-up scenario can be run.
const SwarmName = "swarm"

// Swarm returns the scenario that [Explore] makes up for a seed.
func Swarm(seed uint64) (*Scenario, error) { return Parse(SwarmName, swarm.Scenario(seed)) }

// Search says which seeds to explore.
type Search struct {
	From, Seeds uint64
	// Workers is how many seeds run at once; zero means one for each core.
	Workers int
	// FailFast starts no seed after one has failed.
	FailFast bool
	// Progress, if set, is called after each seed, by one worker at a time.
	Progress func(Exploration)
}

// Exploration is what a range of seeds came to.
type Exploration struct {
	Seeds            uint64 `json:"seeds"`
	Events           int    `json:"events"`
	SimulatedSeconds int64  `json:"simulated_seconds"`
	// Faults counts those that had an effect, by kind.
	Faults map[string]int `json:"faults"`
	// Failures is in order of seed.
	Failures []Failure `json:"failures"`
}

// Failure is a seed that broke an invariant.
type Failure struct {
	Seed      uint64    `json:"seed"`
	Violation Violation `json:"violation"`
	// Command repeats it.
	Command string `json:"command"`
	// File is where its shrunk scenario was written, if one was.
	File string `json:"file,omitempty"`
}

// Explore runs each seed's made-up scenario. If the context ends, it returns what has been explored so far.
func Explore(ctx context.Context, search Search) (Exploration, error) {
	found := Exploration{Faults: map[string]int{}, Failures: []Failure{}}
	var (
		mu      sync.Mutex
		started uint64
		failed  error
		workers sync.WaitGroup
	)
	next := func() (uint64, bool) {
		mu.Lock()
		defer mu.Unlock()
		started++
		enough := search.FailFast && len(found.Failures) > 0
		return search.From + started - 1, started <= search.Seeds && !enough && failed == nil && ctx.Err() == nil
	}
	for range cmp.Or(search.Workers, runtime.GOMAXPROCS(0)) {
		workers.Go(func() {
			for seed, more := next(); more; seed, more = next() {
				result, err := exploreSeed(seed)
				mu.Lock()
				failed = cmp.Or(failed, err)
				if err == nil {
					found.add(result)
				}
				if search.Progress != nil {
					search.Progress(found)
				}
				mu.Unlock()
			}
		})
	}
	workers.Wait()
	slices.SortFunc(found.Failures, func(a, b Failure) int { return cmp.Compare(a.Seed, b.Seed) })
	return found, failed
}

func exploreSeed(seed uint64) (Result, error) {
	scenario, err := Swarm(seed)
	if err != nil {
		return Result{}, fmt.Errorf("seed %d made up a scenario that is not valid: %w", seed, err)
	}
	return scenario.Run(Options{Seed: seed, stopAtViolation: true})
}

func (e *Exploration) add(result Result) {
	e.Seeds++
	e.Events += result.Events
	e.SimulatedSeconds += result.SimulatedSeconds
	for name, count := range result.Counts {
		if kind, ok := strings.CutPrefix(name, "faults."); ok {
			e.Faults[kind] += count
		}
	}
	if !result.OK {
		e.Failures = append(e.Failures, Failure{
			Seed: result.Seed, Violation: result.Violations[0],
			Command: fmt.Sprintf("pippa-sim run %s --seed %d", SwarmName, result.Seed),
		})
	}
}

// reseeds is how many more seeds a smaller scenario is given, since taking a step out changes the interleaving.
const reseeds = 2

// Shrink returns the file of a small scenario that breaks the same invariant
// as the failure. If the context ends, it is the smallest so far.
func Shrink(ctx context.Context, failure Failure) ([]byte, error) {
	whole, err := Swarm(failure.Seed)
	if err != nil {
		return nil, err
	}
	return whole.shrink(ctx, failure, Options{}), nil
}

func (s *Scenario) shrink(ctx context.Context, failure Failure, options Options) []byte {
	options.stopAtViolation = true
	seed, violation := failure.Seed, failure.Violation
	small := swarm.Shrink(s.script.Source, func(source yamlfile.Node) bool {
		candidate, err := checked(script.FromNode(SwarmName, source))
		for try := seed; err == nil && ctx.Err() == nil && try-seed <= reseeds; try++ {
			options.Seed = try
			result, _ := candidate.Run(options)
			if len(result.Violations) > 0 && result.Violations[0].Invariant == violation.Invariant {
				seed, violation = try, result.Violations[0]
				return true
			}
		}
		return false
	})
	about := fmt.Sprintf("Shrunk from seed %d. It breaks %s: %s", failure.Seed, violation.Invariant, violation.Detail)
	head := yamlfile.Node{}.With(yamlfile.Pair("about", about))
	return script.Write(head.With(small.Children...).With(yamlfile.Pair("seed", strconv.FormatUint(seed, 10))))
}
