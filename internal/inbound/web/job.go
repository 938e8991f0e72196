package web

import (
	"net/http"
	"slices"
	"time"

	"github.com/pippa-runtime/pippa/internal/rules/outcome"
	"github.com/pippa-runtime/pippa/internal/view"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

const (
	listedRuns = 30
	// historyReach bounds how many runs are read for one page of a job's history.
	historyReach   = 1000
	listedJobNeeds = 3
	listedFollows  = 20
)

type jobPage struct {
	heading
	ID messages.JobID
	// Job is nil once it has been removed. Its runs stay, and Leftover is one that goes on.
	Job      *jobRow
	Leftover *messages.Run
	Fields   []jobField
	// Cut means that a field is too long to show unasked.
	Cut       bool
	Followers []messages.JobRecord
	// Unpushed is the push channel, if the job's lines do not go there.
	Unpushed  messages.Channel
	Needs     []need
	MoreNeeds bool
	History   runHistory
	Zone      string
}

func findJob(r *http.Request, store persistence.Reader) (messages.JobRecord, error) {
	record, found := persistence.Jobs.Get(store, r.PathValue("id"))
	if !found {
		return record, messages.NotFound.Errorf("There is no job called %q.", brief(r.PathValue("id")))
	}
	return record, nil
}

func (s *site) loadJob(r *http.Request, store persistence.Reader) (jobPage, error) {
	id, query, settings := messages.JobID(r.PathValue("id")), r.URL.Query(), s.Settings()
	record, err := findJob(r, store)
	if err != nil && !persistence.HasRuns(store, id) {
		return jobPage{}, err
	}
	loaded := jobPage{
		heading: heading{string(id), tabJobs}, ID: id, Zone: s.zoneName(),
		History: historyOf(store, id, messages.RunID(query.Get("before")), query.Get("show") == "failed"),
	}
	if err != nil {
		for _, run := range leftoverRuns(store) {
			if run.Job == id {
				loaded.Leftover = &run
			}
		}
		return loaded, nil
	}
	row := s.newJobRow(store, record, time.Now())
	row.JobInfo = row.WithAddress(settings)
	loaded.Title, loaded.Job = jobName(record.Job), &row
	loaded.Followers = view.Select(store, persistence.Followers, view.Page[string]{Limit: listedFollows}, id)
	if outcome.MissesPhone(record.Job, settings.Channels) {
		loaded.Unpushed = settings.Channels.Push
	}
	loaded.addFields(record.Job, query.Has("all"))
	for _, item := range view.Select(store, persistence.OpenAttentionBySource, view.Page[string]{Limit: listedJobNeeds + 1}, id.Source()) {
		loaded.MoreNeeds = len(loaded.Needs) == listedJobNeeds
		if !loaded.MoreNeeds {
			loaded.Needs = append(loaded.Needs, newNeed(store, item, settings, false))
		}
	}
	return loaded, nil
}

// addFields lists the fields that are set, with a choice as the form words it.
func (p *jobPage) addFields(job messages.Job, whole bool) {
	for _, field := range labelledFields(job) {
		if at := slices.IndexFunc(field.Choices, func(choice messages.FieldChoice) bool { return choice.Value == field.Value }); at >= 0 {
			field.Value = field.Choices[at].Label
		}
		if !whole && len(field.Value) > excerptBytes {
			field.Value, p.Cut = excerpt(field.Value), true
		}
		// The secret address stands for the switches that give a job one.
		if field.Value != "" && field.Name != "hook" && field.Name != "expect" {
			p.Fields = append(p.Fields, field)
		}
	}
}

// runHistory is a page of a job's runs, newest first.
type runHistory struct {
	Entries    []runEntry
	FailedOnly bool
	// Newest and Older are the addresses of other pages, if there are any.
	Newest, Older string
}

// runEntry is a run, or the newest of several in a row that were passed over for one reason.
type runEntry struct {
	messages.Run
	Times int
	From  time.Time
}

func historyOf(store persistence.Reader, job messages.JobID, before messages.RunID, failedOnly bool) runHistory {
	listed, show := runHistory{FailedOnly: failedOnly}, ""
	if failedOnly {
		show = "failed"
	}
	runs := persistence.Range{Prefix: persistence.Key{job}, Reverse: true}
	if before != "" {
		runs.Before, listed.Newest = persistence.Key{before}, address("/jobs/"+string(job), "show", show)
	}
	read := 0
	for run := range persistence.RunsByJob.Scan(store, runs) {
		last := len(listed.Entries) - 1
		repeats := last >= 0 && passedOver(run) && passedOver(listed.Entries[last].Run) && run.Summary == listed.Entries[last].Summary
		read++
		if read > historyReach || len(listed.Entries) == listedRuns && !repeats {
			listed.Older = address("/jobs/"+string(job), "show", show, "before", string(before))
			break
		}
		before = run.ID
		if repeats {
			listed.Entries[last].Times++
			listed.Entries[last].From = run.ScheduledAt
		} else if !failedOnly || run.Status.Failure() {
			listed.Entries = append(listed.Entries, runEntry{Run: run, Times: 1})
		}
	}
	return listed
}

// Took is how long the run's work lasted, or empty if that was under a second.
func (e runEntry) Took() string { return took(e.Run) }

func took(run messages.Run) string {
	length := run.EndedAt.Sub(run.StartedAt)
	if run.StartedAt.IsZero() || length < time.Second {
		return ""
	}
	return messages.Duration(length.Round(time.Second)).String()
}

// Try counts from one.
func (e runEntry) Try() int { return e.Retry + 1 }
