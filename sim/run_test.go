package sim_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/pippa-runtime/pippa/internal/testkit/testenv"
	"github.com/pippa-runtime/pippa/sim"
	"github.com/pippa-runtime/pippa/sim/internal/check"
)

func load(t testing.TB, name string) *sim.Scenario {
	t.Helper()
	scenario, err := sim.Load(name)
	if err != nil {
		t.Fatal(err)
	}
	return scenario
}

func parse(t testing.TB, file string) *sim.Scenario {
	t.Helper()
	scenario, err := sim.Parse("mine.yaml", []byte(file))
	if err != nil {
		t.Fatal(err)
	}
	return scenario
}

func run(t testing.TB, scenario *sim.Scenario, options sim.Options) sim.Result {
	t.Helper()
	result, err := scenario.Run(options)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func broken(result sim.Result) []check.Invariant {
	var invariants []check.Invariant
	for _, violation := range result.Violations {
		invariants = append(invariants, violation.Invariant)
	}
	return invariants
}

func TestEveryShippedScenarioHolds(t *testing.T) {
	testenv.SkipUnderRace(t)
	t.Parallel()
	scenarios, err := sim.Shipped()
	if err != nil {
		t.Fatal(err)
	}
	expects := regexp.MustCompile(`\nexpect:|\bthen:`)
	for _, scenario := range scenarios {
		t.Run(scenario.Name(), func(t *testing.T) {
			t.Parallel()
			if scenario.About() == "" || !expects.Match(scenario.File()) {
				t.Error("a shipped scenario says what it is about, and what it expects")
			}
			if scenario.Name() == "noisy-year" && testing.Short() {
				t.Skip("a year takes too long for -short")
			}
			if result := run(t, scenario, sim.Options{Seed: scenario.Seed()}); !result.OK {
				t.Errorf("%+v", result.Violations)
			}
		})
	}
}

var incidents = []struct {
	name   string
	breaks check.Invariant
	// count is what the owner saw too much of, and want how much.
	count string
	want  int
}{
	{"morning-brief", check.NoAutomatedTurn, "master.user_rows", 15},
	{"null-notify-flood", check.NothingElseTold, "master.report_rows", 2 * 24 * 7},
	{"full-body-flood", check.OneLine, "master.report_rows", (24 + 2 + 1) * 7},
	{"review-only-chief", check.ReviewsBounded, "coop.wakes", 74},
}

func TestIncidentsBreakAsTheyHappened(t *testing.T) {
	testenv.SkipUnderRace(t)
	t.Parallel()
	for _, incident := range incidents {
		t.Run(incident.name, func(t *testing.T) {
			t.Parallel()
			result := run(t, load(t, incident.name), sim.Options{Seed: 1, AsItHappened: true})
			if result.OK || !slices.Contains(broken(result), incident.breaks) || slices.Contains(broken(result), check.Expected) {
				t.Errorf("broke %v, want the general invariant %s", broken(result), incident.breaks)
			}
			if got := result.Counts[incident.count]; got != incident.want {
				t.Errorf("%s is %d, want %d", incident.count, got, incident.want)
			}
		})
	}
}

func TestFoldingAloneFloods(t *testing.T) {
	testenv.SkipUnderRace(t)
	t.Parallel()
	for _, name := range []string{"storm-of-failures", "model-refuses-its-key", "flapping-job"} {
		if result := run(t, load(t, name), sim.Options{Seed: 1, FoldOnly: true}); !slices.Contains(broken(result), check.NoFlood) {
			t.Errorf("%s broke %v, want %s", name, broken(result), check.NoFlood)
		}
	}
}

func TestOnlyAnIncidentCanBeRunAsItHappened(t *testing.T) {
	_, err := load(t, "null-answer").Run(sim.Options{AsItHappened: true})
	if err == nil || !strings.Contains(err.Error(), "names no incident") {
		t.Errorf("got %v", err)
	}
}

func TestAnExpectationThatFailsNamesItsLine(t *testing.T) {
	result := run(t, parse(t, `lasts: 1m
steps: [{say: Hello}]
expect:
  model_calls: 1
  turns: {done: 2..}
  master: {shows: Goodbye}
`), sim.Options{})
	var details []string
	for _, violation := range result.Violations {
		details = append(details, violation.Detail)
	}
	want := []string{"line 5: turns.done is 1, and should be at least 2", `line 6: no row of Master Chief shows "Goodbye"`}
	if result.OK || !slices.Equal(details, want) {
		t.Errorf("got %q", details)
	}
}

func swarmHash(t *testing.T, seed uint64) string {
	t.Helper()
	scenario, err := sim.Swarm(seed)
	if err != nil {
		t.Fatal(err)
	}
	return run(t, scenario, sim.Options{Seed: seed}).TraceHash
}

func TestASeedGivesOneTraceOnAnyNumberOfCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for seed := uint64(1); seed <= 6; seed++ {
		runtime.GOMAXPROCS(1)
		first := swarmHash(t, seed)
		runtime.GOMAXPROCS(8)
		if again := swarmHash(t, seed); again != first {
			t.Errorf("seed %d gave the trace %s on one core, and %s on eight", seed, first, again)
		}
	}
}

func TestAnotherSeedGivesAnotherInterleaving(t *testing.T) {
	scenario := load(t, "killed-in-a-tool-call")
	if run(t, scenario, sim.Options{Seed: 1}).TraceHash == run(t, scenario, sim.Options{Seed: 2}).TraceHash {
		t.Error("two seeds gave one trace")
	}
}

func TestTraceAndTimelineShowTheRunAndLeaveItAsItIs(t *testing.T) {
	scenario := load(t, "killed-in-a-tool-call")
	var trace, timeline bytes.Buffer
	watched := run(t, scenario, sim.Options{Seed: 1, Trace: &trace, Timeline: &timeline})
	if watched.TraceHash != run(t, scenario, sim.Options{Seed: 1}).TraceHash {
		t.Error("watching a run changed it")
	}
	kinds := map[string]int{}
	for line := range bytes.Lines(trace.Bytes()) {
		var entry struct{ Kind string }
		if err := json.Unmarshal(line, &entry); err != nil {
			t.Fatalf("%v in %s", err, line)
		}
		kinds[entry.Kind]++
	}
	if kinds["boot"] != 2 || kinds["model_call"] != watched.ModelCalls || kinds["commit"] == 0 {
		t.Errorf("the trace has %v", kinds)
	}
	rest := timeline.String()
	for _, told := range []string{"the node starts", "tool write runs", "the node is down", "the node starts", "is interrupted", "is done"} {
		var found bool
		_, rest, found = strings.Cut(rest, told)
		if !found {
			t.Fatalf("the timeline lacks %q, or has it out of order:\n%s", told, &timeline)
		}
	}
}

func TestATraceThatCannotBeWrittenIsAnError(t *testing.T) {
	file, err := os.Create(t.TempDir() + "/trace.jsonl")
	err = errors.Join(err, file.Close())
	if err != nil {
		t.Fatal(err)
	}
	if _, err := load(t, "null-answer").Run(sim.Options{Trace: file}); !errors.Is(err, os.ErrClosed) {
		t.Errorf("got %v", err)
	}
}
