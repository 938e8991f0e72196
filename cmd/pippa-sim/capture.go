package main

import (
	"fmt"
	"io"
	"os"
	"text/tabwriter"

	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/sim"
)

type captureCmd struct {
	Export   string           `arg:"" help:"A file with the output of pippa export, or - for standard input."`
	From     string           `help:"Start here, as in 2027-03-01, 2027-03-01T22:00, 22:00, 'yesterday 22:00' or '8h ago'." placeholder:"TIME"`
	To       string           `help:"End here. A date includes that day." placeholder:"TIME"`
	Job      []messages.JobID `help:"Take only this job, and any that it runs after. Repeat it for more." placeholder:"ID"`
	KeepText bool             `help:"Keep names, prompts, commands and summaries. The file is then not safe to share."`
	Config   string           `help:"The node's pippa.yaml, for its zone, limits and quiet hours, which an export does not hold." placeholder:"FILE"`
}

// Run prints the scenario, and then replays it to say on standard error how true it is.
func (c captureCmd) Run(a *app) error {
	name, export := "standard input", io.Reader(os.Stdin)
	if c.Export != "-" {
		file, err := os.Open(c.Export)
		if err != nil {
			return fmt.Errorf("cannot read the export: %w", err)
		}
		defer file.Close()
		name, export = c.Export, file
	}
	scenario, err := sim.Capture(name, export, sim.Selection{From: c.From, To: c.To, Jobs: c.Job, KeepText: c.KeepText, ConfigPath: c.Config})
	if err != nil {
		return err
	}
	if _, err := a.stdout.Write(scenario.File()); err != nil {
		return fmt.Errorf("cannot write the scenario: %w", err)
	}
	result, err := scenario.Run(sim.Options{Seed: scenario.Seed()})
	if err != nil {
		return err
	}
	aside := &app{json: a.json, stdout: a.stderr}
	return aside.report(result.Fidelity, true, func() {
		const when = "Mon 2006-01-02 15:04:05 MST"
		from, to := scenario.Span()
		aside.printf("Captured %s to %s.\n", from.Format(when), to.Format(when))
		if early := scenario.LeadIn(); early > 0 {
			aside.printf("The replay starts at %s, so that it has the items that were already open.\n", from.Add(-early).Format(when))
		}
		aside.printFidelity(result.Fidelity)
	})
}

func (a *app) printFidelity(fidelity *sim.Fidelity) {
	switch {
	case len(fidelity.Different) == 0 && fidelity.Same == 0:
		a.printf("No line reached Master Chief, on the real node or in the replay.\n")
	case len(fidelity.Different) == 0:
		a.printf("The replay gives the same lines as the real node, from %s.\n", counted(fidelity.Same, "source"))
	default:
		a.printf("The replay gives the same lines as the real node from %s, and not from these:\n", counted(fidelity.Same, "source"))
		table := tabwriter.NewWriter(a.stdout, 0, 0, 2, ' ', 0)
		fmt.Fprintln(table, "  SOURCE\tREAL\tREPLAYED")
		for _, lines := range fidelity.Different {
			fmt.Fprintf(table, "  %s\t%s\t%s\n", oneLine(lines.Source), grouped(lines.Real), grouped(lines.Replayed))
		}
		_ = table.Flush()
	}
	for _, left := range fidelity.NotReplayed {
		a.printf("Not replayed: %s\n", oneLine(left))
	}
}
