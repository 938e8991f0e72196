package view

import (
	"slices"

	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

// ConversationExists reports whether anything has entered the conversation, or the engine keeps it.
func ConversationExists(r persistence.Reader, id messages.ConversationID) bool {
	return id == messages.Master || id == messages.CoopChief || persistence.Conversations.Has(r, id)
}

// NoSuchConversation is the refusal for an id that names no conversation.
func NoSuchConversation(id messages.ConversationID) error {
	return messages.NotFound.Errorf("there is no conversation %q; `pippa log --list` shows them", id)
}

// Rows returns a page of a conversation, oldest first.
func Rows(r persistence.Reader, id messages.ConversationID, page Page[messages.Seq]) List[messages.Row] {
	return ListOf(r, persistence.Rows, page, id)
}

// Usage returns the totals from one day on, by day.
func Usage(r persistence.Reader, from messages.Day) []messages.Usage {
	return slices.Collect(persistence.Usage.Scan(r, persistence.Range{From: persistence.Key{from}}))
}
