package messages

// Event is something that subscribers may want to know. Exactly one field is set.
type Event struct {
	Text   *Text
	Commit *Commit
}

// Text is a piece of an answer as it streams. It never goes to disk.
type Text struct {
	Conversation ConversationID `json:"conversation"`
	Turn         TurnID         `json:"turn_id"`
	Text         string         `json:"text"`
}

// Commit describes a batch that is on disk.
type Commit struct {
	Changes []Change
	// Feed is the position in the feed of rows that this commit makes safe to read, or 0.
	Feed uint64
}

// Change is one record written or deleted.
type Change struct {
	Table string
	// Record is the record itself, by value, such as a [Row]. For a deletion
	// it is the record that was removed.
	Record  any
	Deleted bool
}
