package persistence

import (
	"slices"

	"github.com/pippa-runtime/pippa/messages"
)

// Tables that each conversation's actor writes for its own conversation.
var (
	// Conversations is keyed by id.
	Conversations = newTable("conversation", byConversation, func(c messages.Conversation) Key { return Key{c.ID} })

	// Rows is keyed by conversation and seq. New rows go through [AppendRow].
	Rows = newTable("row", byConversation, func(r messages.Row) Key { return Key{r.Conversation, r.Seq} })
	// OwnerRows lists what the owner wrote in jobs' conversations, by conversation and seq.
	OwnerRows = newIndex(Rows, "owner", func(r messages.Row) (Key, bool) {
		return nil, r.Kind == messages.RowUser && r.Origin == messages.FromOwner &&
			r.Conversation.Kind() == messages.KindJob
	})

	// Lines lists Master Chief's report lines by time.
	Lines = newIndex(Rows, "line", func(r messages.Row) (Key, bool) {
		if r.Conversation != messages.Master || r.Kind != messages.RowReport {
			return nil, false
		}
		return Key{r.At}, true
	})

	// Turns is keyed by id.
	Turns = newTable("turn", byConversation, func(t messages.Turn) Key { return Key{t.ID} })
	// LiveTurns lists turns that have not ended, by conversation and arrival.
	LiveTurns = newIndex(Turns, "live", func(t messages.Turn) (Key, bool) {
		return Key{t.Conversation, t.Arrival}, !t.State.Ended()
	})

	// Seen is keyed by sender and id.
	Seen = newTable("seen", byConversation, func(s messages.Seen) Key { return Key{s.Sender, s.ID} })

	// Approvals is keyed by id, and holds only those that wait.
	Approvals = newTable("approval", byConversation, func(a messages.Approval) Key { return Key{a.ID} })

	// Usage is keyed by day, background, conversation, entry and, if the record has one, the model's name.
	Usage = newTable("usage", byConversation, usageKey)

	// Expiries is keyed by the run's end and its id.
	Expiries = newTable("expiry", byConversation, func(e messages.Expiry) Key { return Key{e.At, e.Run} })
)

// Tables that Master Chief's actor writes.
var (
	// Attention is keyed by id.
	Attention = newTable("attention", byMasterChief, func(a messages.Attention) Key { return Key{a.ID} })
	// OpenAttention lists open items by id, which is oldest first.
	OpenAttention = newIndex(Attention, "open", func(a messages.Attention) (Key, bool) {
		return nil, a.State == messages.AttentionOpen
	})
	// OpenAttentionBySource lists open and snoozed items by source, then whether they stand alone.
	OpenAttentionBySource = newIndex(Attention, "source", func(a messages.Attention) (Key, bool) {
		return Key{a.Source, a.Standalone}, a.State.Live()
	})
	// AttentionByAge lists items by source's sender and time, for the hourly limit on lines.
	AttentionByAge = newIndex(Attention, "age", func(a messages.Attention) (Key, bool) {
		sender, ok := a.Source.Sender()
		return Key{sender, a.CreatedAt}, ok
	})

	// Occasions is keyed by the occasion's name.
	Occasions = newTable("occasion", byMasterChief, func(o messages.Occasion) Key { return Key{o.Once} })
)

// Grants is keyed by id. A conversation writes a grant whole, and the router deletes it.
var Grants = newTable("grant", slices.Concat(byConversation, byRouter), func(g messages.Grant) Key { return Key{g.ID} })

func usageKey(u messages.Usage) Key {
	key := Key{u.Day, u.Background, u.Conversation, u.Model}
	if u.Name != "" {
		key = append(key, u.Name)
	}
	return key
}

// AddUsage adds some calls to their day's total.
func AddUsage(b *Batch, used messages.Usage) {
	total := Usage.GetOrZero(b, usageKey(used)...)
	used.Calls, used.Tokens = used.Calls+total.Calls, used.Plus(total.Tokens)
	Usage.Put(b, used)
}
