package kit

import (
	"fmt"
	"time"

	"github.com/asynkron/protoactor-go/actor"
)

const (
	firstRestartDelay = 50 * time.Millisecond
	maxRestartDelay   = 30 * time.Second
	// After this long without a panic, the delay starts again from the first.
	resetDelayAfter = 2 * maxRestartDelay
)

// Child is an actor that another supervises.
type Child struct {
	parent    *Self
	mailbox   *mailbox
	kind      string
	onPanic   func(reason string)
	delay     time.Duration
	lastPanic time.Time
}

// Spawn starts a child. If it panics and onPanic is nil, it is rebuilt after a
// delay that grows while it keeps panicking, and keeps its mailbox. Otherwise
// it is stopped, and onPanic runs as a message of this actor. The kind is a
// metric's label, so it holds no id.
func (s *Self) Spawn(kind string, build func(*Self) Actor, onPanic func(reason string)) *Child {
	child := &Child{parent: s, kind: kind, onPanic: onPanic}
	child.mailbox = s.spawn(s.context, kind, func(self *Self) Actor {
		self.asChild = child
		return build(self)
	})
	if s.children == nil {
		s.children = map[string]*Child{}
	}
	s.children[child.mailbox.pid.Id] = child
	return child
}

// Send posts a message to the child.
func (c *Child) Send(message any) { c.mailbox.post(message) }

// fromChild is a message on its way from a child to its parent.
type fromChild struct {
	child   *Child
	message any
}

// SendParent posts a message to the Receive of the actor that spawned this one.
// It is dropped if the parent has stopped this child or restarted by then, so a
// parent hears only from its current children.
func (s *Self) SendParent(message any) {
	s.asChild.parent.mailbox.post(fromChild{s.asChild, message})
}

// Stop ends the child, from its parent. What the child passed to [Self.Later] before may still arrive.
func (c *Child) Stop() {
	if c.alive() {
		delete(c.parent.children, c.mailbox.pid.Id)
		c.parent.context.Stop(c.mailbox.pid)
	}
}

func (c *Child) alive() bool { return c.parent.children[c.mailbox.pid.Id] == c }

// HandleFailure makes the shell its children's [actor.SupervisorStrategy].
// Proto.Actor's own strategies read the real clock.
func (h *shell) HandleFailure(
	_ *actor.ActorSystem, supervisor actor.Supervisor, pid *actor.PID, _ *actor.RestartStatistics, reason, _ any,
) {
	self := h.self
	// A restart sent to a child that is being stopped would bring it back.
	child, supervised := self.children[pid.Id]
	if !supervised {
		return
	}
	self.Metrics.ActorRestarts.WithLabelValues(child.kind).Inc()
	self.Later(func() {
		switch {
		case !child.alive():
		case child.onPanic != nil:
			child.Stop()
			self.redeliver()
			child.onPanic(fmt.Sprint(reason))
		default:
			self.After(child.nextDelay(self.Now()), func() {
				if child.alive() {
					supervisor.RestartChildren(pid)
				}
			})
		}
	})
}

func (c *Child) nextDelay(now time.Time) time.Duration {
	if now.Sub(c.lastPanic).Abs() > resetDelayAfter {
		c.delay = 0
	}
	c.lastPanic = now
	c.delay = min(max(2*c.delay, firstRestartDelay), maxRestartDelay)
	return c.delay
}
