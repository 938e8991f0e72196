package messages

// Action is something that a Coop decision can do.
type Action string

// The actions.
const (
	ActionDefer    Action = "defer"
	ActionEscalate Action = "escalate"
	ActionPark     Action = "park"
	ActionClose    Action = "close"
	ActionRelease  Action = "release"
	ActionAbandon  Action = "abandon"
	ActionAdopt    Action = "adopt"
	ActionAssign   Action = "assign"
	ActionRetire   Action = "retire"
	ActionResend   Action = "resend"
)

// AllActions is the Coop chief's full authority.
func AllActions() []Action {
	return []Action{
		ActionDefer, ActionEscalate, ActionPark, ActionClose, ActionRelease,
		ActionAbandon, ActionAdopt, ActionAssign, ActionRetire, ActionResend,
	}
}

// Decision is one entry of a decisions envelope, or of the owner's own list.
type Decision struct {
	Obligation ObligationID `json:"obligation_id,omitempty" doc:"Null for an action that is not about an obligation, such as assign"`
	Action     Action       `json:"action"`
	Reason     string       `json:"reason" doc:"Why. The Coop chief writes it in English"`

	Seconds     *int      `json:"seconds,omitempty"`
	Message     string    `json:"message,omitempty"`
	Disposition ItemState `json:"disposition,omitempty" doc:"done or closed"`
	Evidence    *Evidence `json:"evidence,omitempty"`
	Binding     BindingID `json:"binding_id,omitempty"`
	Generation  int       `json:"generation,omitempty"`
	Override    bool      `json:"override,omitempty" doc:"For the owner's close: land a project's item although it has no passing verification"`

	Item       ItemID       `json:"item_id,omitempty" doc:"For assign. The owner may also give it in place of obligation_id"`
	Enrollment EnrollmentID `json:"enrollment_id,omitempty"`
	Envelope   EnvelopeID   `json:"envelope_id,omitempty"`
}

// Evidence is what closing an item rests on.
type Evidence struct {
	Source  SourceID      `json:"source_id" doc:"A report or reply on the item"`
	Quote   string        `json:"quote" doc:"Words found verbatim in that source"`
	Checked []Checked     `json:"checked"`
	Answers []ReplyAnswer `json:"answers,omitempty" doc:"For a todo, one for every reply"`
}

// CheckKind is a kind of thing that evidence may have checked.
type CheckKind string

// The kinds of check.
const (
	CheckedCommit CheckKind = "commit"
	CheckedTest   CheckKind = "test"
	CheckedServed CheckKind = "served"
)

// Checked is one thing that was looked at, and what was found.
type Checked struct {
	Kind   CheckKind `json:"kind" doc:"commit, test or served"`
	Ref    string    `json:"ref"`
	Result string    `json:"result"`
}

// ReplyAnswer says how one reply on a todo was dealt with.
type ReplyAnswer struct {
	Reply  SourceID `json:"reply_id"`
	Answer string   `json:"answer"`
}

// Decide asks the [Ledger] to apply the owner's own decisions, all or none.
// It answers with the events that they made.
type Decide struct {
	Reply[[]CoopEvent]
	Decisions []Decision
}
