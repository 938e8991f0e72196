package view

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/pippa-runtime/pippa/internal/rules/outcome"
	"github.com/pippa-runtime/pippa/internal/rules/schedule"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

const (
	// statusEntries bounds each list of the overview, which says how long the whole list is.
	statusEntries = 30
	recentRuns    = 10
	timeLayout    = "Mon 2006-01-02 15:04 MST"
)

// Status is the status tool's answer: an overview, or the run, job, Coop item or attention item with this id.
func Status(r persistence.Reader, settings *messages.Settings, now time.Time, id string) (string, error) {
	id = strings.TrimSpace(id)
	if id == "" {
		return asJSON(overviewOf(r, settings, now))
	}
	if run, found := Run(r, messages.RunID(id)); found {
		run.Definition, run.Queue = nil, nil
		return asJSON(run)
	}
	if item, found := CoopItem(r, messages.ItemID(id)); found {
		return asJSON(item)
	}
	if item, found := persistence.Attention.Get(r, id); found {
		return asJSON(item)
	}
	if job, found := Job(r, settings, now, messages.JobID(id)); found {
		var runs []messages.RunBrief
		for _, run := range Runs(r, job.ID, RunPage{Newest: true, Limit: recentRuns}).Items {
			runs = append(runs, messages.RunBrief{ID: run.ID, Status: run.Status, Summary: run.Summary, EndedAt: run.EndedAt})
		}
		return asJSON(struct {
			JobInfo
			Runs []messages.RunBrief `json:"recent_runs"`
		}{job, runs})
	}
	return "", fmt.Errorf("nothing has the id %.60q; call status with no id to see what there is", id)
}

func asJSON(value any) (string, error) {
	text, err := json.Marshal(value)
	return string(text), err
}

type overview struct {
	Now       string      `json:"now"`
	NeedCount int         `json:"needs_owner_count"`
	Needs     []needBrief `json:"needs_owner,omitempty"`
	JobCount  int         `json:"job_count"`
	Jobs      []jobBrief  `json:"jobs,omitempty"`
	Items     []itemBrief `json:"newest_unfinished_coop_items,omitempty"`
}

type needBrief struct {
	ID      messages.AttentionID `json:"id"`
	Name    string               `json:"name"`
	Status  messages.Status      `json:"status"`
	Summary string               `json:"summary"`
	Count   int                  `json:"count"`
	Run     messages.RunID       `json:"run_id,omitempty"`
}

type jobBrief struct {
	ID       messages.JobID     `json:"id"`
	Name     string             `json:"name,omitempty"`
	Schedule string             `json:"schedule"`
	Next     string             `json:"next_run"`
	Last     *messages.RunBrief `json:"last_run,omitempty"`
}

type itemBrief struct {
	ID    messages.ItemID    `json:"id"`
	Title string             `json:"title"`
	State messages.ItemState `json:"state"`
}

func overviewOf(r persistence.Reader, settings *messages.Settings, now time.Time) overview {
	all := overview{
		Now: now.In(settings.Zone).Format(timeLayout), NeedCount: NeedCount(r), JobCount: persistence.Jobs.Count(r, persistence.Range{}),
	}
	newest := Page[string]{Newest: true, Limit: statusEntries}
	for _, need := range Needs(r, newest).Items {
		all.Needs = append(all.Needs, needBrief{need.ID, need.Name, need.Status, fmt.Sprintf("%.200s", need.Words()), need.Count, need.Run})
	}
	for record := range persistence.Jobs.Scan(r, persistence.Range{Limit: statusEntries}) {
		job := DescribeJob(r, settings, now, record)
		all.Jobs = append(all.Jobs, jobBrief{job.ID, job.Name, job.Schedule, nextRunInWords(job, settings), job.Last})
	}
	for _, state := range []messages.ItemState{messages.ItemHeld, messages.ItemOpen} {
		for _, item := range Select(r, persistence.ItemsByState, newest, state) {
			all.Items = append(all.Items, itemBrief{item.ID, item.Title, item.State})
		}
	}
	return all
}

// Scheduled is what a model is told of a job that it has just added or changed.
func Scheduled(job JobInfo, settings *messages.Settings) string {
	told := []string{fmt.Sprintf("Saved the job %s. Next run: %s. It runs %s.", job.ID, nextRunInWords(job, settings), job.InWords)}
	told = append(told, outcome.Reach(job.Job, settings.Channels))
	if job.Hook || job.Expect {
		told = append(told, fmt.Sprintf("Its address is secret. The owner finds it at %s/jobs/%s, or with `pippa job show %[2]s`.", settings.BaseURL, job.ID))
	}
	for _, warning := range job.Warnings {
		told = append(told, "Warning: "+warning.Message)
	}
	return strings.Join(told, "\n")
}

func nextRunInWords(job JobInfo, settings *messages.Settings) string {
	switch {
	case job.Paused:
		return "none while it is paused"
	case job.NextRun.IsZero():
		return cmp.Or(job.OtherStarts(), "none")
	}
	zone := settings.Zone
	if slots, err := schedule.Of(job.Job, settings.Zone); err == nil {
		zone = slots.Zone()
	}
	return job.NextRun.In(zone).Format(timeLayout) + " (" + job.Zone + ")"
}
