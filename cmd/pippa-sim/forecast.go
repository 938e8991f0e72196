package main

import (
	"fmt"
	"text/tabwriter"
	"time"

	"github.com/pippa-runtime/pippa/sim"
)

type forecastCmd struct {
	Config   string `help:"The pippa.yaml to run." required:"" placeholder:"FILE"`
	Days     int    `help:"How many days to simulate." default:"7" placeholder:"N"`
	NeedsYou uint16 `help:"Assume that one run in N of each job needs you; 0 for none." default:"5" placeholder:"N"`
	Start    string `help:"When to start, such as 2027-03-01 or 2027-03-01T09:00. Without it, now." placeholder:"TIME"`
}

func (c forecastCmd) Run(a *app) error {
	now := time.Now().Truncate(time.Minute)
	forecast, err := sim.ForecastConfig(c.Config, sim.Premises{Start: now, StartText: c.Start, Days: c.Days, NeedsYou: int(c.NeedsYou)})
	if err != nil {
		return err
	}
	return a.report(forecast, len(forecast.Violations) == 0, func() { a.printForecast(forecast) })
}

func (a *app) printForecast(forecast sim.Forecast) {
	const when = "Mon 2 Jan 15:04 MST"
	a.printf("%s from %s\n\n", counted(forecast.Days, "day"), forecast.Start.Format(when))
	table := tabwriter.NewWriter(a.stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "JOB\tRUNS\tMODEL CALLS\tTOKENS\tLINES\tNOTE")
	for _, job := range forecast.Jobs {
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\t%s\n",
			job.ID, grouped(job.Runs), grouped(job.ModelCalls), grouped(job.Tokens), grouped(job.Lines), note(job))
	}
	_ = table.Flush()
	a.printf("\nIn all: %s, %s, %s in Master Chief\n",
		counted(forecast.ModelCalls, "model call"), counted(forecast.Tokens, "token"), counted(forecast.Lines, "line"))
	if hour := forecast.BusiestHour; hour != nil {
		a.printf("Busiest hour: %s, with %s, %s and %s\n",
			hour.Start.Format(when), counted(hour.Runs, "run"), counted(hour.ModelCalls, "model call"), counted(hour.Lines, "line"))
	}
	var unreachable []string
	for _, job := range forecast.Jobs {
		if job.Unreachable != "" {
			unreachable = append(unreachable, string(job.ID)+": "+job.Unreachable)
		}
	}
	a.printList("Jobs that can never reach you", unreachable)
	a.printList("Warnings", forecast.Warnings)
	a.printList("Assumptions", forecast.Assumptions)
	a.printViolations(forecast.Violations, forecast.Start.Location())
}

func note(job sim.JobForecast) string {
	switch {
	case job.Paused:
		return "paused"
	case job.Failed > 0:
		return grouped(job.Failed) + " fail on a timeout or the budget"
	case job.Overlapped > 0:
		return counted(job.Overlapped, "slot") + " skipped while it was still running"
	default:
		return ""
	}
}

func (a *app) printList(heading string, lines []string) {
	if len(lines) > 0 {
		a.printf("\n%s:\n", heading)
	}
	for _, line := range lines {
		a.printf("  %s\n", oneLine(line))
	}
}
