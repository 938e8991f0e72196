package main

import (
	"cmp"
	"errors"
	"maps"
	"net/http"
	"slices"

	"github.com/pippa-runtime/pippa/internal/client"
	"github.com/pippa-runtime/pippa/internal/rules/wordlist"
	"github.com/pippa-runtime/pippa/internal/view"
	"github.com/pippa-runtime/pippa/messages"
)

type jobCommands struct {
	Job jobCmd `cmd:"" aliases:"jobs" group:"Jobs" help:"Add, change, run and list scheduled jobs."`
	Why whyCmd `cmd:"" group:"Jobs" help:"Explain why a run did or did not reach you, or where a Coop item stands."`
}

type jobCmd struct {
	Add    jobAddCmd    `cmd:"" help:"Add a job."`
	Edit   jobEditCmd   `cmd:"" help:"Change the fields that are given; an empty value unsets one."`
	List   jobListCmd   `cmd:"" default:"1" aliases:"ls" help:"List jobs, with their next run and last outcome."`
	Show   jobShowCmd   `cmd:"" help:"Show one job."`
	Run    jobRunCmd    `cmd:"" help:"Run a job now, and show how it came out."`
	Runs   jobRunsCmd   `cmd:"" help:"List a job's runs."`
	Cancel jobCancelCmd `cmd:"" help:"End a run that is waiting or running."`
	Pause  jobPauseCmd  `cmd:"" help:"Stop a job from firing."`
	Resume jobResumeCmd `cmd:"" help:"Let a paused job fire again, counting from now."`
	Rotate jobRotateCmd `cmd:"" help:"Give a job a new hook_url or ping_url, and close its old one."`
	Rm     jobRemoveCmd `cmd:"" aliases:"remove" help:"Remove a job. Its runs stay."`
	Next   jobNextCmd   `cmd:"" help:"Show when a schedule would fire. Needs no node."`
	Import jobImportCmd `cmd:"" help:"Show the jobs that a crontab would make, or add them."`
}

// addJobPath gives a new job the defaults of one that the owner adds by hand.
const addJobPath = "/v1/jobs?doorway=" + messages.ViaCLI

type jobAddCmd struct {
	ID     string `arg:"" optional:"" help:"A short id. Default: made from the name or the action."`
	IDFlag string `name:"id" hidden:""`
	jobFlags
}

func (c *jobAddCmd) Run(a *app) error {
	// A job that cannot tell its owner of a failure is rarely what was meant.
	fields := map[string]any{"id": cmp.Or(c.ID, c.IDFlag), "notify": messages.NotifyChief}
	maps.Copy(fields, c.patch())
	job, err := call[view.JobInfo](a, http.MethodPost, addJobPath, fields)
	if err != nil {
		return err
	}
	return a.showChange("Added", job)
}

// jobArg names the job that a verb acts on.
type jobArg struct {
	ID messages.JobID `arg:"" help:"From pippa job list."`
}

func (j jobArg) path(rest string) string { return client.Path("/v1/jobs/%s", j.ID) + rest }

func (j jobArg) change(a *app, verb string, patch map[string]any) error {
	job, err := call[view.JobInfo](a, http.MethodPatch, j.path(""), patch)
	if err != nil {
		return err
	}
	return a.showChange(verb, job)
}

type jobEditCmd struct {
	jobArg
	jobFlags
}

func (c *jobEditCmd) Run(a *app) error {
	given := c.patch()
	if len(given) == 0 {
		return errors.New("name what to change, such as --schedule or --command; see `pippa job edit --help`")
	}
	patch := map[string]any{}
	// A job has one action, so giving one replaces whichever it had.
	if slices.ContainsFunc(flagFields, func(field messages.JobField) bool {
		return field.Action != "" && given[field.Name] != nil && given[field.Name] != false
	}) {
		for _, field := range flagFields {
			if field.Action != "" {
				patch[field.Name] = nil
			}
		}
	}
	maps.Copy(patch, given)
	return c.change(a, "Changed", patch)
}

type jobPauseCmd struct{ jobArg }

func (c *jobPauseCmd) Run(a *app) error { return c.change(a, "Paused", map[string]any{"paused": true}) }

type jobResumeCmd struct{ jobArg }

func (c *jobResumeCmd) Run(a *app) error {
	return c.change(a, "Resumed", map[string]any{"paused": false})
}

type jobRotateCmd struct{ jobArg }

func (c *jobRotateCmd) Run(a *app) error {
	job, err := call[view.JobInfo](a, http.MethodPost, c.path("/rotate"), nil)
	if err != nil {
		return err
	}
	return a.show(job, func() {
		a.printf("The old address of %s is closed. Its new one is:\n%s\n", job.ID, cmp.Or(job.HookURL, job.PingURL))
	})
}

type jobRemoveCmd struct{ jobArg }

func (c *jobRemoveCmd) Run(a *app) error {
	before, err := listAll(a, "/v1/jobs", func(job view.JobInfo) messages.JobID { return job.ID })
	if err != nil {
		return err
	}
	job, err := call[messages.Job](a, http.MethodDelete, c.path(""), nil)
	if err != nil {
		return err
	}
	return a.show(job, func() {
		a.printf("Removed %s. Its runs stay: `pippa job runs %[1]s`.\n", job.ID)
		for _, listed := range before.Items {
			if listed.ID == job.ID && listed.Waiting > 0 {
				a.printf("It had %s waiting, now dropped.\n", wordlist.Count(listed.Waiting, "trigger"))
			}
			if listed.After == job.ID {
				a.printf("warning: %s ran after it; change that with `pippa job edit %[1]s --after JOB`\n", listed.ID)
			}
		}
	})
}
