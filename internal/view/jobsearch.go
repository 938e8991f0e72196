package view

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pippa-runtime/pippa/internal/rules/outcome"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

// JobFilter selects jobs by how they stand.
type JobFilter string

// The filters.
const (
	AllJobs         JobFilter = ""
	FailingJobs     JobFilter = "failing"
	RunningJobs     JobFilter = "running"
	PausedJobs      JobFilter = "paused"
	UnreachableJobs JobFilter = "unreachable"
	// UnpushedJobs make lines in Master Chief that the push channel does not get.
	UnpushedJobs JobFilter = "unpushed"
)

// FoundJobs is the result of [FindJobs].
type FoundJobs struct {
	// Records has failing jobs first, then those with a warning, then the rest, each by name.
	Records []messages.JobRecord
	// Totals counts the jobs that have the words, under every filter.
	Totals map[JobFilter]int
}

// FindJobs returns the jobs that have all the words and pass the filter.
func FindJobs(r persistence.Reader, settings *messages.Settings, words string, filter JobFilter) FoundJobs {
	type ranked struct {
		record *messages.JobRecord
		rank   int
		name   string
	}
	var passed []ranked
	found, live, wanted := FoundJobs{Totals: map[JobFilter]int{}}, liveRuns(r), strings.Fields(strings.ToLower(words))
	for record := range persistence.Jobs.Scan(r, persistence.Range{}) {
		if !hasWords(record, wanted) {
			continue
		}
		warnings := Health(r, record, settings)
		passes := map[JobFilter]bool{
			AllJobs: true, FailingJobs: outcome.Failing(record), RunningJobs: live[record.Job.ID] != "", PausedJobs: record.Job.Paused,
			UnreachableJobs: slices.ContainsFunc(warnings, func(w messages.JobWarning) bool { return w.Kind == messages.WarnUnreachable }),
			UnpushedJobs:    outcome.MissesPhone(record.Job, settings.Channels),
		}
		for _, each := range []JobFilter{AllJobs, FailingJobs, RunningJobs, PausedJobs, UnreachableJobs, UnpushedJobs} {
			if passes[each] {
				found.Totals[each]++
			}
		}
		if passes[filter] {
			rank := slices.Index([]bool{passes[FailingJobs], len(warnings) > 0 && !record.Job.Paused, true}, true)
			passed = append(passed, ranked{&record, rank, strings.ToLower(record.Job.Title())})
		}
	}
	slices.SortStableFunc(passed, func(a, b ranked) int { return cmp.Or(a.rank-b.rank, strings.Compare(a.name, b.name)) })
	for _, job := range passed {
		found.Records = append(found.Records, *job.record)
	}
	return found
}

// hasWords looks in what the job is called, what it does and when, and what its last run said.
func hasWords(record messages.JobRecord, words []string) bool {
	if len(words) == 0 {
		return true
	}
	job := record.Job
	texts := []string{string(job.ID), job.Name, job.Schedule, job.Prompt, job.Command, job.Remind, job.Watch, job.App}
	if record.Worked != nil {
		texts = append(texts, record.Worked.Summary)
	}
	text := strings.ToLower(strings.Join(texts, "\n"))
	return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) })
}
