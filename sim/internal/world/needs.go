package world

import (
	"slices"

	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
	"github.com/pippa-runtime/pippa/sim/internal/script"
)

// recentlyClosed is how far back the owner looks for an acknowledgement to undo.
const recentlyClosed = 10

// snooze hides the oldest open item.
func (w *World) snooze(length messages.Duration) {
	w.look(func(store persistence.Reader) {
		if item, found := persistence.First(persistence.OpenAttention.Scan(store, persistence.Range{Limit: 1})); found {
			insist(w, messages.Conversations, func() messages.Request[messages.Need] { return &messages.Snooze{ID: item.ID, For: length} }, nil)
		}
	})
}

func (w *World) mendOutbox(how script.Mending) {
	insist(w, messages.Courier, func() messages.Request[int] {
		if how == script.DropGivenUp {
			return &messages.DropDeliveries{}
		}
		return &messages.RetryDeliveries{}
	}, nil)
}

// reopen takes back the latest acknowledgement.
func (w *World) reopen() {
	w.look(func(store persistence.Reader) {
		closed := slices.Collect(persistence.ClosedAttention.Scan(store, persistence.Range{Reverse: true, Limit: recentlyClosed}))
		at := slices.IndexFunc(closed, func(item messages.Attention) bool { return item.State == messages.AttentionAcknowledged })
		if at >= 0 {
			w.check.Reopening(closed[at].ID)
			insist(w, messages.Conversations, func() messages.Request[messages.Need] { return &messages.Reopen{ID: closed[at].ID} }, nil)
		}
	})
}
