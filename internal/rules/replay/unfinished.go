package replay

import (
	"iter"

	"github.com/pippa-runtime/pippa/messages"
)

// MarkUnfinished adds a note to each request whose turn ended without an answer.
// Otherwise it would be joined to the next request, and a model would carry out both.
// The note is part of the request's own text, so no cut or summary separates them.
func MarkUnfinished(newestFirst iter.Seq[messages.Row], turnOf func(messages.TurnID) messages.Turn) iter.Seq[messages.Row] {
	return func(yield func(messages.Row) bool) {
		// A turn whose newest row is a finished answer needs no lookup.
		var current messages.TurnID
		answered := false
		for row := range newestFirst {
			if row.Turn != "" && row.Turn != current {
				current, answered = row.Turn, row.Kind == messages.RowAssistant && !row.Failed
			}
			if row.Kind == messages.RowUser && row.Turn != "" && !answered {
				row.Text += unfinishedNote(turnOf(row.Turn))
			}
			if !yield(row) {
				return
			}
		}
	}
}

func unfinishedNote(turn messages.Turn) string {
	var how string
	switch turn.State {
	case messages.TurnWaiting, messages.TurnRunning, messages.TurnDone:
		return ""
	case messages.TurnCancelled:
		how = "was stopped by the owner"
	case messages.TurnInterrupted:
		how = "was interrupted"
	case messages.TurnFailed:
		how = "failed"
		if turn.Failure == messages.FailTimeout {
			how = "timed out"
		}
	}
	return "\n[From the engine: this request " + how + " before it was finished. " +
		"It no longer stands: do not carry it out unless a later message asks for it again.]"
}
