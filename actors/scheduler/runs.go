package scheduler

import (
	"slices"
	"time"

	"github.com/pippa-runtime/pippa/actors/kit"
	"github.com/pippa-runtime/pippa/internal/rules/outcome"
	"github.com/pippa-runtime/pippa/internal/rules/schedule"
	"github.com/pippa-runtime/pippa/internal/rules/trigger"
	"github.com/pippa-runtime/pippa/internal/view"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

// liveRun is a run that has no outcome yet.
type liveRun struct {
	messages.Run
	// child is nil while the run waits, and again once its work is over.
	child *kit.Child
	// orphaned marks a run whose work was lost when the node died or the scheduler panicked.
	orphaned bool
	work     outcome.Work
}

func (s *scheduler) runNow(b *persistence.Batch, id messages.JobID) (messages.Run, error) {
	now := s.Now()
	s.recordEnded(b, now)
	record, found := persistence.Jobs.Get(b, id)
	switch live := s.live[id]; {
	case !found:
		return messages.Run{}, view.NoSuchJob(id)
	case record.Job.Expect:
		return messages.Run{}, messages.Conflict.Errorf("the job %q runs elsewhere, and only expects pings; `pippa job show %[1]s` gives its address", id)
	case s.Draining():
		return messages.Run{}, messages.Unavailable.Errorf("the node is stopping; run the job once it is back")
	case live != nil:
		return messages.Run{}, messages.Conflict.Errorf(
			"%s of this job is still %s; wait for it, or end it with `pippa job cancel %[1]s`", live.ID, live.State)
	}
	run := newRun(b, id, now)
	run.Manual = true
	// A try that is still to come is made now, and not once more.
	if retry, pending := s.pendingRetry(id); pending {
		run.RunCause = retry.RunCause
	}
	s.enqueue(b, record, run, now)
	s.startWaiting(b, now)
	return persistence.Runs.MustGet(b, run.ID), nil
}

func (s *scheduler) cancel(b *persistence.Batch, id messages.RunID) (messages.Run, error) {
	run, found := persistence.Runs.Get(b, id)
	if !found {
		return run, view.NoSuchRun(id)
	}
	switch live := s.live[run.Job]; {
	case !run.State.Live():
		if retry, pending := s.pendingRetry(run.Job); pending && retry.RetryOf == id && (live == nil || live.TriggerID != retry.TriggerID) {
			s.dropTrigger(b, run.Job, retry.TriggerID)
		}
	case live.State == messages.RunWaiting:
		live.Failure = messages.FailCancelled
		s.dropTrigger(b, live.Job, live.TriggerID)
		run = s.withdraw(b, live, outcome.Cancelled().Cause)
	case live.child != nil:
		live.child.Send(stopWork{outcome.Cancelled()})
	}
	return run, nil
}

// enqueue makes a run wait for a free place. A plain reminder takes no time, so it never waits behind other jobs.
func (s *scheduler) enqueue(b *persistence.Batch, record messages.JobRecord, run messages.Run, now time.Time) {
	if outcome.IsInstant(record.Job) && run.TriggerID == "" {
		run.Definition, run.StartedAt = &record.Job, now
		s.recordOutcome(b, run, outcome.Work{Answer: record.Job.Remind}, now)
		return
	}
	persistence.Runs.Insert(b, run)
	s.addWaiting(run)
}

func (s *scheduler) addWaiting(run messages.Run) {
	live := &liveRun{Run: run}
	s.live[run.Job] = live
	s.waiting = append(s.waiting, live)
}

// withdraw ends a run that has not started.
func (s *scheduler) withdraw(b *persistence.Batch, live *liveRun, reason string) messages.Run {
	s.waiting = slices.DeleteFunc(s.waiting, func(other *liveRun) bool { return other == live })
	s.release(live)
	return s.skip(b, live.Run, reason, s.Now())
}

// release lets the job run again, and puts it back on the agenda if claim took it off to wait for this run.
func (s *scheduler) release(live *liveRun) {
	delete(s.live, live.Job)
	s.reconsider(live.Job)
	if job := s.jobs[live.Job]; job != nil && job.place == unlisted {
		s.agenda.plan(job)
	}
}

func (s *scheduler) startWaiting(b *persistence.Batch, now time.Time) {
	settings := s.Settings()
	for len(s.waiting) > 0 && s.running < max(settings.MaxConcurrentRuns, 1) {
		live := s.waiting[0]
		s.waiting, s.running = s.waiting[1:], s.running+1
		record := persistence.Jobs.MustGet(b, live.Job)
		live.State, live.StartedAt, live.Definition = messages.RunRunning, now, &record.Job
		live.Queue = outcome.CarriedSnapshot(record)
		var context outcome.Context
		if record.Job.Action() != messages.DoRemind {
			context = view.RunContext(b, record, settings)
			live.AnswersThrough = context.AnswersThrough()
		}
		context.Input = inputOf(b, live.Run)
		persistence.Runs.Put(b, live.Run)
		b.Then(func() { s.spawn(live, runner{context: context}) })
	}
}

// resumeRuns takes over the runs that were live before a restart. Work that had started is never started again.
func (s *scheduler) resumeRuns(b *persistence.Batch) {
	lostTo := messages.FailNodeDeath
	if s.Reborn() {
		lostTo = messages.FailPanic
	}
	for _, run := range slices.Collect(persistence.LiveRuns.Scan(b, persistence.Range{})) {
		if run.State == messages.RunWaiting {
			s.resumeWaiting(b, run)
			continue
		}
		// A panic of the scheduler does not stop a turn, which belongs to another actor.
		live := &liveRun{Run: run, orphaned: !s.Reborn() || run.Definition.Action() != messages.DoPrompt}
		s.live[run.Job] = live
		s.running++
		b.Then(func() { s.spawn(live, runner{lostTo: lostTo}) })
	}
}

func (s *scheduler) resumeWaiting(b *persistence.Batch, run messages.Run) {
	record, found := persistence.Jobs.Get(b, run.Job)
	slots, err := schedule.Of(record.Job, s.Settings().Zone)
	switch {
	case !found:
		s.skip(b, run, removedWhileWaiting, s.startedAt)
	case record.Job.Paused && !run.Manual:
		s.skip(b, run, pausedWhileWaiting, s.startedAt)
	case err == nil && run.HasSlot() && slots.TooLate(run.ScheduledAt, s.startedAt, max(record.Job.LateLimit().Std(), minLateLimit)):
		s.miss(b, run, schedule.Span{Count: 1, First: run.ScheduledAt}, s.startedAt)
	default:
		s.addWaiting(run)
	}
}

const removedWhileWaiting = "the job was removed before its turn came"

// spawn starts a run's child. If it panics, a second child finds out how the work ended, and does not start it again.
func (s *scheduler) spawn(live *liveRun, child runner) {
	child.run = live.Run
	live.child = s.Spawn("run", func(self *kit.Self) kit.Actor {
		child.Self = self
		return &child
	}, func(string) {
		if child.lostTo == "" {
			s.spawn(live, runner{lostTo: messages.FailPanic})
		} else {
			s.finish(workEnded{job: live.Job, work: outcome.Lost(messages.FailPanic)})
		}
	})
}

// saveFirstSnapshot stores what the queue held, before the work can add to it.
func (s *scheduler) saveFirstSnapshot(b *persistence.Batch, read firstSnapshot) {
	live := s.live[read.job]
	live.Queue = &messages.QueueCheck{Before: read.snapshot}
	persistence.Runs.Put(b, live.Run)
	advanceBaseline := func(record messages.JobRecord) messages.JobRecord {
		record.Baseline = outcome.BaselineAhead(record.Baseline, live.Definition.Queue, read.snapshot)
		return record
	}
	if record, found := persistence.Jobs.Get(b, live.Job); found {
		persistence.Jobs.Put(b, advanceBaseline(record))
	} else {
		updateRemoved(b, live.Job, advanceBaseline)
	}
	b.Then(func() { live.child.Send(snapshotSaved{}) })
}

// finish leaves the outcome for the next commit, which may record many.
func (s *scheduler) finish(end workEnded) {
	live := s.live[end.job]
	live.child.Stop()
	live.child, live.work = nil, end.work
	if live.Queue != nil {
		check := *live.Queue
		check.After = end.after
		live.Queue = &check
	}
	s.ended = append(s.ended, live)
	s.advanceSoon()
}

func (s *scheduler) recordEnded(b *persistence.Batch, now time.Time) {
	for _, live := range s.ended {
		s.running--
		s.release(live)
		s.recordOutcome(b, live.Run, live.work, now)
	}
	s.ended = nil
}

// recordOutcome writes a run's outcome together with everything that follows from it.
func (s *scheduler) recordOutcome(b *persistence.Batch, run messages.Run, work outcome.Work, now time.Time) {
	s.recordOutcomeIn(b, persistence.Jobs.GetOrZero(b, run.Job), run, work, now)
}

// recordOutcomeIn is for a caller that has the job's record. That of a job which is gone is the zero one.
func (s *scheduler) recordOutcomeIn(b *persistence.Batch, record messages.JobRecord, run messages.Run, work outcome.Work, now time.Time) {
	run = outcome.Judge(run, work)
	run.State, run.EndedAt = messages.RunReporting, now
	run.Gate = s.Rules.Gate(*run.Definition, run.Status)

	found := record.Job.ID != ""
	run = s.retryOrDrop(b, record.Job, run, now)
	if trigger.DealtWith(run, work) {
		consumeChange(b, run.Job)
	}
	routing := outcome.Route(run, work, record.Failing || !found, s.Settings().DayOf(now))
	run.Notified = routing.Notified
	before := record
	if found {
		record = outcome.Remember(record, run)
		run.ListedUnknowns = listUnknowns(b, record, before.Unknowns, run.ID)
	}
	if run.Trigger == messages.ByPing {
		// It has no earlier state to look up.
		persistence.Runs.Insert(b, run)
	} else {
		persistence.Runs.Put(b, run)
	}
	b.Hand(routing.Result.Handover())
	if routing.Notice != nil {
		b.Hand(routing.Notice.Handover())
	}
	if found {
		persistence.Jobs.Replace(b, before, record)
		s.setUnknown(s.jobs[run.Job], record.Unknowns >= outcome.WorryingUnknowns)
		s.runWaitingAnswer(b, record, now)
	} else {
		updateRemoved(b, run.Job, func(record messages.JobRecord) messages.JobRecord { return outcome.Remember(record, run) })
	}
	if found && run.Status == messages.Success {
		s.triggerFollowers(b, run, work, now)
	}
	b.Then(func() {
		s.Metrics.Outcomes.WithLabelValues(string(run.Status)).Inc()
		s.Metrics.GateDecisions.WithLabelValues(string(run.Gate)).Inc()
	})
}
