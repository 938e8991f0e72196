package scheduler

import (
	"cmp"
	"slices"
	"time"

	"github.com/pippa-runtime/pippa/internal/rules/outcome"
	"github.com/pippa-runtime/pippa/internal/rules/schedule"
	"github.com/pippa-runtime/pippa/internal/rules/trigger"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

// A hook's delivery, a success that a job follows and a retry are each a
// trigger on disk. The first in a job's queue becomes a waiting run when the job
// has no other, and is removed in the commit that gives that run its final outcome.

// triggerQueues mirrors the stored triggers.
type triggerQueues struct {
	// queues has a job's retry first, and then the oldest trigger.
	queues map[messages.JobID][]messages.Trigger
	queued int
	// mayStart lists the jobs whose first trigger may have become able to start.
	mayStart []messages.JobID
	// followers counts the jobs that run after each job. Most have none, and their successes then need no scan.
	followers map[messages.JobID]int
	// withPingText has the jobs that have text kept from a start or log ping. The pings of the others need no lookup.
	withPingText map[messages.JobID]bool
}

func (s *scheduler) loadTriggers(b *persistence.Batch) {
	s.queues, s.followers = map[messages.JobID][]messages.Trigger{}, map[messages.JobID]int{}
	for stored := range persistence.Triggers.Scan(b, persistence.Range{}) {
		s.track(stored)
	}
	s.withPingText = map[messages.JobID]bool{}
	for kept := range persistence.PingTexts.Scan(b, persistence.Range{}) {
		s.withPingText[kept.Job] = true
	}
}

func (s *scheduler) track(next messages.Trigger) {
	queue := s.queues[next.Job]
	place := len(queue)
	if next.Retry > 0 {
		place = 0
	}
	s.queues[next.Job] = slices.Insert(queue, place, next)
	s.queued++
	if place == 0 {
		s.reconsider(next.Job)
	}
}

// untrack reports whether the trigger was in the job's queue. It is not once the job has been removed.
func (s *scheduler) untrack(job messages.JobID, id messages.TriggerID) bool {
	place := slices.IndexFunc(s.queues[job], func(queued messages.Trigger) bool { return queued.TriggerID == id })
	if place < 0 {
		return false
	}
	s.queues[job] = slices.Delete(s.queues[job], place, place+1)
	s.queued--
	if len(s.queues[job]) == 0 {
		delete(s.queues, job)
	}
	s.reconsider(job)
	return true
}

func (s *scheduler) reconsider(job messages.JobID) {
	if len(s.queues[job]) > 0 {
		s.mayStart = append(s.mayStart, job)
	}
}

func (s *scheduler) addTrigger(b *persistence.Batch, next messages.Trigger, input []byte) messages.TriggerID {
	next.TriggerID = persistence.NextID[messages.TriggerID](b, "trigger")
	persistence.Triggers.Insert(b, next)
	if len(input) > 0 {
		persistence.TriggerInputs.Insert(b, messages.TriggerInput{ID: next.TriggerID, Data: input})
	}
	s.track(next)
	return next.TriggerID
}

func (s *scheduler) dropTrigger(b *persistence.Batch, job messages.JobID, id messages.TriggerID) {
	if id != "" && s.untrack(job, id) {
		persistence.Triggers.Delete(b, job, id)
		persistence.TriggerInputs.Delete(b, id)
	}
}

// forgetTriggers drops all that was kept for a job that is gone for good.
func (s *scheduler) forgetTriggers(b *persistence.Batch, job messages.JobID) {
	for _, queued := range slices.Clone(s.queues[job]) {
		s.dropTrigger(b, job, queued.TriggerID)
	}
	persistence.WatchBaselines.Delete(b, job)
	s.takePingText(b, job)
}

// pendingRetry returns the try that the job is waiting to make.
func (s *scheduler) pendingRetry(job messages.JobID) (messages.Trigger, bool) {
	if queue := s.queues[job]; len(queue) > 0 && queue[0].Retry > 0 {
		return queue[0], true
	}
	return messages.Trigger{}, false
}

// hastenRetry keeps a job that was edited from waiting out a delay that it no longer has.
func (s *scheduler) hastenRetry(b *persistence.Batch, job messages.Job) {
	retry, pending := s.pendingRetry(job.ID)
	if due := trigger.Due(job, retry); pending && due.Before(retry.NotBefore) {
		retry.NotBefore = due
		s.queues[job.ID][0] = retry
		persistence.Triggers.Put(b, retry)
	}
}

// claimTriggers makes a waiting run of each first trigger that can start. Those of a job that is paused, or away from the file, stay queued.
func (s *scheduler) claimTriggers(b *persistence.Batch, now time.Time) {
	for _, id := range s.mayStart {
		if len(s.queues[id]) == 0 || s.live[id] != nil || s.jobs[id] == nil {
			continue
		}
		first, record := s.queues[id][0], persistence.Jobs.MustGet(b, id)
		switch wait := trigger.Wait(first, now); {
		case record.Job.Paused:
		case wait > 0:
			s.After(min(wait, longestSleep), func() {
				s.reconsider(id)
				s.advanceSoon()
			})
		default:
			run := newRun(b, id, cmp.Or(first.NotBefore, first.At))
			run.RunCause = first.RunCause
			s.enqueue(b, record, run, now)
		}
	}
	s.mayStart = nil
}

func inputOf(r persistence.Reader, run messages.Run) outcome.Input {
	if run.TriggerID == "" {
		return outcome.Input{}
	}
	return outcome.Input{From: run.Trigger, Text: string(persistence.TriggerInputs.GetOrZero(r, run.TriggerID).Data)}
}

// retryOrDrop queues the next try of a judged run and says so in it, or else drops the run's trigger. A job that is gone is the zero one.
func (s *scheduler) retryOrDrop(b *persistence.Batch, job messages.Job, run messages.Run, now time.Time) messages.Run {
	next, again := trigger.Retry(job, run, now)
	switch {
	case !again:
		s.dropTrigger(b, run.Job, run.TriggerID)
		return run
	case run.TriggerID == "":
		s.addTrigger(b, next, nil)
	case s.untrack(run.Job, run.TriggerID):
		persistence.Triggers.Put(b, next)
		s.track(next)
	default:
		// The job was removed and made anew during the run, and its input went with the old one.
		return run
	}
	run.Gate, run.RetryAt = messages.GateRetrying, next.NotBefore
	b.Then(s.Metrics.Triggers.WithLabelValues(string(messages.ByRetry)).Inc)
	return run
}

// triggerFollowers gives each job that runs after this one its trigger, in the commit that records the success.
func (s *scheduler) triggerFollowers(b *persistence.Batch, ended messages.Run, work outcome.Work, now time.Time) {
	if s.followers[ended.Job] == 0 {
		return
	}
	cause := messages.RunCause{Trigger: messages.ByAfter, Follows: ended.ID}
	for _, follower := range slices.Collect(persistence.Followers.Scan(b, persistence.Under(ended.Job))) {
		job := follower.Job
		notRun := func() messages.Run {
			run := newRun(b, job.ID, now)
			run.RunCause = cause
			return run
		}
		// A stored job that hides one of the file's can close a cycle that neither check saw.
		problem := cmp.Or(s.checkRoom(job.ID), schedule.CheckAfter(job, s.afterOf), outcome.CheckPassedOn(ended, work))
		switch {
		case job.Paused:
			s.skip(b, notRun(), "the job was paused when "+string(ended.ID)+" succeeded", now)
		case problem != nil:
			run := notRun()
			run.Definition, run.StartedAt = &job, now
			s.recordOutcome(b, run, outcome.Broken(messages.FailTrigger, problem.Error()), now)
		default:
			s.addTrigger(b, messages.Trigger{Job: job.ID, RunCause: cause, At: now}, []byte(outcome.PassedOn(work)))
			b.Then(s.Metrics.Triggers.WithLabelValues(string(messages.ByAfter)).Inc)
		}
	}
}

func (s *scheduler) checkRoom(job messages.JobID) error {
	if len(s.queues[job]) >= messages.MaxWaitingTriggers {
		return messages.TooMany.Errorf("the job already has its limit of %d runs waiting", messages.MaxWaitingTriggers)
	}
	return nil
}

func (s *scheduler) setAfter(job *entry, after messages.JobID) {
	if job.after != "" {
		s.followers[job.after]--
	}
	if after != "" {
		s.followers[after]++
	}
	job.after = after
}

func (s *scheduler) afterOf(id messages.JobID) (messages.JobID, bool) {
	if job := s.jobs[id]; job != nil {
		return job.after, true
	}
	return "", false
}
