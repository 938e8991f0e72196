package ledger

import (
	"iter"
	"slices"
	"time"

	"github.com/pippa-runtime/pippa/internal/view"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

// books is the ledger as one batch sees it.
type books struct{ *persistence.Batch }

func (b books) Item(id messages.ItemID) (messages.Item, bool) { return persistence.Items.Get(b, id) }

func (b books) Detail(item messages.Item, history int) messages.ItemDetail {
	return view.CoopDetail(b, item, history)
}

func (b books) ReadyItems() iter.Seq[messages.Item] {
	return persistence.ReadyItems.Scan(b, persistence.Range{})
}

func (b books) Dependents(id messages.ItemID) []messages.ItemID {
	var dependents []messages.ItemID
	for dependency := range persistence.Dependencies.Scan(b, persistence.Under(id)) {
		dependents = append(dependents, dependency.By)
	}
	return dependents
}

func (b books) Reply(item messages.ItemID, id messages.SourceID) (messages.ItemReply, bool) {
	return persistence.ItemReplies.Get(b, item, id)
}

func (b books) Replies(item messages.ItemID) iter.Seq[messages.ItemReply] {
	return persistence.ItemReplies.Scan(b, persistence.Range{Prefix: persistence.Key{item}, Reverse: true})
}

func (b books) Report(item messages.ItemID, id messages.SourceID) (messages.WorkReport, bool) {
	return persistence.WorkReports.Get(b, item, id)
}

func (b books) Enrollment(id messages.EnrollmentID) (messages.Enrollment, bool) {
	return persistence.Enrollments.Get(b, id)
}

func (b books) Session(worker messages.Sender, session string) (messages.Enrollment, bool) {
	return persistence.First(persistence.EnrollmentsBySession.Scan(b, persistence.Under(worker, session)))
}

func (b books) Enrollments() iter.Seq[messages.Enrollment] {
	return persistence.EnrollmentsBySighting.Scan(b, persistence.Range{Reverse: true})
}

func (b books) Binding(id messages.BindingID) (messages.Binding, bool) {
	return persistence.Bindings.Get(b, id)
}

func (b books) Envelope(id messages.EnvelopeID) (messages.Envelope, bool) {
	return persistence.Envelopes.Get(b, id)
}

func (b books) Inbox(id messages.EnrollmentID) []messages.Envelope {
	return slices.Collect(persistence.Inboxes.Scan(b, persistence.Under(id)))
}

func (b books) Overdue(now time.Time) []messages.Envelope {
	return slices.Collect(persistence.QueuedEnvelopes.Scan(b, persistence.Range{Through: persistence.Key{now}}))
}

func (b books) Obligation(id messages.ObligationID) (messages.Obligation, bool) {
	return persistence.Obligations.Get(b, id)
}

func (b books) ObligationOf(item messages.ItemID) (messages.Obligation, bool) {
	return persistence.First(persistence.ObligationsByItem.Scan(b, persistence.Under(item)))
}

func (b books) Due(now time.Time) iter.Seq[messages.Obligation] {
	return persistence.ObligationsByDue.Scan(b, persistence.Range{Through: persistence.Key{now}})
}

func (b books) Offers() []messages.Obligation {
	return slices.Collect(persistence.Offers.Scan(b, persistence.Range{}))
}

func (b books) Review(id messages.ReviewID) (messages.Review, bool) {
	return persistence.Reviews.Get(b, id)
}

func (b books) Role() messages.CoopRole { return view.CoopRole(b) }

func (b books) Pace() messages.Pace {
	pace, _ := persistence.CoopPace.Get(b)
	return pace
}

func (b books) InUse(name messages.Sender) bool {
	_, enrolled := persistence.First(persistence.EnrollmentsBySession.Scan(b, persistence.Under(name)))
	return enrolled || persistence.Keys.Has(b, name)
}

func (b books) NextID(kind string) string { return persistence.NextID[string](b.Batch, kind) }

func (b books) PutItem(i messages.Item)             { persistence.Items.Put(b.Batch, i) }
func (b books) PutDependency(d messages.Dependency) { persistence.Dependencies.Put(b.Batch, d) }
func (b books) PutReply(r messages.ItemReply)       { persistence.ItemReplies.Insert(b.Batch, r) }
func (b books) PutReport(r messages.WorkReport)     { persistence.WorkReports.Insert(b.Batch, r) }
func (b books) PutEvent(e messages.CoopEvent)       { persistence.CoopEvents.Insert(b.Batch, e) }
func (b books) PutEnrollment(e messages.Enrollment) { persistence.Enrollments.Put(b.Batch, e) }
func (b books) PutBinding(h messages.Binding)       { persistence.Bindings.Put(b.Batch, h) }
func (b books) PutEnvelope(e messages.Envelope)     { persistence.Envelopes.Put(b.Batch, e) }
func (b books) PutObligation(o messages.Obligation) { persistence.Obligations.Put(b.Batch, o) }
func (b books) PutReview(r messages.Review)         { persistence.Reviews.Put(b.Batch, r) }
func (b books) PutRole(r messages.CoopRole)         { persistence.CoopRole.Put(b.Batch, r) }
func (b books) PutPace(p messages.Pace)             { persistence.CoopPace.Put(b.Batch, p) }

func (b books) DropDependency(d messages.Dependency) {
	persistence.Dependencies.Delete(b.Batch, d.Needed, d.By)
}

func (b books) DropObligation(id messages.ObligationID) { persistence.Obligations.Delete(b.Batch, id) }
