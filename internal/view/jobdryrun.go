package view

import (
	"time"

	"github.com/pippa-runtime/pippa/internal/rules/outcome"
	"github.com/pippa-runtime/pippa/internal/rules/replay"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

// precheckPlaceholder marks the one part of a request that cannot be known without running something.
const precheckPlaceholder = "(what the precheck prints goes here)"

// DryRun is what a run of a job would do now.
type DryRun struct {
	Job          messages.Job           `json:"job"`
	Model        string                 `json:"model,omitempty" doc:"The model that would be asked; missing when none is configured"`
	Request      *messages.ModelRequest `json:"request,omitempty" doc:"A prompt job's first request"`
	Destinations []outcome.Destination  `json:"destinations"`
	Warnings     []messages.JobWarning  `json:"warnings"`
}

// Rehearse works out a job's dry run. It runs nothing, not even the precheck.
func Rehearse(
	r persistence.Reader, settings *messages.Settings, now time.Time, briefing messages.Briefing, id messages.JobID,
) (DryRun, error) {
	record, found := persistence.Jobs.Get(r, id)
	if !found {
		return DryRun{}, NoSuchJob(id)
	}
	job := record.Job
	dry := DryRun{
		Job: job, Destinations: outcome.Destinations(job, settings),
		Warnings: Health(r, record, settings),
	}
	if job.Action() != messages.DoPrompt {
		return dry, nil
	}
	context := RunContext(r, record, settings)
	context.Input = rehearsedInput(job)
	if job.Precheck != "" {
		context.Precheck = precheckPlaceholder
	}
	turn := outcome.Turn(job, "", context, settings)
	if model, configured := settings.ModelFor(turn); configured {
		request := replay.Opening(settings, model, briefing, turn, now)
		dry.Model, dry.Request = model.Name, &request
	}
	return dry, nil
}
