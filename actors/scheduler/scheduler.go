// Package scheduler holds the actor that owns jobs and claims their slots, and
// the child that carries out each run.
package scheduler

import (
	"time"

	"github.com/pippa-runtime/pippa/actors/kit"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

const (
	// longestSleep bounds the time between readings of the wall clock, because timers stop while a laptop sleeps.
	longestSleep = 30 * time.Second
	// tidyEvery is how often an idle scheduler looks for records to drop.
	tidyEvery = 30 * time.Minute
	// claimsPerCommit bounds one batch, so that requests are still served while many jobs are due.
	claimsPerCommit = 250
)

type scheduler struct {
	*kit.Self
	jobs   map[messages.JobID]*entry
	agenda agenda

	// live holds each job's run that has no outcome yet. It may outlast the job.
	live    map[messages.JobID]*liveRun
	waiting []*liveRun
	running int
	// ended holds runs whose work is over, and whose outcomes the next commit records.
	ended []*liveRun
	triggerQueues

	// wakeAt is when the timer should fire, and awakeSince when the node last came back from being down or asleep.
	wakeAt, awakeSince time.Time

	startedAt     time.Time
	tidiedAt      time.Time
	lastReading   time.Time
	cancelTimer   messages.Cancel
	advanceQueued bool
	// unknownJobs counts the jobs whose outcomes keep being unknown.
	unknownJobs int
}

// AwaitJobs is answered once the file's jobs are in the store, as they are before any message is handled.
type AwaitJobs struct{ messages.Reply[struct{}] }

// New builds the actor.
func New(self *kit.Self) kit.Actor {
	return &scheduler{Self: self, jobs: map[messages.JobID]*entry{}, live: map[messages.JobID]*liveRun{}, cancelTimer: func() {}}
}

func (s *scheduler) Start() {
	s.startedAt = s.Now()
	s.lastReading = s.startedAt
	b := s.Batch()
	s.loadTriggers(b)
	s.reconcile(b)
	s.resumeRuns(b)
	s.planStartJobs(b)
	s.advance(b)
}

func (s *scheduler) Receive(message any) {
	b := s.Batch()
	switch message := message.(type) {
	case *AwaitJobs:
		message.Answer(struct{}{})
		return
	case workEnded:
		s.finish(message)
		return
	case firstSnapshot:
		s.saveFirstSnapshot(b, message)
	case watchPrinted:
		s.compareWatch(b, message)
	case *messages.DeliverHook:
		replyAfterCommit(b, &message.Reply)(s.deliver(b, message))
		// The sender waits only for its delivery to be stored, and not for its run to be started too.
		s.Commit(b)
		s.advanceSoon()
		return
	case *messages.SendPing:
		replyAfterCommit(b, &message.Reply)(s.ping(b, message))
	case *messages.RotateToken:
		replyAfterCommit(b, &message.Reply)(s.rotate(b, message.ID))
	case messages.SettingsChanged:
		s.reconcile(b)
	case *messages.CreateJob:
		replyAfterCommit(b, &message.Reply)(s.create(b, message.Job, message.Request))
	case *messages.EditJob:
		replyAfterCommit(b, &message.Reply)(s.edit(b, message.ID, message.Patch))
	case *messages.RemoveJob:
		replyAfterCommit(b, &message.Reply)(s.remove(b, message.ID))
	case *messages.RunJob:
		replyAfterCommit(b, &message.Reply)(s.runNow(b, message.ID))
	case *messages.CancelRun:
		replyAfterCommit(b, &message.Reply)(s.cancel(b, message.ID))
	}
	s.advance(b)
}

func (*scheduler) Inbox() messages.Inbox { return messages.Inbox{To: messages.Scheduler} }

func (s *scheduler) Take(b *persistence.Batch, handover messages.Handover) {
	s.takeAnswer(b, *handover.JobAnswered)
	b.Then(s.advanceSoon)
}

// replyAfterCommit returns a function that replies once the batch is on disk.
func replyAfterCommit[T any](b *persistence.Batch, reply *messages.Reply[T]) func(T, error) {
	return func(value T, err error) { b.Then(func() { reply.Respond(value, err) }) }
}

// advance adds all that is ready to the batch, and commits it: outcomes, then
// claims, then starts. So a busy scheduler pays one sync for many runs.
func (s *scheduler) advance(b *persistence.Batch) {
	now := s.readClock()
	s.recordEnded(b, now)
	if !s.Draining() {
		for range claimsPerCommit {
			due, ok := s.agenda.dueBy(now)
			if !ok {
				break
			}
			s.claim(b, due, now)
		}
		s.claimTriggers(b, now)
		s.startWaiting(b, now)
	}
	s.Commit(b)
	s.updateMetrics(now)
	s.setTimer()
}

// readClock reads the wall clock, and notices when it has gone back, or has run on without the node.
func (s *scheduler) readClock() time.Time {
	now := s.Now()
	if now.Before(s.lastReading) {
		s.rewind(now)
	}
	if now.Sub(s.wakeAt) > maxTimerLag || now.Before(s.awakeSince) {
		s.awakeSince = now
	}
	s.lastReading = now
	return now
}

func (s *scheduler) setTimer() {
	s.cancelTimer()
	pause := longestSleep
	if len(s.agenda) > 0 && !s.Draining() {
		pause = min(pause, s.agenda[0].next.Sub(s.Now()))
	}
	s.wakeAt = s.Now().Add(max(pause, 0))
	if pause <= 0 {
		s.advanceSoon()
		return
	}
	s.cancelTimer = s.After(pause, func() {
		b := s.Batch()
		s.tidy(b)
		s.advance(b)
	})
}

// tidy drops records that nothing needs. Having found none, it does not look again for a while.
func (s *scheduler) tidy(b *persistence.Batch) {
	now := s.Now()
	if now.Sub(s.tidiedAt).Abs() < tidyEvery {
		return
	}
	persistence.DropUnusedSnapshots(b)
	forgetOldDeliveries(b, now)
	if len(b.Changes()) == 0 {
		s.tidiedAt = now
	}
}

// advanceSoon advances once the messages already in the mailbox have been handled.
func (s *scheduler) advanceSoon() {
	if s.advanceQueued {
		return
	}
	s.advanceQueued = true
	s.Later(func() {
		s.advanceQueued = false
		s.advance(s.Batch())
	})
}

func (s *scheduler) updateMetrics(now time.Time) {
	s.Metrics.SchedulerTick.Set(float64(now.UnixMilli()) / 1000)
	s.Metrics.JobsDefined.Set(float64(len(s.jobs)))
	s.Metrics.TriggersWaiting.Set(float64(s.queued))
	s.Metrics.JobsUnknown.Set(float64(s.unknownJobs))
	s.Metrics.LiveRuns.WithLabelValues(string(messages.RunWaiting)).Set(float64(len(s.waiting)))
	s.Metrics.LiveRuns.WithLabelValues(string(messages.RunRunning)).Set(float64(s.running))
}
