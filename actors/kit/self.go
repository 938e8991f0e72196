package kit

import (
	"maps"
	"slices"
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

// Actor is one life of an actor. After a panic a new one is built, and picks
// up from the store in Start.
type Actor interface {
	Start()
	Receive(message any)
}

// Stopper is an [Actor] with something to let go of when its life ends, by a
// stop or a panic. It must not write to the store.
type Stopper interface {
	Stop()
}

// Self is an actor's handle on its own life. Its timers, calls and children
// end with it, and none of their results reach the next life.
type Self struct {
	*System
	kind    string
	context actor.Context
	mailbox *mailbox
	// writer is the name that tables know this actor by.
	writer        string
	asChild       *Child
	children      map[string]*Child
	calls, timers cancels
	serial        uint64
	reborn        bool
	over          bool
}

// Reborn reports whether the actor was restarted after a panic, and not started with the node.
func (s *Self) Reborn() bool { return s.reborn }

// Now is the wall clock.
func (s *Self) Now() time.Time { return s.Clock.Now() }

// Batch starts a set of writes for [Self.Commit].
func (s *Self) Batch() *persistence.Batch { return s.Store.BatchBy(s.writer) }

// Commit syncs the batch, runs what was passed to its Then, and posts its
// hand-overs. If the commit fails it does not return: the node halts.
func (s *Self) Commit(b *persistence.Batch) {
	if err := b.Commit(); err != nil {
		panic(commitFailed{err})
	}
	for _, change := range b.Changes() {
		if handover, ok := change.Record.(messages.Handover); ok && !change.Deleted {
			s.Send(handover.To, handover)
		}
	}
}

type commitFailed struct{ error }

// continuation is work that comes back to the life that asked for it.
type continuation struct {
	life *Self
	run  func()
}

// Later runs step as a message of this actor, after those already in its
// mailbox. It may be called from anywhere.
func (s *Self) Later(step func()) { s.mailbox.post(continuation{s, step}) }

// Mailed wraps handle so that it may be called from anywhere, and runs as a message of this actor.
func Mailed[T any](s *Self, handle func(T)) func(T) {
	return func(value T) { s.Later(func() { handle(value) }) }
}

// Call starts a slow call and hands its result to done as a message of this
// actor. Once it is cancelled, from this actor, done does not run.
func Call[Request, Result any](
	s *Self, call messages.Call[Request, Result], request Request, done func(Result),
) messages.Cancel {
	return begin(s, s.calls, call, request, done)
}

// cancels holds the calls or the timers that are under way, by serial number.
type cancels map[uint64]messages.Cancel

func begin[Request, Result any](
	s *Self, pending cancels, call messages.Call[Request, Result], request Request, done func(Result),
) messages.Cancel {
	s.serial++
	id := s.serial
	pending[id] = call(request, Mailed(s, func(result Result) {
		if _, wanted := pending[id]; wanted {
			delete(pending, id)
			done(result)
		}
	}))
	return func() {
		if cancel, wanted := pending[id]; wanted {
			delete(pending, id)
			cancel()
		}
	}
}

// After runs step as a message of this actor once d has passed.
func (s *Self) After(d time.Duration, step func()) messages.Cancel {
	timer := func(d time.Duration, done func(struct{})) messages.Cancel {
		return s.Clock.After(d, func() { done(struct{}{}) })
	}
	return begin(s, s.timers, timer, d, func(struct{}) { step() })
}

// Ask sends a request to a long-lived actor and hands its answer to done as a
// message of this actor. If the other panics, the answer is Unavailable.
func Ask[T any](s *Self, to messages.Address, request messages.Request[T], done func(T, error)) {
	request.OnReply(func(value T, err error) { s.Later(func() { done(value, err) }) })
	s.Send(to, request)
}

func (s *Self) end() {
	s.over = true
	for _, pending := range []cancels{s.calls, s.timers} {
		for _, id := range slices.Sorted(maps.Keys(pending)) {
			pending[id]()
		}
		clear(pending)
	}
}
