package main

import (
	"cmp"
	"fmt"
	"net/http"

	"github.com/pippa-runtime/pippa/internal/view"
	"github.com/pippa-runtime/pippa/messages"
)

var whyNoLine = map[messages.GateReason]string{
	messages.GateQuiet:       "no: quiet",
	messages.GateSiblingJob:  "no: another app's job",
	messages.GateOptedOut:    "no: notify is off",
	messages.GateNeverReport: "no: chief_report is never",
}

func (c *jobRunCmd) showDryRun(a *app) error {
	dry, err := call[view.DryRun](a, http.MethodGet, c.path("/dry-run"), nil)
	if err != nil {
		return err
	}
	return a.show(dry, func() {
		a.printf("Dry run of %s: nothing is called and nothing is recorded.\n\n", dry.Job.ID)
		a.showPlannedWork(dry)
		rows := [][]any{{"OUTCOME", "LINE IN MASTER CHIEF", "PUSHED TO", "OWN NOTIFICATION"}}
		for _, to := range dry.Destinations {
			rows = append(rows, []any{to.Status, cmp.Or(whyNoLine[to.Gate], "yes"), cmp.Or(to.Push, "-"), cmp.Or(to.Notify, "-")})
		}
		a.table(rows...)
		a.warnOf(view.JobInfo{Job: dry.Job, Warnings: dry.Warnings})
	})
}

func (a *app) showPlannedWork(dry view.DryRun) {
	job := dry.Job
	section := func(title, text string) {
		if text != "" {
			a.printf("--- %s\n%s\n\n", title, text)
		}
	}
	section("queue, compared before and after", job.Queue)
	section("starts", view.OtherStarts(job))
	section("watch; the rest runs only if its output has changed", job.Watch)
	if job.Retries > 0 {
		section("if it breaks", fmt.Sprintf("up to %d more tries, %s apart, before any of the outcomes below", job.Retries, job.RetryPause()))
	}
	if job.Expect {
		section("nothing runs here", fmt.Sprintf("a ping gives the outcome; none within %s of a slot is failed", job.GraceLimit()))
	}
	section("precheck", job.Precheck)
	section("command", job.Command)
	section("reminder", job.Remind)
	if dry.Request == nil {
		section("prompt, which would fail: pippa.yaml has no model for it", job.Prompt)
		return
	}
	a.printf("The request to %s is about %d tokens.\n\n", dry.Model, dry.Request.Estimate)
	section("system", dry.Request.System)
	for _, tool := range dry.Request.Tools {
		section("tool "+tool.Name, tool.Description+"\n"+string(tool.Parameters))
	}
	for _, message := range dry.Request.Messages {
		section(string(message.Speaker), message.Text)
	}
}
