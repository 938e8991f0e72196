// Package hub passes commits and streamed text to subscribers without ever
// making a publisher wait.
package hub

import (
	"sync"

	"github.com/pippa-runtime/pippa/messages"
)

// backlog is how many events a subscriber may fall behind before it is dropped.
const backlog = 1024

// Hub is a set of subscribers. The zero value is ready to use.
type Hub struct {
	mu          sync.Mutex
	subscribers map[chan messages.Event]func(messages.Event) bool
}

// Subscribe returns the events that want accepts, from now on. The channel is
// closed by cancel, or when its reader is too slow. want runs on the publisher.
func (h *Hub) Subscribe(want func(messages.Event) bool) (<-chan messages.Event, messages.Cancel) {
	events := make(chan messages.Event, backlog)
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.subscribers == nil {
		h.subscribers = map[chan messages.Event]func(messages.Event) bool{}
	}
	h.subscribers[events] = want
	return events, func() {
		h.mu.Lock()
		defer h.mu.Unlock()
		h.drop(events)
	}
}

// Publish offers the event to every subscriber.
func (h *Hub) Publish(event messages.Event) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for events, want := range h.subscribers {
		if !want(event) {
			continue
		}
		select {
		case events <- event:
		default:
			h.drop(events)
		}
	}
}

func (h *Hub) drop(events chan messages.Event) {
	if _, subscribed := h.subscribers[events]; subscribed {
		delete(h.subscribers, events)
		close(events)
	}
}
