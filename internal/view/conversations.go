package view

import (
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

// ConversationExists reports whether anything has entered the conversation, or the engine keeps it.
func ConversationExists(r persistence.Reader, id messages.ConversationID) bool {
	return id == messages.Master || id == messages.CoopChief || persistence.Conversations.Has(r, id)
}

// Rows returns a page of a conversation, oldest first.
func Rows(r persistence.Reader, id messages.ConversationID, page Page[messages.Seq]) List[messages.Row] {
	return ListOf(r, persistence.Rows, page, id)
}

// Usage returns the totals from one day on, by day.
func Usage(r persistence.Reader, from messages.Day) []messages.Usage {
	var totals []messages.Usage
	for usage := range persistence.Usage.Scan(r, persistence.Range{From: persistence.Key{from}}) {
		totals = append(totals, usage)
	}
	return totals
}
