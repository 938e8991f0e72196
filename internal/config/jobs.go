package config

import (
	"errors"
	"math"
	"reflect"
	"time"

	"github.com/pippa-runtime/pippa/internal/config/yamlfile"
	"github.com/pippa-runtime/pippa/internal/rules/schedule"
	"github.com/pippa-runtime/pippa/messages"
)

const maxJobs = messages.MaxJobs

func (r *reader) jobs(section yamlfile.Node, settings *messages.Settings) {
	if section.Shape != yamlfile.List && section.Shape != yamlfile.Null {
		r.Fail(section.Line, "jobs takes a list; start each job with `- id: NAME`")
	}
	if len(section.Children) > maxJobs {
		r.Fail(section.Children[maxJobs].Line, "there are more jobs than the limit of %d", messages.MaxJobs)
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
		if job.HookSecretEnv != "" {
			r.Secrets = append(r.Secrets, job.HookSecretEnv)
		}
	}
	r.checkAfters(section, settings.Jobs)
}

// checkAfters lets a job of the file follow only another of the file, so that a misspelt id is caught offline.
func (r *reader) checkAfters(section yamlfile.Node, jobs []messages.Job) {
	afters := make(map[messages.JobID]messages.JobID, len(jobs))
	for _, job := range jobs {
		afters[job.ID] = job.After
	}
	lookup := func(id messages.JobID) (messages.JobID, bool) {
		after, found := afters[id]
		return after, found
	}
	for i, job := range jobs {
		if err := schedule.CheckAfter(job, lookup); err != nil {
			r.Fail(section.Children[i].Entry("after").Line, "%v, among the jobs of this file", err)
			return
		}
		// No cycle passes through this job, so later walks can end here.
		afters[job.ID] = ""
	}
}

func (r *reader) job(entry yamlfile.Node) messages.Job {
	var job messages.Job
	setters := yamlfile.Fields{}
	for _, field := range messages.JobFields() {
		setters[field.Name] = r.jobField(field.In(&job))
	}
	r.Read(entry, setters)
	// A notify that is there but empty is an opt-out, which a missing one is not.
	if entry.Has("notify") && job.Notify == "" {
		job.Notify = messages.NotifyNone
	}
	return job
}

// jobField leaves letter case and legal values to schedule.CheckJob.
func (r *reader) jobField(field reflect.Value) yamlfile.Setter {
	switch into := field.Addr().Interface().(type) {
	case *[]string:
		return r.List(into, r.Plain)
	case *bool:
		return r.Flag(into)
	case *int:
		return yamlfile.Whole(r.Decoder, into, 0, math.MaxInt32)
	case *messages.Duration:
		// Zero would read as unset. A field that may be zero is a pointer.
		return r.Duration(into, time.Millisecond)
	case **messages.Duration:
		return func(v yamlfile.Node) {
			*into = new(messages.Duration)
			r.Duration(*into, 0)(v)
		}
	default:
		return func(v yamlfile.Node) { field.SetString(r.Scalar(v)) }
	}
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
