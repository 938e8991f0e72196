package persistence

import (
	"iter"
	"slices"

	"github.com/pippa-runtime/pippa/messages"
)

// RowThinking is a row's [messages.Row.Thinking]. It has a table of its own so
// that the API, the pages and search never load it, and a summary can drop it.
type RowThinking struct {
	Conversation messages.ConversationID `json:"conversation"`
	Seq          messages.Seq            `json:"seq"`
	Data         string                  `json:"data"`
}

// Thinking holds each [RowThinking] under the key of its row.
var Thinking = newTable("thinking", byConversation, func(t RowThinking) Key { return Key{t.Conversation, t.Seq} })

// keepThinking stores what a later turn will send back. A job's runs start
// fresh, and rows that a summary covers are never sent again.
func keepThinking(b *Batch, row messages.Row) {
	if row.Thinking != "" && row.Origin != messages.FromJob {
		Thinking.Insert(b, RowThinking{row.Conversation, row.Seq, row.Thinking})
	}
	if row.Kind == messages.RowSummary {
		for _, covered := range slices.Collect(Thinking.Scan(b, Range{Prefix: Key{row.Conversation}, Through: Key{row.Covers}})) {
			Thinking.Delete(b, covered.Conversation, covered.Seq)
		}
	}
}

// RowsToReplay yields a conversation's rows, newest first, each with its Thinking.
func RowsToReplay(r Reader, id messages.ConversationID) iter.Seq[messages.Row] {
	return func(yield func(messages.Row) bool) {
		for row := range Rows.Scan(r, Range{Prefix: Key{id}, Reverse: true}) {
			if row.Kind == messages.RowAssistant || row.Kind == messages.RowToolCall {
				row.Thinking = Thinking.GetOrZero(r, id, row.Seq).Data
			}
			if !yield(row) {
				return
			}
		}
	}
}
