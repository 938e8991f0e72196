package config

import (
	"errors"
	"strings"
	"time"

	"github.com/pippa-runtime/pippa/internal/config/yamlfile"
	"github.com/pippa-runtime/pippa/internal/rules/schedule"
	"github.com/pippa-runtime/pippa/messages"
)

const maxJobs = 10_000

func (r *reader) jobs(section yamlfile.Node, settings *messages.Settings) {
	if section.Shape != yamlfile.List && section.Shape != yamlfile.Null {
		r.Fail(section.Line, "jobs takes a list; start each job with `- id: NAME`")
	}
	if len(section.Children) > maxJobs {
		r.Fail(section.Children[maxJobs].Line, "there are more jobs than the limit of %d", maxJobs)
	}
	lines := map[messages.JobID]int{}
	for _, entry := range section.Children {
		if r.Err != nil {
			return
		}
		job := r.checkJob(entry, r.job(entry), settings)
		if first, taken := lines[job.ID]; taken {
			r.Fail(entry.Entry("id").Line, "the job on line %d already has the id %q; give each job its own", first, job.ID)
		}
		lines[job.ID] = entry.Entry("id").Line
		settings.Jobs = append(settings.Jobs, job)
	}
}

func (r *reader) job(entry yamlfile.Node) messages.Job {
	var job messages.Job
	r.Read(entry, yamlfile.Fields{
		"id":           yamlfile.Word(r.Decoder, &job.ID),
		"name":         yamlfile.Text(r.Decoder, &job.Name),
		"schedule":     yamlfile.Text(r.Decoder, &job.Schedule),
		"timezone":     yamlfile.Text(r.Decoder, &job.Timezone),
		"prompt":       yamlfile.Text(r.Decoder, &job.Prompt),
		"command":      yamlfile.Text(r.Decoder, &job.Command),
		"remind":       yamlfile.Text(r.Decoder, &job.Remind),
		"precheck":     yamlfile.Text(r.Decoder, &job.Precheck),
		"notify":       yamlfile.Word(r.Decoder, &job.Notify),
		"notify_on":    yamlfile.Word(r.Decoder, &job.NotifyOn),
		"push":         r.Flag(&job.Push),
		"chief_report": yamlfile.Word(r.Decoder, &job.ChiefReport),
		"app":          yamlfile.Word(r.Decoder, &job.App),
		"queue":        yamlfile.Word(r.Decoder, &job.Queue),
		"timeout":      r.Duration(&job.Timeout, time.Millisecond),
		"model":        yamlfile.Word(r.Decoder, &job.Model),
		"tools":        r.List(&job.Tools, r.Plain),
		"paused":       r.Flag(&job.Paused),
		"catch_up": func(v yamlfile.Node) {
			job.CatchUp = new(messages.Duration)
			r.Duration(job.CatchUp, 0)(v)
		},
	})
	// A notify that is there but empty is an opt-out, which a missing one is not.
	if entry.Has("notify") && job.Notify == "" {
		job.Notify = messages.NotifyNone
	}
	for i, tool := range job.Tools {
		job.Tools[i] = strings.ToLower(tool)
	}
	return job
}

func (r *reader) checkJob(entry yamlfile.Node, job messages.Job, settings *messages.Settings) messages.Job {
	job, err := schedule.CheckJob(job, settings)
	if field, ok := errors.AsType[*schedule.FieldError](err); ok {
		entry = entry.Entry(field.Field)
	}
	if err != nil {
		r.Fail(entry.Line, "%v", err)
	}
	return job
}
