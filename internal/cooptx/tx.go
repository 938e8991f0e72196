// Package cooptx lets Coop's rules read and write one batch of the store.
package cooptx

import (
	"iter"
	"slices"
	"time"

	"github.com/pippa-runtime/pippa/internal/rules/coop"
	"github.com/pippa-runtime/pippa/internal/view"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

// On returns the ledger as the batch sees it.
func On(b *persistence.Batch) coop.Tx { return tx{b} }

type tx struct{ *persistence.Batch }

func (t tx) Item(id messages.ItemID) (messages.Item, bool) { return persistence.Items.Get(t, id) }

func (t tx) Detail(item messages.Item, history int) messages.ItemDetail {
	return view.CoopDetail(t, item, history)
}

func (t tx) ReadyItems() iter.Seq[messages.Item] {
	return persistence.ReadyByPriority.Scan(t, persistence.Range{})
}

func (t tx) Added(by messages.Sender, request string) (messages.Item, bool) {
	return persistence.First(persistence.ItemsByRequest.Scan(t, persistence.Under(by, request)))
}

func (t tx) Dependents(id messages.ItemID) []messages.ItemID {
	var dependents []messages.ItemID
	for dependency := range persistence.Dependencies.Scan(t, persistence.Under(id)) {
		dependents = append(dependents, dependency.By)
	}
	return dependents
}

func (t tx) Reply(item messages.ItemID, id messages.SourceID) (messages.ItemReply, bool) {
	return persistence.ItemReplies.Get(t, item, id)
}

func (t tx) Replies(item messages.ItemID) iter.Seq[messages.ItemReply] {
	return persistence.ItemReplies.Scan(t, persistence.Range{Prefix: persistence.Key{item}, Reverse: true})
}

func (t tx) Report(item messages.ItemID, id messages.SourceID) (messages.WorkReport, bool) {
	return persistence.WorkReports.Get(t, item, id)
}

func (t tx) Enrollment(id messages.EnrollmentID) (messages.Enrollment, bool) {
	return persistence.Enrollments.Get(t, id)
}

func (t tx) Session(worker messages.Sender, session string) (messages.Enrollment, bool) {
	return persistence.First(persistence.EnrollmentsBySession.Scan(t, persistence.Under(worker, session)))
}

func (t tx) LastRetired(worker messages.Sender, session string) (messages.Enrollment, bool) {
	return persistence.First(persistence.RetiredEnrollments.Scan(t, persistence.Range{Prefix: persistence.Key{worker, session}, Reverse: true}))
}

func (t tx) Enrollments() iter.Seq[messages.Enrollment] {
	return persistence.EnrollmentsBySighting.Scan(t, persistence.Range{Reverse: true})
}

func (t tx) Binding(id messages.BindingID) (messages.Binding, bool) {
	return persistence.Bindings.Get(t, id)
}

func (t tx) Envelope(id messages.EnvelopeID) (messages.Envelope, bool) {
	return persistence.Envelopes.Get(t, id)
}

func (t tx) Inbox(id messages.EnrollmentID) []messages.Envelope {
	return slices.Collect(persistence.Inboxes.Scan(t, persistence.Under(id)))
}

func (t tx) Overdue(now time.Time) []messages.Envelope {
	return slices.Collect(persistence.QueuedEnvelopes.Scan(t, persistence.Range{Through: persistence.Key{now}}))
}

func (t tx) Obligation(id messages.ObligationID) (messages.Obligation, bool) {
	return persistence.Obligations.Get(t, id)
}

func (t tx) ObligationOf(item messages.ItemID) (messages.Obligation, bool) {
	return persistence.First(persistence.ObligationsByItem.Scan(t, persistence.Under(item)))
}

func (t tx) Due(now time.Time) iter.Seq[messages.Obligation] {
	return persistence.ObligationsByDue.Scan(t, persistence.Range{Through: persistence.Key{now}})
}

func (t tx) Offers() []messages.Obligation {
	return slices.Collect(persistence.Offers.Scan(t, persistence.Range{}))
}

func (t tx) Review(id messages.ReviewID) (messages.Review, bool) {
	return persistence.Reviews.Get(t, id)
}

func (t tx) OwnerSpokeAfter(wake messages.Turn) bool {
	for turn := range persistence.LiveTurns.Scan(t, persistence.Under(wake.Conversation)) {
		if turn.Origin == messages.FromOwner {
			return true
		}
	}
	for row := range persistence.Rows.Scan(t, persistence.Range{Prefix: persistence.Key{wake.Conversation}, After: persistence.Key{wake.FirstSeq}}) {
		if row.Kind == messages.RowUser && row.Origin == messages.FromOwner {
			return true
		}
	}
	return false
}

func (t tx) Role() messages.CoopRole { return view.CoopRole(t) }

func (t tx) Pace() messages.Pace { return persistence.CoopPace.GetOrZero(t) }

func (t tx) InUse(name messages.Sender) bool {
	_, enrolled := persistence.First(persistence.EnrollmentsBySession.Scan(t, persistence.Under(name)))
	return enrolled || persistence.Keys.Has(t, name)
}

func (t tx) NextID(kind string) string { return persistence.NextID[string](t.Batch, kind) }

func (t tx) PutItem(i messages.Item)             { persistence.Items.Put(t.Batch, i) }
func (t tx) PutDependency(d messages.Dependency) { persistence.Dependencies.Put(t.Batch, d) }
func (t tx) PutReply(r messages.ItemReply)       { persistence.ItemReplies.Insert(t.Batch, r) }
func (t tx) PutReport(r messages.WorkReport)     { persistence.WorkReports.Insert(t.Batch, r) }
func (t tx) PutEvent(e messages.CoopEvent)       { persistence.CoopEvents.Insert(t.Batch, e) }
func (t tx) PutEnrollment(e messages.Enrollment) { persistence.Enrollments.Put(t.Batch, e) }
func (t tx) PutBinding(h messages.Binding)       { persistence.Bindings.Put(t.Batch, h) }
func (t tx) PutEnvelope(e messages.Envelope)     { persistence.Envelopes.Put(t.Batch, e) }
func (t tx) PutObligation(o messages.Obligation) { persistence.Obligations.Put(t.Batch, o) }
func (t tx) PutReview(r messages.Review)         { persistence.Reviews.Put(t.Batch, r) }
func (t tx) PutRole(r messages.CoopRole)         { persistence.CoopRole.Put(t.Batch, r) }
func (t tx) PutPace(p messages.Pace)             { persistence.CoopPace.Put(t.Batch, p) }

func (t tx) DropDependency(d messages.Dependency) {
	persistence.Dependencies.Delete(t.Batch, d.Needed, d.By)
}

func (t tx) DropObligation(id messages.ObligationID) { persistence.Obligations.Delete(t.Batch, id) }
