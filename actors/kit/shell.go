package kit

import (
	"fmt"
	"runtime/debug"

	"github.com/asynkron/protoactor-go/actor"
	"github.com/prometheus/client_golang/prometheus"

	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

// shell is the Proto.Actor actor around one life of an [Actor].
type shell struct {
	self  *Self
	build func(*Self) Actor
	inner Actor
}

func (s *System) props(kind string, build func(*Self) Actor) *actor.Props {
	// From a zero, Prometheus can see the first restart.
	s.Metrics.ActorRestarts.WithLabelValues(kind)
	lives := 0
	return actor.PropsFromProducer(func() actor.Actor {
		lives++
		self := &Self{System: s, kind: kind, pending: map[uint64]messages.Cancel{}, reborn: lives > 1}
		return &shell{self: self, build: build}
	},
		actor.WithDispatcher(s.Dispatcher),
		actor.WithMailbox(actor.Unbounded(mailboxGauge{s.Metrics.MailboxDepth.WithLabelValues(kind)})),
	)
}

func (h *shell) Receive(context actor.Context) {
	self := h.self
	self.context = context
	switch message := context.Message().(type) {
	case *actor.Started:
		self.pid = context.Self()
		h.step(nil, h.start)
	case *actor.Restarting, *actor.Stopping:
		h.end()
	case *actor.Stopped:
		if context.Parent() == nil {
			close(self.stopped)
		}
	case *actor.Terminated:
	case continuation:
		if message.life == self {
			h.step(nil, message.run)
		}
	case fromChild:
		if message.child.parent == self && message.child.alive() {
			h.step(message.message, func() { h.inner.Receive(message.message) })
		} else {
			refuse(message.message)
		}
	case messages.Handover:
		h.step(nil, func() { h.receiveHandover(message) })
	default:
		h.step(message, func() { h.inner.Receive(message) })
	}
}

func (h *shell) start() {
	h.inner = h.build(h.self)
	h.inner.Start()
	h.takePending()
	if h.self.reborn {
		// The last life may have died between a commit and posting its hand-overs.
		h.self.redeliver()
	}
}

func (h *shell) end() {
	if h.self.over {
		return
	}
	h.self.end()
	if stopper, ok := h.inner.(Stopper); ok {
		stopper.Stop()
	}
}

// step runs one step of the actor. A failing store halts the node, and any
// other panic goes on to the supervisor.
func (h *shell) step(message any, run func()) {
	self := h.self
	if self.over || self.halted.Load() {
		refuse(message)
		return
	}
	defer func() {
		raised := recover()
		if raised == nil {
			return
		}
		refuse(message)
		if err := storeFailure(raised); err != nil {
			self.halt(err)
			return
		}
		self.Log.Error("an actor panicked", "actor", self.kind, "panic", fmt.Sprint(raised), "stack", string(debug.Stack()))
		// Its calls stop now, and not when the supervisor gets round to it.
		h.end()
		panic(raised)
	}()
	run()
}

func storeFailure(raised any) error {
	switch failure := raised.(type) {
	case commitFailed:
		return failure.error
	case persistence.Failure:
		return failure
	default:
		return nil
	}
}

// mailboxGauge counts the ordinary messages that wait for actors of one kind.
type mailboxGauge struct{ depth prometheus.Gauge }

func (g mailboxGauge) MessagePosted(message any)   { g.add(message, 1) }
func (g mailboxGauge) MessageReceived(message any) { g.add(message, -1) }
func (mailboxGauge) MailboxStarted()               {}
func (mailboxGauge) MailboxEmpty()                 {}

func (g mailboxGauge) add(message any, change float64) {
	if isMail(message) {
		g.depth.Add(change)
	}
}

func isMail(message any) bool {
	switch message.(type) {
	case actor.SystemMessage, actor.MailboxMessage:
		return false
	default:
		return true
	}
}
