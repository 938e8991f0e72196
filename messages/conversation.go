package messages

import "time"

// Conversation is the record of an append-only list of rows: how many there are, and when they were written.
type Conversation struct {
	ID         ConversationID `json:"id"`
	Rows       Seq            `json:"rows"`
	Summary    Seq            `json:"summary_seq,omitempty" doc:"The newest summary row"`
	LastResult DeliveryID     `json:"last_result,omitempty" doc:"The newest message with a job's result that a turn here was told of"`
	CreatedAt  time.Time      `json:"created_at"`
	UpdatedAt  time.Time      `json:"updated_at"`
}

// RowKind says what a row holds.
type RowKind string

// The kinds of row.
const (
	RowUser       RowKind = "user"
	RowAssistant  RowKind = "assistant"
	RowReport     RowKind = "report"
	RowToolCall   RowKind = "tool_call"
	RowToolResult RowKind = "tool_result"
	RowSummary    RowKind = "summary"
)

// Row is one entry of a conversation.
type Row struct {
	Conversation ConversationID `json:"conversation"`
	Seq          Seq            `json:"seq"`
	Kind         RowKind        `json:"kind"`
	Text         string         `json:"text"`
	At           time.Time      `json:"at"`
	Turn         TurnID         `json:"turn_id"`

	Origin  Origin   `json:"origin,omitempty" doc:"Who started the row's turn"`
	Doorway *Doorway `json:"doorway,omitempty"`
	Run     RunID    `json:"run_id,omitempty" doc:"The run that the row belongs to or is about"`
	Answers *Asked   `json:"answers,omitempty" doc:"The question that the owner's row answers"`
	Sent    string   `json:"sent,omitempty" doc:"Jobs' results that the owner was sent before writing this, as the model reads them"`

	Attachments *Attachments `json:"attachments,omitempty"`

	Tool    string  `json:"tool,omitempty"`
	CallID  string  `json:"call_id,omitempty"`
	Failed  bool    `json:"failed,omitempty" doc:"The partial text of a failed turn, or a tool's error"`
	Consent Consent `json:"consent,omitempty" doc:"On the result of a call that needed approval: once, always, earlier or declined"`

	Status    Status      `json:"status,omitempty"`
	Link      string      `json:"link,omitempty" doc:"The path that a report's line links to"`
	Attention AttentionID `json:"attention_id,omitempty"`
	Plain     string      `json:"plain,omitempty" doc:"A line with its exact words and no link, to be shown as plain text"`
	Reminder  bool        `json:"reminder,omitempty"`

	Covers  Seq  `json:"covers,omitempty" doc:"The last row that a summary stands for"`
	Expired bool `json:"expired,omitempty" doc:"The text was dropped after keep_output"`

	// Thinking is the [ModelReply.Thinking] of the reply that starts at this row.
	// It is stored apart from the row, and only replay reads it.
	Thinking string `json:"-"`
}

// Note is something the owner writes in a job's conversation for its next run
// to read. It is one user row, and starts no turn.
type Note struct {
	// ID, if set, makes a repeat harmless.
	ID      string   `json:"id,omitempty"`
	Job     JobID    `json:"job_id"`
	Text    string   `json:"text"`
	Doorway *Doorway `json:"doorway,omitempty"`
	// Answers is its question. With none, it answers the job's only open question, if there is one.
	Answers *Asked `json:"answers,omitempty"`
	// Now runs the job without waiting for its next slot, if the note answers a question.
	Now bool `json:"now,omitempty"`
}

// LeaveNote asks [Conversations] to append a [Note].
type LeaveNote struct {
	Reply[Row]
	Note
}

// Seen records a report or note under the id that its sender gave it, so that a repeat gets the first answer.
type Seen struct {
	Sender Sender `json:"sender"`
	ID     string `json:"id"`
	Digest string `json:"digest"`
	Seq    Seq    `json:"seq,omitempty"`
	Posted Posted `json:"posted,omitzero"`
}

// Expiry lists the rows of a quiet run, to be emptied after keep_output.
type Expiry struct {
	At           time.Time      `json:"at"`
	Conversation ConversationID `json:"conversation"`
	Run          RunID          `json:"run_id"`
	First        Seq            `json:"first_seq"`
	Last         Seq            `json:"last_seq"`
}
