package config

import (
	"errors"
	"strings"
	"time"

	"github.com/pippa-runtime/pippa/internal/rules/schedule"
	"github.com/pippa-runtime/pippa/messages"
)

const maxJobs = 10_000

func (r *reader) jobs(section value, settings *messages.Settings) {
	if section.shape != list && section.shape != null {
		r.fail(section, "jobs takes a list; start each job with `- id: NAME`")
	}
	if len(section.children) > maxJobs {
		r.fail(section.children[maxJobs], "there are more jobs than the limit of %d", maxJobs)
	}
	lines := map[messages.JobID]int{}
	for _, entry := range section.children {
		if r.err != nil {
			return
		}
		job := r.checkJob(entry, r.job(entry), settings)
		if first, taken := lines[job.ID]; taken {
			r.fail(entry.at("id"), "the job on line %d already has the id %q; give each job its own", first, job.ID)
		}
		lines[job.ID] = entry.at("id").line
		settings.Jobs = append(settings.Jobs, job)
	}
}

func (r *reader) job(entry value) messages.Job {
	var job messages.Job
	r.read(entry, fields{
		"id":           word(r, &job.ID),
		"name":         text(r, &job.Name),
		"schedule":     text(r, &job.Schedule),
		"timezone":     text(r, &job.Timezone),
		"prompt":       text(r, &job.Prompt),
		"command":      text(r, &job.Command),
		"remind":       text(r, &job.Remind),
		"precheck":     text(r, &job.Precheck),
		"notify":       word(r, &job.Notify),
		"notify_on":    word(r, &job.NotifyOn),
		"push":         r.flag(&job.Push),
		"chief_report": word(r, &job.ChiefReport),
		"app":          word(r, &job.App),
		"queue":        word(r, &job.Queue),
		"timeout":      r.duration(&job.Timeout, time.Millisecond),
		"model":        word(r, &job.Model),
		"tools":        r.list(&job.Tools, r.plain),
		"paused":       r.flag(&job.Paused),
		"catch_up": func(v value) {
			job.CatchUp = new(messages.Duration)
			r.duration(job.CatchUp, 0)(v)
		},
	})
	// A notify that is there but empty is an opt-out, which a missing one is not.
	if entry.at("notify").key == "notify" && job.Notify == "" {
		job.Notify = messages.NotifyNone
	}
	for i, tool := range job.Tools {
		job.Tools[i] = strings.ToLower(tool)
	}
	return job
}

func (r *reader) checkJob(entry value, job messages.Job, settings *messages.Settings) messages.Job {
	job, err := schedule.CheckJob(job, settings)
	if field, ok := errors.AsType[*schedule.FieldError](err); ok {
		entry = entry.at(field.Field)
	}
	if err != nil {
		r.fail(entry, "%v", err)
	}
	return job
}
