package kit

import (
	"fmt"
	"runtime/debug"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

// shell is the Proto.Actor actor around one life of an [Actor].
type shell struct {
	self  *Self
	build func(*Self) Actor
	inner Actor
	// received holds the requests that this life kept or passed on. The next life will not know of them.
	received openRequests
}

// spawn starts an actor under a parent, or under Proto.Actor's root.
func (s *System) spawn(parent actor.SpawnerContext, kind string, build func(*Self) Actor) *mailbox {
	// Prometheus sees the first restart only if the counter was there at zero.
	s.Metrics.ActorRestarts.WithLabelValues(kind)
	box, lives := &mailbox{system: s, depth: s.Metrics.MailboxDepth.WithLabelValues(kind)}, 0
	box.setBusy(true)
	parent.Spawn(actor.PropsFromProducer(func() actor.Actor {
		lives++
		self := &Self{System: s, kind: kind, writer: kind, mailbox: box, calls: cancels{}, timers: cancels{}, reborn: lives > 1}
		return &shell{self: self, build: build}
	},
		actor.WithOnInit(func(context actor.Context) { box.pid = context.Self() }),
		actor.WithDispatcher(s.Dispatcher),
	))
	return box
}

func (h *shell) Receive(context actor.Context) {
	self := h.self
	self.context = context
	switch message := context.Message().(type) {
	case *actor.Started:
		h.step(nil, h.start)
	case *actor.Restarting, *actor.Stopping:
		h.end()
	case *actor.Stopped:
		self.mailbox.close()
		if context.Parent() == nil {
			close(self.stopped)
		}
	case *actor.Terminated:
	default:
		h.receiveMail(message)
	}
}

func (h *shell) receiveMail(message any) {
	self := h.self
	defer self.mailbox.handled()
	switch message := message.(type) {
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
	if taker, ok := h.inner.(Taker); ok && taker.Inbox() == messages.Master.Inbox() {
		h.self.writer = persistence.MasterChiefWriter
	}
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
	// This comes last, so that the actor's Stop can give a better answer.
	defer h.received.refuse()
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
		// The actor has not drained until its next life has picked up its work.
		self.mailbox.setBusy(true)
		if err := storeFailure(raised); err != nil {
			self.halt(err)
			h.end()
			return
		}
		self.Log.Error("an actor panicked", "actor", self.kind, "panic", fmt.Sprint(raised), "stack", string(debug.Stack()))
		// Its calls stop now, and not when the supervisor restarts it.
		h.end()
		panic(raised)
	}()
	h.received.add(message)
	run()
	self.mailbox.setBusy(h.busy())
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
