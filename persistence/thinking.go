package persistence

import (
	"iter"
	"slices"

	"github.com/pippa-runtime/pippa/messages"
)

// rowThinking is a row's [messages.Row.Thinking]. It has a table of its own so
// that the API, the pages and search never load it, and a summary can drop it.
type rowThinking struct {
	Conversation messages.ConversationID `json:"conversation"`
	Seq          messages.Seq            `json:"seq"`
	Data         string                  `json:"data"`
}

var thinking = newTable("thinking", byConversation, func(t rowThinking) Key { return Key{t.Conversation, t.Seq} })

// keepThinking stores what a later turn will send back. A job's runs start
// fresh, and rows that a summary covers are never sent again.
func keepThinking(b *Batch, row messages.Row) {
	if row.Thinking != "" && row.Origin != messages.FromJob {
		thinking.Insert(b, rowThinking{row.Conversation, row.Seq, row.Thinking})
	}
	if row.Kind == messages.RowSummary {
		for _, covered := range slices.Collect(thinking.Scan(b, Range{Prefix: Key{row.Conversation}, Through: Key{row.Covers}})) {
			thinking.Delete(b, covered.Conversation, covered.Seq)
		}
	}
}

// RowsToReplay yields a conversation's rows, newest first, each with its Thinking.
func RowsToReplay(r Reader, id messages.ConversationID) iter.Seq[messages.Row] {
	return func(yield func(messages.Row) bool) {
		for row := range Rows.Scan(r, Range{Prefix: Key{id}, Reverse: true}) {
			if row.Kind == messages.RowAssistant || row.Kind == messages.RowToolCall {
				row.Thinking = thinking.GetOrZero(r, id, row.Seq).Data
			}
			if !yield(row) {
				return
			}
		}
	}
}
