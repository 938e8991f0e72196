package api

import (
	"bytes"
	"context"
	"net/http"
	"reflect"

	"github.com/danielgtaylor/huma/v2"

	"github.com/pippa-runtime/pippa/actors/kit"
	"github.com/pippa-runtime/pippa/internal/ops/doctor"
	"github.com/pippa-runtime/pippa/internal/rules/outcome"
	"github.com/pippa-runtime/pippa/internal/rules/schedule"
	"github.com/pippa-runtime/pippa/internal/view"
	"github.com/pippa-runtime/pippa/messages"
)

func (s *server) jobRoutes() {
	route(s, "GET /v1/jobs", "List jobs", ownerOnly, s.listJobs)
	register(s, "POST /v1/jobs", "Add a job", ownerOnly, s.createJob)
	route(s, "GET /v1/jobs/{id}", "Read a job", ownerOnly, s.getJob)
	route(s, "PATCH /v1/jobs/{id}", "Change some of a job's fields; null unsets one", ownerOnly, s.editJob)
	route(s, "DELETE /v1/jobs/{id}", "Remove a job; its runs stay", ownerOnly, s.removeJob)
	route(s, "GET /v1/fire-times", "Preview when a schedule would fire", ownerOnly, s.previewSchedule)
	s.runRoutes()
	s.triggerRoutes()
}

// jobFields is some of a job's fields as they were sent, so that a field left out differs from a null.
type jobFields struct{ json []byte }

func (f *jobFields) UnmarshalJSON(data []byte) error {
	f.json = bytes.Clone(data)
	return nil
}

// Schema describes a job, and leaves judging one to the rules, whose errors name the legal values.
func (jobFields) Schema(registry huma.Registry) *huma.Schema {
	schema := huma.SchemaFromType(registry, reflect.TypeFor[messages.Job]())
	schema.Required, schema.AdditionalProperties = nil, true
	for _, property := range schema.Properties {
		property.Nullable = true
	}
	schema.Properties["notify"] = &huma.Schema{Description: "chief, " + messages.ChannelChoices("none") + "; null and false mean none."}
	return schema
}

// JobPath is exported for huma to fill.
type JobPath struct {
	ID messages.JobID `path:"id"`
}

func (s *server) listJobs(_ context.Context, in *Paging) (list[view.JobInfo], error) {
	page := view.JobPage{After: messages.JobID(in.After), Before: messages.JobID(in.Before), Limit: in.Limit}
	jobs, err := view.Jobs(s.Store, s.Settings(), s.Clock.Now(), page)
	for i, job := range jobs.Items {
		jobs.Items[i] = job.WithAddress(s.Settings())
	}
	return pagedList(jobs), err
}

func (s *server) getJob(_ context.Context, in *JobPath) (view.JobInfo, error) {
	job, found := view.Job(s.Store, s.Settings(), s.Clock.Now(), in.ID)
	if !found {
		return job, view.NoSuchJob(in.ID)
	}
	return job.WithAddress(s.Settings()), nil
}

type newJob struct {
	Doorway string `query:"doorway" enum:"web,cli" doc:"The owner adds it by hand, so push defaults to true if there is a push channel"`
	Key     string `header:"Idempotency-Key" maxLength:"200" doc:"Makes a repeat harmless, even across a restart"`
	Body    jobFields
}

func (s *server) createJob(ctx context.Context, in *newJob) (*answer[view.JobInfo], error) {
	job, err := schedule.Patch(messages.Job{}, in.Body.json)
	if err != nil {
		return nil, err
	}
	if in.Doorway != "" {
		job = outcome.PushDefault(job, in.Body.json, s.Settings().Channels)
	}
	create := &messages.CreateJob{Job: job}
	if in.Key != "" {
		create.Request = messages.Digest(in.Key, string(in.Body.json))
	}
	created, err := s.changeJob(ctx, create)
	return &answer[view.JobInfo]{http.StatusCreated, created}, err
}

type jobEdit struct {
	JobPath
	Body jobFields
}

func (s *server) editJob(ctx context.Context, in *jobEdit) (view.JobInfo, error) {
	return s.changeJob(ctx, &messages.EditJob{ID: in.ID, Patch: in.Body.json})
}

func (s *server) removeJob(ctx context.Context, in *JobPath) (messages.Job, error) {
	record, err := kit.Request(ctx, s, messages.Scheduler, &messages.RemoveJob{ID: in.ID})
	return record.Job, err
}

func (s *server) changeJob(ctx context.Context, change messages.Request[messages.JobRecord]) (view.JobInfo, error) {
	record, err := kit.Request(ctx, s, messages.Scheduler, change)
	if err != nil {
		return view.JobInfo{}, err
	}
	job := view.DescribeJob(s.Store, s.Settings(), s.Clock.Now(), record).WithAddress(s.Settings())
	job.Warnings = append(job.Warnings, doctor.Lacks(record.Job, s.Settings())...)
	return job, nil
}

type scheduleQuery struct {
	Schedule string `query:"schedule"`
	Timezone string `query:"timezone" doc:"The owner's, unless given"`
	Count    int    `query:"count" minimum:"1" maximum:"1000" default:"5"`
}

func (s *server) previewSchedule(_ context.Context, in *scheduleQuery) (view.FireTimes, error) {
	return view.Preview(s.Settings(), s.Clock.Now(), in.Schedule, in.Timezone, in.Count)
}
