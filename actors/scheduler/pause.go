package scheduler

import (
	"fmt"
	"time"

	"github.com/pippa-runtime/pippa/internal/rules/schedule"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

const pausedWhileWaiting = "the job was paused before its turn came"

// followPause is called as a stored job gets a new definition. A pause withdraws its waiting run.
// The slots that then pass become one entry of its history, when it is resumed or they stop being its slots.
func (s *scheduler) followPause(b *persistence.Batch, was messages.JobRecord, job messages.Job, moved bool) {
	if live := s.live[job.ID]; job.Paused && !was.Job.Paused && live != nil && live.State == messages.RunWaiting {
		s.withdraw(b, live, pausedWhileWaiting)
	}
	if !moved {
		return
	}
	now := s.Now()
	if passed := schedule.PassedWhilePaused(was, s.Settings().Zone, now); passed.Count > 0 {
		s.recordPaused(b, was, passed, now)
	}
}

func (s *scheduler) recordPaused(b *persistence.Batch, was messages.JobRecord, passed schedule.Span, now time.Time) {
	job := was.Job.ID
	// A span is found only for a schedule that can be read.
	slots, _ := schedule.Of(was.Job, s.Settings().Zone)
	passed.Count = unclaimed(b, job, &slots, was.Anchor, passed)
	if persistence.Claimed(b, job, passed.Last, passed.Last) > 0 {
		return
	}
	run := newRun(b, job, passed.Last)
	run.WhilePaused, run.MissedFrom = passed.Count, passed.First.UTC()
	reason := "1 slot passed while the job was paused"
	if passed.Count > 1 {
		reason = fmt.Sprintf("%d slots passed while the job was paused", passed.Count)
	}
	s.skip(b, run, reason, now)
}
