package main

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pippa-runtime/pippa/internal/node"
	"github.com/pippa-runtime/pippa/sim"
)

var replayExports = flag.String("replay.keep", "", "a directory in which to keep each history's export")

func TestAKilledNodesHistoryReplays(t *testing.T) {
	t.Parallel()
	random, total := rand.New(rand.NewPCG(*crashSeed, 1)), tally{}
	for done := 0; done < *crashRounds; done += roundsPerStore {
		t.Run(fmt.Sprint("from round ", done+1), func(t *testing.T) {
			load := newLoad(t)
			for range min(roundsPerStore, *crashRounds-done) {
				load.killOnce(random)
			}
			load.settle()
			total.add(load.replay(done))
		})
	}
	// A race that the record does not show can move a line, on a machine that is slow enough.
	if same, differ := total["sources the same"], total["sources that differ"]; same == 0 || differ > 1+same/100 {
		t.Errorf("%d sources have the same lines, and %d differ", same, differ)
	}
	t.Logf("%d kills, seed %d: %v", *crashRounds, *crashSeed, total)
}

func (l *load) replay(number int) tally {
	export := l.run("export")
	if *replayExports != "" {
		if err := os.WriteFile(filepath.Join(*replayExports, fmt.Sprint(*crashSeed, "-", number, ".jsonl")), []byte(export), 0o600); err != nil {
			l.tb.Fatal(err)
		}
	}
	scenario, err := sim.Capture("the export", strings.NewReader(export), sim.Selection{ConfigPath: filepath.Join(l.dir, node.ConfigFile)})
	if err != nil {
		l.tb.Fatal(err)
	}
	result, err := scenario.Run(sim.Options{Seed: scenario.Seed()})
	if err != nil {
		l.tb.Fatal(err)
	}
	for _, violation := range result.Violations {
		if violation.Invariant != "expectation" || len(result.Fidelity.Different) == 0 {
			l.tb.Errorf("the replay broke %s: %s", violation.Invariant, violation.Detail)
		}
	}
	for _, lines := range result.Fidelity.Different {
		l.tb.Logf("%s had %d lines, and the replay says that it has %d", lines.Source, lines.Real, lines.Replayed)
	}
	return tally{
		"histories": 1, "sources the same": result.Fidelity.Same, "sources that differ": len(result.Fidelity.Different),
		"lines": result.Master.ReportRows, "runs": result.Counts["runs"], "kills seen": result.Counts["restarts"],
	}
}
