package sim_test

import (
	"context"
	"reflect"
	"slices"
	"testing"

	"github.com/pippa-runtime/pippa/internal/testkit/testenv"
	"github.com/pippa-runtime/pippa/sim"
	"github.com/pippa-runtime/pippa/sim/internal/script"
)

func explore(t *testing.T, search sim.Search) sim.Exploration {
	t.Helper()
	found, err := sim.Explore(t.Context(), search)
	if err != nil {
		t.Fatal(err)
	}
	return found
}

func TestAFixedRangeOfSeedsHoldsUnderEveryMainFault(t *testing.T) {
	testenv.SkipUnderRace(t)
	t.Parallel()
	unstruck := []script.Fault{
		script.CrashBeforeCommit, script.CrashAfterCommit, script.Panic, script.FailedCommit,
		script.ClockForward, script.ClockBack, script.Sleep, script.ConfigEdit, script.QueueOutage,
		script.ModelError, script.ModelHang, script.ModelCut, script.ModelLie,
		script.WakeResponseLost, script.WakeRepeated, script.RebindDuringWake, script.StaleWorker,
		script.FailedSync, script.SlowDisk,
	}
	// A change to the swarm moves its faults from seed to seed, so the range goes on until each has struck.
	const least, most, step = 40, 400, 10
	for from := uint64(1); from <= least || len(unstruck) > 0 && from <= most; from += step {
		found := explore(t, sim.Search{From: from, Seeds: step})
		if found.Seeds != step || len(found.Failures) > 0 {
			t.Errorf("%d seeds ran, and these failed: %+v", found.Seeds, found.Failures)
		}
		unstruck = slices.DeleteFunc(unstruck, func(fault script.Fault) bool { return found.Faults[string(fault)] > 0 })
	}
	if len(unstruck) > 0 {
		t.Errorf("%v never struck", unstruck)
	}
}

func TestSeedsComeToTheSameOnAnyNumberOfWorkers(t *testing.T) {
	t.Parallel()
	progress := 0
	alone := explore(t, sim.Search{From: 41, Seeds: 4, Workers: 1, Progress: func(sim.Exploration) { progress++ }})
	if together := explore(t, sim.Search{From: 41, Seeds: 4, Workers: 4}); !reflect.DeepEqual(alone, together) {
		t.Errorf("one worker found %+v, and four %+v", alone, together)
	}
	if progress != 4 {
		t.Errorf("four seeds showed progress %d times", progress)
	}
}

func TestAnInterruptKeepsTheSeedsThatRan(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	found, err := sim.Explore(ctx, sim.Search{From: 1, Seeds: 1000, Workers: 1, Progress: func(sim.Exploration) { interrupt() }})
	if err != nil || found.Seeds != 1 || found.Events == 0 {
		t.Errorf("got %+v, %v", found, err)
	}
}
