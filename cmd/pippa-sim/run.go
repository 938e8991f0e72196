package main

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/sim"
)

const (
	// shownRows of a long Master Chief are printed from each of its ends.
	shownRows  = 6
	shownRunes = 100
)

// chosen is the scenario that a verb is about.
type chosen struct {
	Scenario string  `arg:"" help:"A shipped scenario, a file, or swarm for the one that explore makes up from the seed."`
	Seed     *uint64 `help:"The seed. Without it, the file's own, or 1." placeholder:"N"`
}

func (c chosen) load() (scenario *sim.Scenario, seed uint64, err error) {
	if c.Scenario == sim.SwarmName {
		seed = 1
		if c.Seed != nil {
			seed = *c.Seed
		}
		scenario, err = sim.Swarm(seed)
		return scenario, seed, err
	}
	scenario, err = sim.Load(c.Scenario)
	if err != nil {
		return nil, 0, cmp.Or(otherKind(c.Scenario), err)
	}
	if c.Seed != nil {
		return scenario, *c.Seed, nil
	}
	return scenario, scenario.Seed(), nil
}

type runCmd struct {
	chosen
	AsItHappened bool   `help:"Bring back the incident's faulty rule."`
	FoldOnly     bool   `help:"Run with no shared causes, storms or flapping, and no recovery for apps."`
	Trace        string `help:"Write all that happens to a file, as JSON Lines." placeholder:"FILE"`
	Timeline     bool   `help:"Print all that happens, in plain words."`
	AllRows      bool   `help:"Print every row of Master Chief, in full."`
	Config       string `help:"Run it again with this pippa.yaml, and compare the two." placeholder:"FILE"`
	HTML         string `help:"Draw the run as one page that needs no other file." placeholder:"FILE" name:"html"`
}

func (c runCmd) Run(a *app) error {
	scenario, seed, err := c.load()
	if err != nil {
		return err
	}
	if err := c.checkOutputs(); err != nil {
		return err
	}
	options := sim.Options{Seed: seed, AsItHappened: c.AsItHappened, FoldOnly: c.FoldOnly, Story: c.HTML != ""}
	if c.Timeline {
		options.Timeline = a.stdout
		if a.json {
			options.Timeline = a.stderr
		}
	}
	if c.Config != "" {
		return c.compare(a, scenario, options)
	}
	result, err := c.traced(scenario, options)
	if err != nil {
		return err
	}
	if err := c.draw(scenario, options, result); err != nil {
		return err
	}
	return a.report(result, result.OK, func() { c.print(a, scenario, result) })
}

func (c runCmd) traced(scenario *sim.Scenario, options sim.Options) (sim.Result, error) {
	if c.Trace == "" {
		return scenario.Run(options)
	}
	file, err := os.Create(c.Trace)
	if err != nil {
		return sim.Result{}, fmt.Errorf("cannot write the trace: %w", err)
	}
	buffered := bufio.NewWriter(file)
	options.Trace = buffered
	result, err := scenario.Run(options)
	return result, errors.Join(err, buffered.Flush(), file.Close())
}

func (c runCmd) print(a *app, scenario *sim.Scenario, result sim.Result) {
	rules := "under today's rules"
	if c.AsItHappened {
		rules = "as it happened"
	} else if c.FoldOnly {
		rules = "with folding alone"
	}
	a.printf("%s, %s, seed %d\n", oneLine(result.Scenario), rules, result.Seed)
	if about := oneLine(scenario.About()); about != "" {
		a.printf("%s\n", about)
	}
	master := result.Master
	a.printf("\nMaster Chief: %s, %s, %s\n",
		counted(master.UserRows, "user row"), counted(master.AssistantRows, "assistant row"), counted(master.ReportRows, "report row"))
	for i, row := range master.Rows {
		switch hidden := len(master.Rows) - 2*shownRows; {
		case c.AllRows || hidden < 2 || i < shownRows || i >= shownRows+hidden:
			a.printf("  %s  %-11s %s\n", row.At.In(scenario.Zone()).Format("Mon 15:04"), speaker(row), c.text(row))
		case i == shownRows:
			a.printf("  … %s more; --all-rows shows them\n", grouped(hidden))
		}
	}
	a.printf("\n%s, %s sent, ", counted(result.Counts["runs"], "run"), counted(result.Counts["outbox.sent"], "message"))
	a.printf("%s, %s", counted(result.ModelCalls, "model call"), counted(result.Tokens, "token"))
	if wakes := result.Counts["coop.wakes"]; wakes > 0 {
		a.printf("; Coop: %s, %d done, %d still held", counted(wakes, "wake"), result.Counts["coop.done"], result.Counts["coop.held"])
	}
	a.printf("\n%s simulated in %s; trace %s\n\n", simulated(result.SimulatedSeconds), counted(result.Events, "event"), result.TraceHash)
	if result.Fidelity != nil {
		a.printFidelity(result.Fidelity)
	}
	a.printViolations(result.Violations, scenario.Zone())
	if result.OK {
		a.printf("ok: every invariant held\n")
	}
}

func speaker(row messages.Row) string {
	if row.Kind == messages.RowUser {
		return "you"
	}
	if row.Kind == messages.RowAssistant {
		return "pippa"
	}
	return string(row.Kind)
}

func (c runCmd) text(row messages.Row) string {
	text := []rune(oneLine(row.Tool + " " + row.Text))
	if c.AllRows || len(text) <= shownRunes+shownRunes/2 {
		return string(text)
	}
	return fmt.Sprintf("%s… (%s)", string(text[:shownRunes]), counted(len(text), "character"))
}

func (a *app) printViolations(violations []sim.Violation, zone *time.Location) {
	for _, violation := range violations {
		a.printf("VIOLATION %s (%s, first on %s)\n  %s\n", violation.Invariant, counted(violation.Count, "time"),
			violation.At.In(zone).Format("Mon 15:04:05"), oneLine(violation.Detail))
	}
}

func simulated(seconds int64) string {
	switch span := time.Duration(seconds) * time.Second; {
	case span >= 48*time.Hour:
		return counted(int(span.Hours()/24), "day")
	case span >= 2*time.Hour:
		return counted(int(span.Hours()), "hour")
	case span >= 2*time.Minute:
		return counted(int(span.Minutes()), "minute")
	default:
		return counted(int(seconds), "second")
	}
}
