package main

import (
	"cmp"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/pippa-runtime/pippa/internal/client"
	"github.com/pippa-runtime/pippa/internal/view"
	"github.com/pippa-runtime/pippa/messages"
)

type whyCmd struct {
	ID     string `arg:"" name:"run" help:"A run, a job for its latest outcome, an item of Needs you, or a Coop item."`
	Output bool   `help:"Also print what the run wrote."`
}

func (c *whyCmd) Run(a *app) error {
	c.ID = strings.ToLower(c.ID)
	run, err := fetchRun(a, c.ID)
	if client.StatusOf(err) == http.StatusNotFound {
		job, notJob := call[view.JobInfo](a, http.MethodGet, client.Path("/v1/jobs/%s", c.ID), nil)
		if notJob == nil && job.Last != nil {
			run, err = fetchRun(a, string(job.Last.ID))
		}
	}
	if client.StatusOf(err) == http.StatusNotFound && strings.HasPrefix(c.ID, "need-") {
		return a.whyNeed(messages.AttentionID(c.ID))
	}
	if client.StatusOf(err) == http.StatusNotFound {
		item, notItem := a.coop().Item(a.ctx, messages.ItemID(c.ID))
		if notItem == nil {
			return a.show(item, func() { a.explainItem(item) })
		}
	}
	if err != nil {
		return err
	}
	return a.show(run, func() {
		a.explainRun(run)
		switch {
		case c.Output && run.Expired:
			a.printf("\nIts output has expired.\n")
		case c.Output:
			a.printf("\n%s\n", run.Output)
		}
	})
}

func fetchRun(a *app, id string) (view.RunInfo, error) {
	return call[view.RunInfo](a, http.MethodGet, client.Path("/v1/runs/%s", id), nil)
}

func (a *app) explainRun(run view.RunInfo) {
	a.printf("%s of %s, %s: %s\n", run.ID, run.Job, a.slotOf(run), statusOf(run))
	if run.Summary != "" && !strings.Contains(run.Why, strings.TrimSuffix(run.Summary, ".")) {
		a.printf("  %s\n", oneLine(run.Summary))
	}
	for step := range strings.SplitSeq(run.Why, "\n") {
		a.printf("  - %s\n", step)
	}
}

func (a *app) slotOf(run view.RunInfo) string {
	slot := a.instant(run.ScheduledAt)
	if run.ByAnswer {
		return slot + " (by your answer)"
	}
	if run.Retry > 0 {
		return slot + " (try " + strconv.Itoa(run.Retry+1) + ")"
	}
	if run.Trigger != "" {
		return slot + " (" + string(run.Trigger) + ")"
	}
	if run.Manual {
		return slot + " (manual)"
	}
	return slot
}

func statusOf(run view.RunInfo) string { return cmp.Or(string(run.Status), string(run.State)) }

func timeTaken(run view.RunInfo) string {
	if run.StartedAt.IsZero() || run.EndedAt.IsZero() {
		return "-"
	}
	took := run.EndedAt.Sub(run.StartedAt)
	if took > time.Minute {
		return took.Round(time.Second).String()
	}
	return took.Round(time.Millisecond).String()
}
