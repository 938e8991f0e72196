package conversations

import (
	"slices"
	"sync"

	"github.com/pippa-runtime/pippa/messages"
)

// askLimit bounds the automated asks that run at once, over all conversations.
// The other background turns are bounded where they start: runs by the
// scheduler, and wakes at one. So an app's burst holds up no job.
//
// An ask gets its place before it starts. Until then its deadline does not run,
// and the owner can take a turn in its conversation.
type askLimit struct {
	settings func() *messages.Settings

	mu      sync.Mutex
	holders map[*conversation]bool
	// queue is in order of arrival, and queued holds its members.
	queue  []*conversation
	queued map[*conversation]bool
}

func newAskLimit(settings func() *messages.Settings) *askLimit {
	return &askLimit{settings: settings, holders: map[*conversation]bool{}, queued: map[*conversation]bool{}}
}

// take reports whether the conversation has a place. If not, it joins the queue, and is told when it has one.
func (l *askLimit) take(c *conversation) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	switch {
	case l.holders[c], l.queued[c]:
	case len(l.queue) == 0 && l.hasRoom():
		l.holders[c] = true
	default:
		l.queue, l.queued[c] = append(l.queue, c), true
	}
	return l.holders[c]
}

// release gives up the conversation's place, or its place in the queue.
func (l *askLimit) release(c *conversation) {
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.holders, c)
	if l.queued[c] {
		delete(l.queued, c)
		l.queue = slices.DeleteFunc(l.queue, func(other *conversation) bool { return other == c })
	}
	l.grantPlaces()
}

// applySettings fills the places that a higher limit has made.
func (l *askLimit) applySettings() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.grantPlaces()
}

func (l *askLimit) grantPlaces() {
	for len(l.queue) > 0 && l.hasRoom() {
		next := l.queue[0]
		l.queue, l.holders[next] = l.queue[1:], true
		delete(l.queued, next)
		next.Later(next.startGrantedAsk)
	}
}

func (l *askLimit) hasRoom() bool { return len(l.holders) < max(l.settings().MaxConcurrentAsks, 1) }

// takePlace reports whether a turn that is next in its conversation may start. Only an automated ask may have to wait.
func (c *conversation) takePlace(next messages.TurnSpec) bool {
	if next.Origin == messages.FromAsk {
		return c.asks.take(c)
	}
	c.asks.release(c)
	return true
}

func (c *conversation) startGrantedAsk() {
	if c.running != nil {
		return
	}
	b := c.Batch()
	c.startNext(b)
	c.Commit(b)
}
