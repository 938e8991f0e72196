package scheduler

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/pippa-runtime/pippa/internal/rules/schedule"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

// minLateLimit is how late a slot may always run while the node is up, whatever the job's catch_up.
const minLateLimit = 2 * longestSleep

// claim records each of the job's due slots as missed, skipped or waiting to run.
func (s *scheduler) claim(b *persistence.Batch, job *entry, now time.Time) {
	if job.expects != nil {
		s.claimLate(b, job, now)
		return
	}
	_, once := job.slots.Once()
	if live := s.live[job.id]; live != nil && (once || live.orphaned) {
		// A one-time slot is never skipped, and a run whose work was lost does not
		// count as an overlap. In both cases the slot waits for that run's outcome.
		s.agenda.drop(job)
		return
	}
	record := persistence.Jobs.MustGet(b, job.id)
	lateLimit := record.Job.LateLimit().Std()
	if job.next.After(s.startedAt) {
		lateLimit = max(lateLimit, minLateLimit)
	}
	due := job.slots.Due(job.cursor, now, job.anchor, lateLimit)
	job.cursor, record.Cursor = now, now
	persistence.Jobs.Put(b, record)
	s.agenda.plan(job)

	s.recordMissed(b, job, due.Missed, now)
	if due.Run.IsZero() || persistence.Claimed(b, job.id, due.Run, due.Run) > 0 {
		return
	}
	s.Metrics.SchedulerLag.Observe(now.Sub(due.Run).Seconds())
	run := newRun(b, job.id, due.Run)
	if live := s.live[job.id]; live != nil {
		s.skip(b, run, fmt.Sprintf("%s was still %s", live.ID, live.State), now)
		return
	}
	// Were the slot to run, a job that fires more often than it retries would never run out of tries.
	if retry, pending := s.pendingRetry(job.id); pending && !once {
		s.skip(b, run, string(retry.RetryOf)+" was waiting to be tried again", now)
		return
	}
	s.enqueue(b, record, run, now)
}

func newRun(b *persistence.Batch, job messages.JobID, slot time.Time) messages.Run {
	return messages.Run{ID: persistence.NextID[messages.RunID](b, "run"), Job: job, ScheduledAt: slot.UTC(), State: messages.RunWaiting}
}

func (s *scheduler) recordMissed(b *persistence.Batch, job *entry, missed schedule.Span, now time.Time) {
	if missed.Count == 0 {
		return
	}
	missed.Count = unclaimed(b, job.id, job.slots, job.anchor, missed)
	if missed.Count > 0 {
		s.miss(b, newRun(b, job.id, missed.Last), missed, now)
	}
}

// unclaimed leaves out of a span's count the slots that did run: a clock that went back and then on again
// passes over them. Claims of an earlier schedule are not among its slots.
func unclaimed(r persistence.Reader, job messages.JobID, slots *schedule.Schedule, anchor time.Time, span schedule.Span) int {
	claimed := persistence.Range{Prefix: persistence.Key{job}, From: persistence.Key{span.First}, Through: persistence.Key{span.Last}}
	for run := range persistence.Claims.Scan(r, claimed) {
		span.Count -= slots.Between(run.ScheduledAt.Add(-1), run.ScheduledAt, anchor).Count
	}
	return span.Count
}

func (s *scheduler) miss(b *persistence.Batch, run messages.Run, missed schedule.Span, now time.Time) {
	run.State, run.Status, run.EndedAt = messages.RunMissed, messages.Missed, now
	run.Missed, run.MissedFrom = missed.Count, missed.First.UTC()
	run.Summary = "1 slot was missed"
	if missed.Count > 1 {
		run.Summary = fmt.Sprintf("%d slots were missed", missed.Count)
	}
	persistence.Runs.Put(b, run)
	s.Metrics.SlotsNotRun.WithLabelValues(string(run.State)).Add(float64(missed.Count))
}

func (s *scheduler) skip(b *persistence.Batch, run messages.Run, reason string, now time.Time) messages.Run {
	run.State, run.Status, run.Summary, run.EndedAt = messages.RunSkipped, messages.Skipped, reason, now
	persistence.Runs.Put(b, run)
	s.Metrics.SlotsNotRun.WithLabelValues(string(run.State)).Inc()
	return run
}

// rewind lets jobs go on firing after the clock has gone back. Their claims keep any slot from firing twice.
func (s *scheduler) rewind(now time.Time) {
	for _, id := range slices.Sorted(maps.Keys(s.jobs)) {
		if job := s.jobs[id]; job.cursor.After(now) {
			job.cursor = now
			s.agenda.plan(job)
		}
	}
}
