package messages

// Inbox is who a hand-over is for.
type Inbox struct {
	To Address `json:"to"`
	// Conversation is set when To is Conversations.
	Conversation ConversationID `json:"conversation,omitempty"`
}

// Inbox is where hand-overs for the conversation go.
func (id ConversationID) Inbox() Inbox { return Inbox{To: Conversations, Conversation: id} }

// Handover is work that one actor leaves for another. It is written in the
// sender's commit and removed in the receiver's, so no crash loses or repeats
// it. Exactly one of its payloads is set.
type Handover struct {
	Inbox
	Serial uint64 `json:"serial"`
	Panics int    `json:"panics,omitempty"`

	Report    *Report    `json:"report,omitempty"`
	Recovery  *Recovery  `json:"recovery,omitempty"`
	Result    *RunResult `json:"result,omitempty"`
	Turn      *TurnSpec  `json:"turn,omitempty"`
	WakeEnded TurnID     `json:"wake_ended,omitempty"`
	Notice    *Notice    `json:"notice,omitempty"`

	Note        *Note        `json:"note,omitempty"`
	Answered    *Asked       `json:"answered,omitempty"`
	JobAnswered *JobAnswered `json:"job_answered,omitempty"`
	OwnerReply  *OwnerReply  `json:"owner_reply,omitempty"`
}

// Handover addresses the report to Master Chief.
func (r Report) Handover() Handover { return Handover{Inbox: Master.Inbox(), Report: &r} }

// Handover addresses the turn to its conversation. A turn with that id is never run twice.
func (s TurnSpec) Handover() Handover { return Handover{Inbox: s.Conversation.Inbox(), Turn: &s} }

// Handover addresses the notice to the courier.
func (n Notice) Handover() Handover { return Handover{Inbox: Inbox{To: Courier}, Notice: &n} }

// Recovery tells Master Chief that a cause has gone. It clears the source's failed and blocked items.
type Recovery struct {
	Source Source `json:"source"`
	// All clears the source's other items too, except those that stand alone.
	All bool `json:"all,omitempty"`
	// Closure is how they ended. Empty means [ClosedRecovered].
	Closure Closure `json:"closure,omitempty"`
	// Run, if set, is finished by Master Chief with the items that it cleared.
	Run RunID `json:"run_id,omitempty"`
}

// Handover addresses the recovery to Master Chief.
func (r Recovery) Handover() Handover { return Handover{Inbox: Master.Inbox(), Recovery: &r} }

// RunResult carries a run that the scheduler has judged, and left in
// [RunReporting], first to the job's conversation and then to Master Chief.
// So a line's link always has something to land on. The right to write the
// run's record travels with it, and whoever is last marks the run done.
type RunResult struct {
	Job JobID `json:"job_id"`
	Run RunID `json:"run_id"`
	// Output becomes a report row, unless it is empty and the run's turn left rows.
	Output string `json:"output,omitempty"`
	// At most one of these goes on to Master Chief.
	Report   *Report   `json:"report,omitempty"`
	Recovery *Recovery `json:"recovery,omitempty"`
}

// Handover addresses the result to the job's conversation.
func (r RunResult) Handover() Handover {
	return Handover{Inbox: r.Job.Conversation().Inbox(), Result: &r}
}

// SetAside is a hand-over that kept crashing its receiver, kept for the owner to look at.
type SetAside struct {
	ID       string   `json:"id"`
	Reason   string   `json:"reason"`
	Handover Handover `json:"handover"`
}
