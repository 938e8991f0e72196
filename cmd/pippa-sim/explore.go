package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"text/tabwriter"
	"time"

	"github.com/pippa-runtime/pippa/sim"
)

const (
	shownFailures = 20
	faultColumns  = 3
	shrinkTime    = time.Minute
)

type exploreCmd struct {
	Seeds    uint64 `help:"How many seeds to run." default:"100" placeholder:"N"`
	From     uint64 `help:"The first seed." default:"1" placeholder:"N"`
	Workers  uint8  `help:"How many seeds run at once. Without it, one for each core." placeholder:"N"`
	FailFast bool   `help:"Stop at the first failure."`
	Shrink   bool   `help:"Shrink the first failure to a small scenario file." default:"true" negatable:""`
	Out      string `help:"The folder for that file." default:"." type:"existingdir" placeholder:"DIR"`
}

func (c exploreCmd) Run(a *app) error {
	if c.Seeds == 0 {
		return errors.New("--seeds must be at least 1")
	}
	// An interrupt still reports on the seeds that have run.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	context.AfterFunc(ctx, stop)

	began := time.Now()
	found, err := sim.Explore(ctx, sim.Search{
		From: c.From, Seeds: c.Seeds, Workers: int(c.Workers), FailFast: c.FailFast,
		Progress: func(found sim.Exploration) {
			a.status("seed %d of %d, %s", found.Seeds, c.Seeds, counted(len(found.Failures), "failure"))
		},
	})
	took := time.Since(began)
	var unsaved error
	if err == nil && c.Shrink && len(found.Failures) > 0 {
		a.status("shrinking seed %d", found.Failures[0].Seed)
		unsaved = c.shrink(ctx, &found.Failures[0])
	}
	a.status("")
	if err != nil {
		return err
	}
	if unsaved != nil {
		fmt.Fprintln(a.stderr, "pippa-sim: cannot write the shrunk scenario:", unsaved)
	}
	if err := a.report(found, len(found.Failures) == 0, func() { a.printExploration(found, took) }); err != nil || ctx.Err() == nil {
		return err
	}
	return fmt.Errorf("interrupted; go on with --from %d", c.From+found.Seeds)
}

func (c exploreCmd) shrink(ctx context.Context, failure *sim.Failure) error {
	ctx, cancel := context.WithTimeout(ctx, shrinkTime)
	defer cancel()
	small, err := sim.Shrink(ctx, *failure)
	if err != nil {
		return err
	}
	path := filepath.Join(c.Out, fmt.Sprintf("seed-%d.yaml", failure.Seed))
	if err := os.WriteFile(path, small, 0o644); err != nil {
		return err
	}
	failure.File = path
	return nil
}

// status rewrites one line of a terminal, and prints nothing anywhere else.
func (a *app) status(format string, args ...any) {
	if file, ok := a.stderr.(*os.File); ok {
		if info, err := file.Stat(); err == nil && info.Mode()&os.ModeCharDevice != 0 {
			fmt.Fprintf(file, "\r\x1b[K"+format, args...)
		}
	}
}

func (a *app) printExploration(found sim.Exploration, took time.Duration) {
	a.printf("%s in %s: %s, %s simulated\n\nFaults that struck:\n", counted(int(found.Seeds), "seed"),
		took.Round(100*time.Millisecond), counted(found.Events, "event"), simulated(found.SimulatedSeconds))
	table := tabwriter.NewWriter(a.stdout, 0, 0, 2, ' ', 0)
	for kinds := range slices.Chunk(slices.Sorted(maps.Keys(found.Faults)), faultColumns) {
		for _, kind := range kinds {
			fmt.Fprintf(table, "\t%s\t%s", kind, grouped(found.Faults[kind]))
		}
		fmt.Fprintln(table)
	}
	_ = table.Flush()
	for _, failure := range found.Failures[:min(len(found.Failures), shownFailures)] {
		a.printf("\nseed %d breaks %s: %s\n  repeat it: %s\n",
			failure.Seed, failure.Violation.Invariant, oneLine(failure.Violation.Detail), failure.Command)
		if failure.File != "" {
			a.printf("  shrunk to: %s\n", failure.File)
		}
	}
	if len(found.Failures) == 0 {
		a.printf("\nok: every invariant held\n")
	} else {
		a.printf("\n%s failed\n", counted(len(found.Failures), "seed"))
	}
}
