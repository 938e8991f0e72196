package coop

import (
	"fmt"
	"iter"
	"time"

	"github.com/pippa-runtime/pippa/messages"
)

// Tx is a transaction on Coop's records, which sees its own writes. When a rule
// returns an error the caller discards it, so a refusal changes nothing.
type Tx interface {
	Item(messages.ItemID) (messages.Item, bool)
	// Detail adds the item's hold, its obligation and the end of its history.
	Detail(item messages.Item, history int) messages.ItemDetail
	// ReadyItems yields the most urgent first, and among those the oldest.
	ReadyItems() iter.Seq[messages.Item]
	// Added finds the item that was added with this id of its author's.
	Added(by messages.Sender, request string) (messages.Item, bool)
	Dependents(messages.ItemID) []messages.ItemID
	Reply(messages.ItemID, messages.SourceID) (messages.ItemReply, bool)
	// Replies yields the newest first.
	Replies(messages.ItemID) iter.Seq[messages.ItemReply]
	Report(messages.ItemID, messages.SourceID) (messages.WorkReport, bool)

	Enrollment(messages.EnrollmentID) (messages.Enrollment, bool)
	Session(worker messages.Sender, session string) (messages.Enrollment, bool)
	LastRetired(worker messages.Sender, session string) (messages.Enrollment, bool)
	// Enrollments yields those not retired: the idle first, and the most recently seen first.
	Enrollments() iter.Seq[messages.Enrollment]
	Binding(messages.BindingID) (messages.Binding, bool)
	Envelope(messages.EnvelopeID) (messages.Envelope, bool)
	Inbox(messages.EnrollmentID) []messages.Envelope
	// Overdue lists the queued envelopes whose time is up.
	Overdue(now time.Time) []messages.Envelope

	Obligation(messages.ObligationID) (messages.Obligation, bool)
	ObligationOf(messages.ItemID) (messages.Obligation, bool)
	// Due yields the longest due first.
	Due(now time.Time) iter.Seq[messages.Obligation]
	// Offers lists the unassigned obligations that are not parked.
	Offers() []messages.Obligation
	Review(messages.ReviewID) (messages.Review, bool)
	// OwnerSpokeAfter reports whether the owner has said anything to the Coop chief that the wake did not see.
	OwnerSpokeAfter(wake messages.Turn) bool
	Role() messages.CoopRole
	Pace() messages.Pace
	// InUse reports whether a key or an enrolled worker has the name.
	InUse(messages.Sender) bool

	Verification(messages.ItemID, messages.VerificationID) (messages.Verification, bool)
	StartedLandings() []messages.Verification
	PutVerification(messages.Verification)
	// PutLeftover asks for an ended hold's branch to be removed.
	PutLeftover(messages.Checkout)

	NextID(kind string) string
	PutItem(messages.Item)
	PutDependency(messages.Dependency)
	DropDependency(messages.Dependency)
	PutReply(messages.ItemReply)
	PutReport(messages.WorkReport)
	PutEvent(messages.CoopEvent)
	PutEnrollment(messages.Enrollment)
	PutBinding(messages.Binding)
	PutEnvelope(messages.Envelope)
	PutObligation(messages.Obligation)
	DropObligation(messages.ObligationID)
	PutReview(messages.Review)
	PutRole(messages.CoopRole)
	PutPace(messages.Pace)
	Hand(messages.Handover)
}

// Ledger applies the rules to one transaction, at one instant.
type Ledger struct {
	Tx       Tx
	Now      time.Time
	Settings *messages.Settings
	// FruitlessLimit is normally [FruitlessReviews]. Zero means that there is none.
	FruitlessLimit int
}

// must is the result of looking up a record that another one refers to. Its absence is a bug.
func must[T any](record T, found bool) T {
	if !found {
		panic(fmt.Errorf("coop: a %T that another record refers to is missing", record))
	}
	return record
}

// orZero is the result of a lookup for which the zero record means "none".
func orZero[T any](record T, _ bool) T { return record }

func (l Ledger) item(id messages.ItemID) (messages.Item, error) {
	item, found := l.Tx.Item(id)
	if !found {
		return item, messages.NotFound.Errorf("there is no item %q", id)
	}
	return item, nil
}

func (l Ledger) save(item *messages.Item) {
	item.UpdatedAt = l.Now
	l.Tx.PutItem(*item)
}

func (l Ledger) record(event messages.CoopEvent) messages.CoopEvent {
	event.ID, event.At = messages.EventID(l.Tx.NextID("event")), l.Now
	l.Tx.PutEvent(event)
	return event
}
