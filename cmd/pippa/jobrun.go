package main

import (
	"fmt"
	"net/http"

	"github.com/pippa-runtime/pippa/internal/client"
	"github.com/pippa-runtime/pippa/internal/rules/wordlist"
	"github.com/pippa-runtime/pippa/internal/view"
	"github.com/pippa-runtime/pippa/messages"
)

type jobRunCmd struct {
	jobArg
	Wait   bool `default:"true" negatable:"" help:"Show its output as it comes, and wait for the outcome."`
	DryRun bool `help:"Show the exact request and where each outcome would go, and run nothing."`
}

func (c *jobRunCmd) Run(a *app) error {
	if c.DryRun {
		return c.showDryRun(a)
	}
	run, err := call[view.RunInfo](a, http.MethodPost, c.path(fmt.Sprint("/run?wait=", c.Wait && a.json)), nil)
	if err != nil {
		return err
	}
	if c.Wait && !a.json {
		return a.followRun(run.ID)
	}
	return a.show(run, func() { a.printf("Started %s; `pippa why %[1]s` shows how it goes.\n", run.ID) })
}

type jobRunsCmd struct {
	jobArg
	Limit int `short:"n" default:"20" help:"How many of the newest to show; 0 shows them all."`
}

func (c *jobRunsCmd) Run(a *app) error {
	runs, err := listNewest(a, c.path("/runs"), c.Limit, func(run view.RunInfo) messages.RunID { return run.ID })
	if err != nil {
		return err
	}
	return a.show(runs, func() {
		// A removed job still has runs, so an error here is no failure.
		if job, _ := call[view.JobInfo](a, http.MethodGet, c.path(""), nil); job.WhilePaused > 0 {
			defer a.printf("It is paused, and has passed over %s so far.\n", wordlist.Count(job.WhilePaused, "slot"))
		}
		if len(runs.Items) == 0 {
			a.printf("%s has not run yet; `pippa job run %[1]s` runs it now.\n", c.ID)
			return
		}
		rows := [][]any{{"RUN", "SCHEDULED", "TOOK", "STATUS", "MASTER CHIEF", "SUMMARY"}}
		for _, run := range runs.Items {
			rows = append(rows, []any{run.ID, a.slotOf(run), timeTaken(run), statusOf(run), tellingOf(run), abridged(run.Summary)})
		}
		a.table(rows...)
	})
}

func tellingOf(run view.RunInfo) string {
	switch {
	case run.Reported:
		return "new line"
	case run.Telling == messages.HeldBack:
		return "held back"
	case run.Telling != "":
		return "folded"
	case len(run.Cleared) > 0:
		return fmt.Sprint("cleared ", len(run.Cleared))
	default:
		return "-"
	}
}

type jobCancelCmd struct {
	ID messages.RunID `arg:"" name:"run" help:"From pippa job runs."`
}

func (c *jobCancelCmd) Run(a *app) error {
	run, err := call[view.RunInfo](a, http.MethodPost, client.Path("/v1/runs/%s/cancel?wait=true", c.ID), nil)
	if err != nil {
		return err
	}
	return a.show(run, func() {
		if run.Failure == messages.FailCancelled {
			a.printf("Cancelled %s of %s.\n", run.ID, run.Job)
		} else {
			a.printf("%s had already ended: %s.\n", run.ID, run.Status)
		}
	})
}
