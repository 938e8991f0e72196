package coop

import (
	"iter"
	"time"

	"github.com/pippa-runtime/pippa/messages"
)

// Books is a draft of the ledger, which sees its own writes. When a rule
// returns an error the caller throws the draft away, so a refusal changes nothing.
type Books interface {
	Item(messages.ItemID) (messages.Item, bool)
	// Detail adds the item's hold, its obligation and the end of its history.
	Detail(item messages.Item, history int) messages.ItemDetail
	ReadyItems() iter.Seq[messages.Item]
	Dependents(messages.ItemID) []messages.ItemID
	Reply(messages.ItemID, messages.SourceID) (messages.ItemReply, bool)
	// Replies yields the newest first.
	Replies(messages.ItemID) iter.Seq[messages.ItemReply]
	Report(messages.ItemID, messages.SourceID) (messages.WorkReport, bool)

	Enrollment(messages.EnrollmentID) (messages.Enrollment, bool)
	Session(worker messages.Sender, session string) (messages.Enrollment, bool)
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
	Role() messages.CoopRole
	Pace() messages.Pace
	// InUse reports whether a key or an enrolled worker has the name.
	InUse(messages.Sender) bool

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

// Clerk applies the rules to one draft, at one instant.
type Clerk struct {
	Books    Books
	Now      time.Time
	Settings *messages.Settings
	// FruitlessLimit is normally [FruitlessReviews]. Zero means that there is none.
	FruitlessLimit int
}

func (c Clerk) item(id messages.ItemID) (messages.Item, error) {
	item, found := c.Books.Item(id)
	if !found {
		return item, messages.NotFound.Errorf("there is no item %q", id)
	}
	return item, nil
}

func (c Clerk) save(item *messages.Item) {
	item.UpdatedAt = c.Now
	c.Books.PutItem(*item)
}

func (c Clerk) record(event messages.CoopEvent) messages.CoopEvent {
	event.ID, event.At = messages.EventID(c.Books.NextID("event")), c.Now
	c.Books.PutEvent(event)
	return event
}
