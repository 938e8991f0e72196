package scheduler

import (
	"cmp"
	"time"

	"github.com/pippa-runtime/pippa/internal/rules/trigger"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

// maxTimerLag is how late the scheduler's timer may be before the node counts as having been unable to hear pings.
const maxTimerLag = 2 * time.Second

// expectation is what the agenda needs of a job that expects pings. Such a job falls due when it is late.
type expectation struct {
	grace   time.Duration
	started time.Time
}

func expectationOf(record messages.JobRecord) *expectation {
	if !record.Job.Expect {
		return nil
	}
	return &expectation{record.Job.GraceLimit().Std(), record.PingStarted}
}

// ping records a ping. That of a paused job is answered and changes nothing.
func (s *scheduler) ping(b *persistence.Batch, sent *messages.SendPing) (struct{}, error) {
	if err := s.checkAddress(sent.Job, sent.Token); err != nil || s.jobs[sent.Job].slots == nil {
		return struct{}{}, err
	}
	job, ping, now := s.jobs[sent.Job], sent.Ping, s.Now()
	record := persistence.Jobs.MustGet(b, job.id)
	b.Then(s.Metrics.Triggers.WithLabelValues(string(messages.ByPing)).Inc)
	if ping.Signal == messages.PingStart {
		s.savePings(b, job, trigger.Heard(record, *job.slots, ping.Signal, now))
	}
	switch ping.Signal {
	case messages.PingStart, messages.PingLog:
		if ping.Body != "" {
			persistence.PingTexts.Put(b, messages.PingText{Job: job.id, Text: trigger.JoinPingText(s.takePingText(b, job.id), ping.Body)})
			s.withPingText[job.id] = true
		}
	case messages.PingSuccess, messages.PingFail:
		run := newPingRun(b, job.id, now)
		run.Definition, run.StartedAt = &record.Job, cmp.Or(record.PingStarted, now)
		// The record is written once, with the outcome.
		heard := trigger.Heard(record, *job.slots, ping.Signal, now)
		s.replan(job, heard)
		s.recordOutcomeIn(b, heard, run, trigger.OfPing(ping, trigger.JoinPingText(s.takePingText(b, job.id), ping.Body)), now)
	}
	return struct{}{}, nil
}

func newPingRun(b *persistence.Batch, job messages.JobID, at time.Time) messages.Run {
	run := newRun(b, job, at)
	run.Trigger = messages.ByPing
	return run
}

func (s *scheduler) takePingText(b *persistence.Batch, job messages.JobID) string {
	if !s.withPingText[job] {
		return ""
	}
	delete(s.withPingText, job)
	kept := persistence.PingTexts.MustGet(b, job)
	persistence.PingTexts.Delete(b, job)
	return kept.Text
}

func (s *scheduler) savePings(b *persistence.Batch, job *entry, record messages.JobRecord) {
	persistence.Jobs.Put(b, record)
	s.replan(job, record)
}

func (s *scheduler) replan(job *entry, record messages.JobRecord) {
	job.anchor, job.cursor, job.expects = record.Anchor, record.Cursor, expectationOf(record)
	s.agenda.plan(job)
}

// claimLate records that a ping has not come. One that may have come while the node could not hear it is not held against the job.
func (s *scheduler) claimLate(b *persistence.Batch, job *entry, now time.Time) {
	record := persistence.Jobs.MustGet(b, job.id)
	started, cursor := record.PingStarted, job.cursor
	slot := job.slots.Next(cursor, job.anchor)
	record.PingStarted, record.Cursor = time.Time{}, cursor
	if started.IsZero() {
		record.Cursor = slot.UTC()
		if slot.Before(s.awakeSince) {
			record.Cursor = s.awakeSince
		}
	}
	s.savePings(b, job, record)

	switch {
	case !started.IsZero() && started.Before(s.awakeSince):
		s.skip(b, newPingRun(b, job.id, started), "it started, and the node was down when its end may have come", now)
	case !started.IsZero():
		run, work := newPingRun(b, job.id, started), trigger.Unfinished(record.Job, started.In(job.slots.Zone()))
		run.Definition, run.StartedAt, work.Answer = &record.Job, started, s.takePingText(b, job.id)
		s.recordOutcome(b, run, work, now)
	case slot.Before(s.awakeSince):
		unheard := job.slots.Between(cursor, s.awakeSince, job.anchor)
		s.miss(b, newPingRun(b, job.id, unheard.Last), unheard, now)
	case persistence.Claimed(b, job.id, slot, slot) == 0:
		run := newRun(b, job.id, slot)
		run.Definition, run.StartedAt = &record.Job, now
		s.recordOutcome(b, run, trigger.Late(record.Job, slot), now)
	}
}
