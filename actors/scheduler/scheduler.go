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
	// longestSleep bounds the time between looks at the wall clock: timers stop while a laptop sleeps.
	longestSleep = 30 * time.Second
	// claimsPerCommit keeps a crowd of due jobs to few commits, with requests served between them.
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
	// ended holds runs whose work is over, for the next commit to settle together.
	ended []*liveRun

	born     time.Time
	lastLook time.Time
	wake     messages.Cancel
	hurried  bool
	unknown  int
}

// New builds the actor.
func New(self *kit.Self) kit.Actor {
	return &scheduler{Self: self, jobs: map[messages.JobID]*entry{}, live: map[messages.JobID]*liveRun{}, wake: func() {}}
}

func (s *scheduler) Start() {
	s.born = s.Now()
	s.lastLook = s.born
	b := s.Batch()
	s.reconcile(b)
	s.resumeRuns(b)
	s.advance(b)
}

func (s *scheduler) Receive(message any) {
	b := s.Batch()
	switch request := message.(type) {
	case messages.SettingsChanged:
		s.reconcile(b)
	case *messages.CreateJob:
		answer(b, &request.Reply)(s.create(b, request.Job))
	case *messages.EditJob:
		answer(b, &request.Reply)(s.edit(b, request.ID, request.Patch))
	case *messages.RemoveJob:
		answer(b, &request.Reply)(s.remove(b, request.ID))
	case *messages.RunJob:
		answer(b, &request.Reply)(s.runNow(b, request.ID))
	case *messages.CancelRun:
		answer(b, &request.Reply)(s.cancel(b, request.ID))
	}
	s.advance(b)
}

// answer returns a function that replies once the batch is on disk.
func answer[T any](b *persistence.Batch, reply *messages.Reply[T]) func(T, error) {
	return func(value T, err error) { b.Then(func() { reply.Respond(value, err) }) }
}

// advance adds all that is ready to the batch, and commits it: outcomes, then
// claims, then starts. So a busy scheduler pays one sync for many runs.
func (s *scheduler) advance(b *persistence.Batch) {
	now := s.look()
	s.settleEnded(b, now)
	if !s.Draining() {
		for range claimsPerCommit {
			due, ok := s.agenda.dueBy(now)
			if !ok {
				break
			}
			s.claim(b, due, now)
		}
		s.startWaiting(b, now)
	}
	s.Commit(b)
	s.measure(now)
	s.sleep()
}

// look reads the wall clock, and notices when it has gone back.
func (s *scheduler) look() time.Time {
	now := s.Now()
	if now.Before(s.lastLook) {
		s.rewind(now)
	}
	s.lastLook = now
	return now
}

func (s *scheduler) sleep() {
	s.wake()
	pause := longestSleep
	if len(s.agenda) > 0 && !s.Draining() {
		pause = min(pause, s.agenda[0].next.Sub(s.Now()))
	}
	if pause <= 0 {
		s.hurry()
		return
	}
	s.wake = s.After(pause, func() { s.advance(s.Batch()) })
}

// hurry advances after the mail that has already come.
func (s *scheduler) hurry() {
	if s.hurried {
		return
	}
	s.hurried = true
	s.Later(func() {
		s.hurried = false
		s.advance(s.Batch())
	})
}

func (s *scheduler) measure(now time.Time) {
	s.Metrics.SchedulerTick.Set(float64(now.UnixMilli()) / 1000)
	s.Metrics.JobsDefined.Set(float64(len(s.jobs)))
	s.Metrics.JobsUnknown.Set(float64(s.unknown))
	s.Metrics.LiveRuns.WithLabelValues(string(messages.RunWaiting)).Set(float64(len(s.waiting)))
	s.Metrics.LiveRuns.WithLabelValues(string(messages.RunRunning)).Set(float64(s.running))
}
