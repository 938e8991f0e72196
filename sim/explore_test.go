package sim_test

import (
	"context"
	"reflect"
	"testing"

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
	t.Parallel()
	const seeds = 40
	found := explore(t, sim.Search{From: 1, Seeds: seeds})
	if found.Seeds != seeds || len(found.Failures) > 0 {
		t.Errorf("%d seeds ran, and these failed: %+v", found.Seeds, found.Failures)
	}
	for _, fault := range []script.Fault{
		script.CrashBeforeCommit, script.CrashAfterCommit, script.Panic, script.FailedCommit,
		script.ClockForward, script.ClockBack, script.Sleep, script.ConfigEdit, script.QueueOutage,
		script.ModelError, script.ModelHang, script.ModelCut, script.ModelLie,
		script.WakeResponseLost, script.WakeRepeated, script.RebindDuringWake, script.StaleWorker,
	} {
		if found.Faults[string(fault)] == 0 {
			t.Errorf("%s never struck", fault)
		}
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
