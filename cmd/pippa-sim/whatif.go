package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"text/tabwriter"

	"github.com/pippa-runtime/pippa/sim"
)

// shownSources of those that changed are printed.
const shownSources = 20

// comparison is what `run --config` prints.
type comparison struct {
	Scenario string `json:"scenario"`
	Config   string `json:"config"`
	sim.Change
	Sources     []sim.Change    `json:"sources"`
	Assumptions []string        `json:"assumptions"`
	Fidelity    *sim.Fidelity   `json:"fidelity,omitempty"`
	Violations  []sim.Violation `json:"violations"`
}

// compare runs the scenario with its own config and with the other. A trace or a timeline is of the second run.
func (c runCmd) compare(a *app, scenario *sim.Scenario, options sim.Options) error {
	pair, err := scenario.WithConfig(c.Config)
	if err != nil {
		return err
	}
	options.Story = true
	before, err := pair.Before.Run(untraced(options))
	if err != nil {
		return err
	}
	after, err := c.traced(pair.After, options)
	if err != nil {
		return err
	}
	if err := c.writePage(sim.Panel{Title: "Before", Result: before}, sim.Panel{Title: "With " + filepath.Base(c.Config), Result: after}); err != nil {
		return err
	}
	found := comparison{Scenario: scenario.Name(), Config: c.Config, Assumptions: pair.Assumptions, Fidelity: before.Fidelity, Violations: after.Violations}
	found.Change, found.Sources = sim.Compare(before, after)
	return a.report(found, after.OK, func() {
		a.printf("%s, before and after %s, over %s\n\n", oneLine(found.Scenario), oneLine(c.Config), simulated(before.SimulatedSeconds))
		a.printComparison(found)
		a.printViolations(after.Violations, scenario.Zone())
	})
}

func untraced(options sim.Options) sim.Options {
	options.Trace, options.Timeline = nil, nil
	return options
}

func (a *app) printComparison(found comparison) {
	table := tabwriter.NewWriter(a.stdout, 0, 0, 3, ' ', 0)
	fmt.Fprintln(table, "\tBEFORE\tAFTER")
	before, after := cells(found.Before), cells(found.After)
	for i, name := range []string{"runs", "lines", "messages", "model calls", "tokens", "cost"} {
		fmt.Fprintf(table, "%s\t%s\t%s\n", name, before[i], after[i])
	}
	if len(found.Sources) > 0 {
		fmt.Fprintln(table, "\nWHAT CHANGED\tRUNS\tLINES\tMESSAGES\tMODEL CALLS\tTOKENS\tCOST")
	}
	for _, change := range found.Sources[:min(len(found.Sources), shownSources)] {
		fmt.Fprint(table, oneLine(change.Source))
		after := cells(change.After)
		for i, was := range cells(change.Before) {
			fmt.Fprint(table, "\t", was)
			if was != after[i] {
				fmt.Fprint(table, " → ", after[i])
			}
		}
		fmt.Fprintln(table)
	}
	_ = table.Flush()
	if more := len(found.Sources) - shownSources; more > 0 {
		a.printf("… %s more; --json has them\n", grouped(more))
	}
	a.printf("\n")
	if found.Fidelity != nil {
		a.printFidelity(found.Fidelity)
	}
	for _, assumption := range found.Assumptions {
		a.printf("%s\n", oneLine(assumption))
	}
}

func cells(totals sim.Totals) []string {
	return []string{grouped(totals.Runs), grouped(totals.Lines), grouped(totals.Messages), grouped(totals.ModelCalls), grouped(totals.Tokens), totals.Priced()}
}

// draw writes the page of a run. That of an incident has the run under the other rules beside it.
func (c runCmd) draw(scenario *sim.Scenario, options sim.Options, result sim.Result) error {
	if c.HTML == "" || !scenario.Incident() {
		return c.writePage(sim.Panel{Title: fmt.Sprint("Seed ", options.Seed), Result: result})
	}
	options.AsItHappened = !options.AsItHappened
	other, err := scenario.Run(untraced(options))
	if err != nil {
		return err
	}
	if options.AsItHappened {
		result, other = other, result
	}
	return c.writePage(sim.Panel{Title: "As it happened", Result: result}, sim.Panel{Title: "Today", Result: other})
}

func (c runCmd) writePage(panels ...sim.Panel) error {
	if c.HTML == "" {
		return nil
	}
	var page bytes.Buffer
	err := sim.WritePage(&page, panels...)
	if err == nil {
		err = os.WriteFile(c.HTML, page.Bytes(), 0o600)
	}
	if err != nil {
		return fmt.Errorf("cannot write the page: %w", err)
	}
	return nil
}
