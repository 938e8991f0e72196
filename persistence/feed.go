package persistence

import (
	"iter"

	"github.com/pippa-runtime/pippa/messages"
)

// feedEntry places a row among those of all conversations, so that a
// subscriber can resume from one number, across restarts too.
type feedEntry struct {
	Position     uint64                  `json:"position"`
	Conversation messages.ConversationID `json:"conversation"`
	Seq          messages.Seq            `json:"seq"`
}

var feed = newTable("feed", byConversation, func(e feedEntry) Key { return Key{e.Position} })

// AppendRow writes a new row and adds it to the feed.
func AppendRow(b *Batch, row messages.Row) {
	Rows.Insert(b, row)
	keepThinking(b, row)
	b.fed = append(b.fed, feedEntry{Conversation: row.Conversation, Seq: row.Seq})
}

// FeedPosition is the position of the newest row that is on disk.
func (s *Store) FeedPosition() uint64 {
	s.feeding.Lock()
	defer s.feeding.Unlock()
	return s.syncedFeed
}

// Feed yields the rows after one position and through another, each with its position.
func Feed(r Reader, after, through uint64) iter.Seq2[uint64, messages.Row] {
	return func(yield func(uint64, messages.Row) bool) {
		for entry := range feed.Scan(r, Range{After: Key{after}, Through: Key{through}}) {
			row, found := Rows.Get(r, entry.Conversation, entry.Seq)
			if found && !yield(entry.Position, row) {
				return
			}
		}
	}
}
