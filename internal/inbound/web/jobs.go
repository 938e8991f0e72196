package web

import (
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/pippa-runtime/pippa/internal/view"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

const (
	listedJobs = 20
	listedRuns = 30
	stripRuns  = 12
)

// jobRow is a job with its recent runs, oldest first.
type jobRow struct {
	view.JobInfo
	Recent []messages.Run
}

func newJobRow(store persistence.Reader, job view.JobInfo) jobRow {
	return jobRow{job, view.Select(store, persistence.RunsByJob, view.Page[messages.RunID]{Limit: stripRuns, Newest: true}, job.ID)}
}

// Fields are those that the job's page lists.
func (j jobRow) Fields() []jobField { return labelledFields(j.Job) }

// RecentInWords says what the strip shows in colour, such as "9 success, 3 failed".
func (j jobRow) RecentInWords() string {
	counts := map[string]int{}
	var kinds []string
	for _, run := range slices.Backward(j.Recent) {
		kind := outcomeOf(run)
		counts[kind]++
		if counts[kind] == 1 {
			kinds = append(kinds, kind)
		}
	}
	for i, kind := range kinds {
		kinds[i] = words(kind) + " ×" + strconv.Itoa(counts[kind])
	}
	return strings.Join(kinds, ", ")
}

// outcomeOf is a run's status or, until it has one, its state.
func outcomeOf(run messages.Run) string {
	if run.State.Live() {
		return string(run.State)
	}
	return string(run.Status)
}

type jobsPage struct {
	heading
	Jobs        []jobRow
	After, Next messages.JobID
	Chart       chart
}

func (s *site) loadJobs(r *http.Request, store persistence.Reader) (jobsPage, error) {
	now := time.Now()
	loaded := jobsPage{heading: heading{"Jobs", tabJobs}, After: messages.JobID(r.URL.Query().Get("after")), Chart: s.chart(store, now)}
	jobs, err := view.Jobs(store, s.Settings(), now, view.JobPage{After: loaded.After, Limit: listedJobs})
	if jobs.More {
		loaded.Next = jobs.Items[len(jobs.Items)-1].ID
	}
	for _, job := range jobs.Items {
		loaded.Jobs = append(loaded.Jobs, newJobRow(store, job))
	}
	return loaded, err
}

type jobPage struct {
	heading
	Job jobRow
	// Runs are newest first.
	Runs         []messages.Run
	Before, Next messages.RunID
}

func (s *site) findJob(r *http.Request, store persistence.Reader) (view.JobInfo, error) {
	job, found := view.Job(store, s.Settings(), time.Now(), messages.JobID(r.PathValue("id")))
	if !found {
		return job, messages.NotFound.Errorf("There is no job called %q.", brief(r.PathValue("id")))
	}
	return job.WithAddress(s.Settings()), nil
}

func (s *site) loadJob(r *http.Request, store persistence.Reader) (jobPage, error) {
	job, err := s.findJob(r, store)
	if err != nil {
		return jobPage{}, err
	}
	loaded := jobPage{heading: heading{jobName(job.Job), tabJobs}, Job: newJobRow(store, job), Before: messages.RunID(r.URL.Query().Get("before"))}
	loaded.Runs = view.Select(store, persistence.RunsByJob, view.Page[messages.RunID]{Before: loaded.Before, Limit: listedRuns + 1, Newest: true}, job.ID)
	slices.Reverse(loaded.Runs)
	if len(loaded.Runs) > listedRuns {
		loaded.Runs, loaded.Next = loaded.Runs[:listedRuns], loaded.Runs[listedRuns-1].ID
	}
	return loaded, nil
}

func jobName(job messages.Job) string {
	if job.Name == "" {
		return string(job.ID)
	}
	return brief(job.Name)
}
