package messages

import "time"

// EnrollmentID names a worker's session.
type EnrollmentID string

// Enrollment is a worker session that can be given work.
type Enrollment struct {
	ID      EnrollmentID `json:"id"`
	Worker  Sender       `json:"worker" doc:"The name of the worker's key"`
	Session string       `json:"session"`
	Holds   int          `json:"holds" doc:"How many items it holds"`
	Retired bool         `json:"retired,omitempty"`
	SeenAt  time.Time    `json:"seen_at" doc:"When the worker last called, to the minute"`

	Claims    bool `json:"claims,omitempty" doc:"It claims ready work for itself, so it need not be assigned any"`
	Exited    bool `json:"exited,omitempty" doc:"Its worker has stopped. It is retired once it holds nothing, unless the worker comes back"`
	Dismissed bool `json:"dismissed,omitempty" doc:"It was retired by a decision, and not by its own worker"`
}

// Idle reports whether the session could take work and has none.
func (e Enrollment) Idle() bool { return !e.Retired && e.Holds == 0 }

// BindingID names one hold on one item.
type BindingID string

// Binding is one enrollment's hold on one item.
type Binding struct {
	ID         BindingID    `json:"id"`
	Item       ItemID       `json:"item_id"`
	Enrollment EnrollmentID `json:"enrollment_id"`
	Worker     Sender       `json:"worker"`
	Generation int          `json:"generation"`
	Revision   int          `json:"revision" doc:"The revision that the worker accepted, or 0"`
	Envelope   EnvelopeID   `json:"envelope_id,omitempty"`
	Ended      bool         `json:"ended,omitempty"`
	Checkout   *Checkout    `json:"checkout,omitempty" doc:"Set if the item has a project"`
	Unread     *Unread      `json:"unread,omitempty" doc:"Until the worker accepts the binding again, the Coop chief cannot close the item as done"`
	Reworking  bool         `json:"reworking,omitempty" doc:"The work went back to the worker, so its earlier final report does not count"`
}

// Unread is what the owner wrote while a worker was at work.
type Unread struct {
	Replies []SourceID `json:"reply_ids"`
}

// UnreadReplies lists the owner's replies that the worker has yet to read.
func (b Binding) UnreadReplies() []SourceID {
	if b.Unread == nil {
		return nil
	}
	return b.Unread.Replies
}

// EnvelopeID names a dispatch envelope.
type EnvelopeID string

// EnvelopeState is how far an envelope has got.
type EnvelopeState string

// The states of an envelope.
const (
	EnvelopeQueued   EnvelopeState = "queued"
	EnvelopeFetched  EnvelopeState = "fetched"
	EnvelopeAccepted EnvelopeState = "accepted"
	EnvelopeExpired  EnvelopeState = "expired"
	// EnvelopeWithdrawn was replaced by a newer revision, or its binding ended.
	EnvelopeWithdrawn EnvelopeState = "withdrawn"
)

// Envelope offers one revision of an item to the enrollment that holds it.
type Envelope struct {
	ID         EnvelopeID    `json:"id"`
	State      EnvelopeState `json:"state"`
	Enrollment EnrollmentID  `json:"enrollment_id"`
	Item       ItemID        `json:"item_id"`
	Binding    BindingID     `json:"binding_id"`
	Generation int           `json:"generation"`
	Revision   int           `json:"revision"`
	ExpiresAt  time.Time     `json:"expires_at"`
	Returned   string        `json:"returned,omitempty" doc:"Why finished work is sent back. Accept the binding again, mend the work and report again"`
	Reply      SourceID      `json:"reply_id,omitempty" doc:"The owner's reply that it tells of. Accept the binding again, then read the item. Such an envelope does not expire"`
}

// Enroll asks the [Ledger] for an enrollment. A session that has one gets it again.
type Enroll struct {
	Reply[Enrollment]
	Worker  Sender
	Session string
	// Claims sets [Enrollment.Claims].
	Claims bool
	// UnlessRetired makes it a Conflict if a decision retired the session's last enrollment.
	UnlessRetired bool
}

// Leave asks the [Ledger] to retire a worker's own enrollment, which must hold nothing.
type Leave struct {
	Reply[Enrollment]
	// WhenIdle lets one that holds work be marked as exited instead.
	WhenIdle   bool
	Worker     Sender
	Enrollment EnrollmentID
}

// ClaimItem asks the [Ledger] for a hold on an item or, with none named, on the
// oldest of the most urgent that are ready. NotFound means that none is.
type ClaimItem struct {
	Reply[Binding]
	Worker     Sender
	Enrollment EnrollmentID
	Item       ItemID
}

// TakeItem asks the [Ledger] for a legacy take.
type TakeItem struct {
	Reply[Item]
	Worker  Sender
	Item    ItemID
	Session string
}

// FetchInbox asks the [Ledger] for the envelopes that an enrollment has yet to
// accept. Those that were queued become fetched.
type FetchInbox struct {
	Reply[[]Envelope]
	// While, if it is set, makes it a Conflict once that hold has ended.
	While      BindingID
	Worker     Sender
	Enrollment EnrollmentID
}

// AwaitInbox is answered by the [Ledger] once the enrollment has a queued
// envelope, or Wait has passed. It fetches nothing, so a caller that has gone
// away in the meantime loses nothing.
type AwaitInbox struct {
	Reply[struct{}]
	Worker     Sender
	Enrollment EnrollmentID
	Wait       time.Duration
	// OrReady also ends the wait when an item could be claimed.
	OrReady bool
	// While also ends the wait when that hold ends.
	While BindingID
}

// AcceptBinding tells the [Ledger] that a worker works to this revision.
type AcceptBinding struct {
	Reply[Binding]
	Worker     Sender
	Binding    BindingID
	Generation int
	Revision   int
}

// NewWorkReport is a report as a worker sends it.
type NewWorkReport struct {
	Binding    BindingID      `json:"binding_id"`
	Generation int            `json:"generation"`
	Kind       WorkReportKind `json:"kind" doc:"progress, blocked or final"`
	Text       string         `json:"text"`
	Commit     CommitID       `json:"commit,omitempty" doc:"The full name of the commit with the work. A final report on a project's item needs it"`
}

// ReportWork asks the [Ledger] to record a worker's report.
type ReportWork struct {
	Reply[WorkReport]
	Worker Sender
	Item   ItemID
	Report NewWorkReport
}
