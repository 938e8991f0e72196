package kit

import (
	"slices"
	"sync"

	"github.com/asynkron/protoactor-go/actor"
	"github.com/prometheus/client_golang/prometheus"

	"github.com/pippa-runtime/pippa/messages"
)

// mailbox is the way to one actor through all its lives. Proto.Actor drops a
// stopped actor's mail, so every message is posted here, where requests are
// remembered until they are answered.
type mailbox struct {
	system *System
	pid    *actor.PID
	// depth is shared by the actors of a kind.
	depth prometheus.Gauge

	mu       sync.Mutex
	requests openRequests
	// unread counts the messages that have been posted and not yet handled.
	unread int
	// busy means that the actor is starting, restarting or has work under way.
	busy   bool
	closed bool
}

func (m *mailbox) post(message any) {
	var closed bool
	m.change(func() {
		closed = m.closed
		if !closed {
			m.unread++
			m.requests.add(message)
		}
	})
	if closed {
		refuse(message)
		return
	}
	m.system.actors.Root.Send(m.pid, message)
}

func (m *mailbox) handled() { m.change(func() { m.unread-- }) }

func (m *mailbox) setBusy(busy bool) { m.change(func() { m.busy = busy }) }

// close refuses what is left, and all that comes later.
func (m *mailbox) close() {
	var left openRequests
	m.change(func() { left, m.requests, m.closed = m.requests, nil, true })
	left.refuse()
}

// change applies an edit, and keeps the gauge and the system's count of active actors true.
func (m *mailbox) change(edit func()) {
	m.mu.Lock()
	was, waited := m.active(), m.waiting()
	edit()
	m.depth.Add(float64(m.waiting() - waited))
	is := m.active()
	drained := false
	switch {
	case is && !was:
		m.system.active.Add(1)
	case was && !is:
		drained = m.system.active.Add(-1) == 0
	}
	m.mu.Unlock()
	if drained {
		m.system.announceDrained()
	}
}

func (m *mailbox) active() bool { return !m.closed && (m.busy || m.unread > 0) }

func (m *mailbox) waiting() int {
	if m.closed {
		return 0
	}
	return m.unread
}

// request is any message that embeds a [messages.Reply].
type request interface {
	messages.Refusable
	Awaited() bool
}

func requestIn(message any) (request, bool) {
	if wrapped, ok := message.(fromChild); ok {
		message = wrapped.message
	}
	found, ok := message.(request)
	return found, ok
}

// openRequests holds requests that someone may still be waiting on.
type openRequests []request

// add ignores a message that is not a request, and forgets those that have been answered.
func (open *openRequests) add(message any) {
	if added, ok := requestIn(message); ok {
		*open = append(slices.DeleteFunc(*open, func(r request) bool { return !r.Awaited() }), added)
	}
}

func (open openRequests) refuse() {
	for _, left := range open {
		refuse(left)
	}
}

// refuse does nothing to a message that is not a request, or that has had its answer.
func refuse(message any) {
	if refused, ok := requestIn(message); ok {
		refused.Refuse(messages.Unavailable.Errorf(
			"the node could not finish this request; send it again, with the same id if it had one"))
	}
}
