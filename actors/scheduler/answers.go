package scheduler

import (
	"time"

	"github.com/pippa-runtime/pippa/internal/rules/answer"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

// takeAnswer runs a job whose answer is not to wait for a slot.
func (s *scheduler) takeAnswer(b *persistence.Batch, answered messages.JobAnswered) {
	record := persistence.Jobs.GetOrZero(b, answered.Job)
	if answer.Fate(record, answered.Now, s.Settings().Zone) != messages.AnswerStartsRun || record.AnswersRead >= answered.Seq {
		return
	}
	// A run that still waits reads its answers when it starts.
	switch live := s.live[answered.Job]; {
	case live == nil:
		s.runForAnswer(b, record, s.Now())
	case live.State == messages.RunRunning && live.AnswersThrough < answered.Seq:
		record.AnswerWaits = true
		persistence.Jobs.Put(b, record)
	}
}

// runWaitingAnswer follows a run with another if an answer came too late for it.
func (s *scheduler) runWaitingAnswer(b *persistence.Batch, record messages.JobRecord, now time.Time) {
	if !record.AnswerWaits {
		return
	}
	record.AnswerWaits = false
	persistence.Jobs.Put(b, record)
	if answer.Fate(record, true, s.Settings().Zone) == messages.AnswerStartsRun {
		s.runForAnswer(b, record, now)
	}
}

func (s *scheduler) runForAnswer(b *persistence.Batch, record messages.JobRecord, now time.Time) {
	run := newRun(b, record.Job.ID, now)
	run.Manual, run.ByAnswer = true, true
	s.enqueue(b, record, run, now)
}
