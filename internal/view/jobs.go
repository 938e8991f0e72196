package view

import (
	"time"

	"github.com/pippa-runtime/pippa/internal/rules/outcome"
	"github.com/pippa-runtime/pippa/internal/rules/schedule"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

// JobInfo is a job as in the file, with how it stands.
type JobInfo struct {
	messages.Job
	Home         messages.JobHome      `json:"home" doc:"file or store"`
	CreatedAt    time.Time             `json:"created_at"`
	Eligible     bool                  `json:"eligible" doc:"Whether its actionable outcomes go to Master Chief"`
	Zone         string                `json:"zone" doc:"Its timezone, or else the owner's"`
	InWords      string                `json:"schedule_in_words,omitempty" doc:"Its schedule said back, with its zone"`
	NextRun      time.Time             `json:"next_run,omitzero" doc:"Its next try or else its next slot; missing when it is paused or has neither"`
	Running      messages.RunID        `json:"running,omitempty" doc:"Its run that is waiting or running"`
	WhilePaused  int                   `json:"while_paused,omitempty" doc:"How many slots have passed in its pause, which its history gets when that ends"`
	Last         *messages.RunBrief    `json:"last_run,omitempty"`
	FailingSince time.Time             `json:"failing_since,omitzero" doc:"When its present row of failed or blocked runs began"`
	Warnings     []messages.JobWarning `json:"warnings"`
	Waiting      int                   `json:"waiting_triggers,omitempty" doc:"Its deliveries, retries and runs after another job that have no final outcome yet"`
	HookURL      string                `json:"hook_url,omitempty" doc:"Secret: a POST to it runs the job"`
	PingURL      string                `json:"ping_url,omitempty" doc:"Secret: what the job expects to be called"`
	PingStarted  time.Time             `json:"ping_started,omitzero" doc:"A start ping that no end has followed"`

	// token becomes an address only in [JobInfo.WithAddress].
	token messages.Token
}

// JobPage selects jobs, oldest first. The zero page selects them all.
type JobPage struct {
	After, Before messages.JobID
	Limit         int
}

// Jobs returns a page of jobs.
func Jobs(r persistence.Reader, settings *messages.Settings, now time.Time, page JobPage) (List[JobInfo], error) {
	after, err := jobPosition(r, page.After)
	if err != nil {
		return List[JobInfo]{}, err
	}
	before, err := jobPosition(r, page.Before)
	if err != nil {
		return List[JobInfo]{}, err
	}
	selected := persistence.Range{After: after, Before: before, Limit: page.Limit, Reverse: before != nil && after == nil}
	live := liveRuns(r)
	return listAs(r, persistence.JobsByAge, selected, func(record messages.JobRecord) JobInfo {
		return describeJob(r, record, settings, now, live[record.Job.ID])
	}), nil
}

func jobPosition(r persistence.Reader, id messages.JobID) (persistence.Key, error) {
	if id == "" {
		return nil, nil
	}
	record, found := persistence.Jobs.Get(r, id)
	if !found {
		return nil, messages.Invalid.Errorf("there is no job %q to page from", id)
	}
	return persistence.Key{record.CreatedAt, id}, nil
}

// Job returns one job.
func Job(r persistence.Reader, settings *messages.Settings, now time.Time, id messages.JobID) (JobInfo, bool) {
	record, found := persistence.Jobs.Get(r, id)
	if !found {
		return JobInfo{}, false
	}
	return DescribeJob(r, settings, now, record), true
}

// DescribeJob is [Job] for a record that is already in hand, such as the scheduler's answer.
func DescribeJob(r persistence.Reader, settings *messages.Settings, now time.Time, record messages.JobRecord) JobInfo {
	return describeJob(r, record, settings, now, liveRuns(r)[record.Job.ID])
}

// NoSuchJob is the refusal for an id that names no job.
func NoSuchJob(id messages.JobID) error {
	return messages.NotFound.Errorf("there is no job %.100q; `pippa job list` shows them", id)
}

func liveRuns(r persistence.Reader) map[messages.JobID]messages.RunID {
	live := map[messages.JobID]messages.RunID{}
	for run := range persistence.LiveRuns.Scan(r, persistence.Range{}) {
		live[run.Job] = run.ID
	}
	return live
}

func describeJob(
	r persistence.Reader, record messages.JobRecord, settings *messages.Settings, now time.Time, live messages.RunID,
) JobInfo {
	info := JobInfo{
		Job: record.Job, Home: record.Home, CreatedAt: record.CreatedAt, Eligible: outcome.Eligible(record.Job),
		Running: live, Last: record.Last, FailingSince: outcome.FailingSince(record), Warnings: Health(r, record, settings),
		Waiting: waitingTriggers(r, record.Job), PingStarted: record.PingStarted, token: record.Token,
	}
	slots, err := schedule.Of(record.Job, settings.Zone)
	if err != nil {
		return info
	}
	info.Zone, info.InWords = slots.Zone().String(), slots.InWords()
	if record.Job.Paused {
		info.WhilePaused = schedule.PassedWhilePaused(record, settings.Zone, now).Count
		return info
	}
	// Slots are skipped until the last try.
	info.NextRun = NextTry(r, record.Job)
	if info.NextRun.After(now) {
		return info
	}
	info.NextRun = slots.Next(now, record.Anchor)
	// Slots ahead can have been claimed only if the clock has gone back.
	for record.Cursor.After(now) && !info.NextRun.IsZero() && persistence.Claimed(r, record.Job.ID, info.NextRun, info.NextRun) > 0 {
		info.NextRun = slots.Next(info.NextRun, record.Anchor)
	}
	return info
}

// FireTimes is the next slots of a schedule.
type FireTimes struct {
	Zone    string      `json:"zone"`
	InWords string      `json:"schedule_in_words"`
	Times   []time.Time `json:"items"`
}

// Preview returns when a job with this schedule and timezone, made now, would fire.
func Preview(settings *messages.Settings, now time.Time, text, timezone string, count int) (FireTimes, error) {
	return PreviewJob(settings, now, messages.Job{Schedule: text, Timezone: timezone}, count)
}

// PreviewJob is [Preview] for a whole job, which may need no schedule.
func PreviewJob(settings *messages.Settings, now time.Time, job messages.Job, count int) (FireTimes, error) {
	slots, err := schedule.AsSaved(job, settings.Zone, now)
	if err != nil {
		return FireTimes{}, err
	}
	now = now.Truncate(time.Second)
	return FireTimes{Zone: slots.Zone().String(), InWords: slots.InWords(), Times: slots.Upcoming(now, now, count)}, nil
}
