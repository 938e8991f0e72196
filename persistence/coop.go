package persistence

import "github.com/pippa-runtime/pippa/messages"

// Coop's items and what hangs on them. Only the ledger writes any Coop table.
var (
	// Items is keyed by id.
	Items = newTable("coop_item", byLedger, func(i messages.Item) Key { return Key{i.ID} })
	// ItemsByState lists items by state, then id.
	ItemsByState = newIndex(Items, "state", func(i messages.Item) (Key, bool) { return Key{i.State}, true })
	// EndedItems lists those that have ended by state, then by their last change.
	EndedItems = newIndex(Items, "ended", func(i messages.Item) (Key, bool) { return Key{i.State, i.UpdatedAt}, i.State.Ended() })
	// ReadyItems lists the items that a worker may take, oldest first.
	ReadyItems = newIndex(Items, "ready", func(i messages.Item) (Key, bool) { return nil, i.Ready() })
	// ReadyByPriority lists them in the order in which they are given out.
	ReadyByPriority = newIndex(Items, "priority", func(i messages.Item) (Key, bool) { return Key{i.Priority.Rank()}, i.Ready() })
	// ItemsByRequest lists the items that were added with an id, by author and that id.
	ItemsByRequest = newIndex(Items, "request", func(i messages.Item) (Key, bool) {
		return Key{i.CreatedBy, i.RequestID}, i.RequestID != ""
	})

	// Dependencies is keyed by the item that is needed, then the one that needs it.
	Dependencies = newTable("coop_need", byLedger, func(d messages.Dependency) Key { return Key{d.Needed, d.By} })
	// ItemReplies is keyed by item and id.
	ItemReplies = newTable("coop_reply", byLedger, func(r messages.ItemReply) Key { return Key{r.Item, r.ID} })
	// WorkReports is keyed by item and id.
	WorkReports = newTable("coop_report", byLedger, func(r messages.WorkReport) Key { return Key{r.Item, r.ID} })
	// CoopEvents is keyed by item, which may be empty, and id.
	CoopEvents = newTable("coop_event", byLedger, func(e messages.CoopEvent) Key { return Key{e.Item, e.ID} })
)

// Coop's workers and their holds.
var (
	// Enrollments is keyed by id.
	Enrollments = newTable("coop_enrollment", byLedger, func(e messages.Enrollment) Key { return Key{e.ID} })
	// EnrollmentsBySession lists those that are not retired, by worker and session.
	EnrollmentsBySession = newIndex(Enrollments, "session", func(e messages.Enrollment) (Key, bool) {
		return Key{e.Worker, e.Session}, !e.Retired
	})
	// RetiredEnrollments lists the others in the same way.
	RetiredEnrollments = newIndex(Enrollments, "retired", func(e messages.Enrollment) (Key, bool) {
		return Key{e.Worker, e.Session}, e.Retired
	})
	// EnrollmentsBySighting lists those that are not retired, by whether they are idle and when they last called.
	EnrollmentsBySighting = newIndex(Enrollments, "seen", func(e messages.Enrollment) (Key, bool) {
		return Key{e.Idle(), e.SeenAt}, !e.Retired
	})

	// Bindings is keyed by id.
	Bindings = newTable("coop_binding", byLedger, func(b messages.Binding) Key { return Key{b.ID} })

	// Envelopes is keyed by id.
	Envelopes = newTable("coop_envelope", byLedger, func(e messages.Envelope) Key { return Key{e.ID} })
	// Inboxes lists queued and fetched envelopes by enrollment.
	Inboxes = newIndex(Envelopes, "inbox", func(e messages.Envelope) (Key, bool) {
		return Key{e.Enrollment}, e.State == messages.EnvelopeQueued || e.State == messages.EnvelopeFetched
	})
	// QueuedEnvelopes lists queued envelopes by when they expire.
	QueuedEnvelopes = newIndex(Envelopes, "queued", func(e messages.Envelope) (Key, bool) {
		return Key{e.ExpiresAt}, e.State == messages.EnvelopeQueued && e.Reply == ""
	})
)

// What is owed, and the reviews of it.
var (
	// Obligations is keyed by id, and holds only those that are live.
	Obligations = newTable("coop_obligation", byLedger, func(o messages.Obligation) Key { return Key{o.ID} })
	// ObligationsByItem lists each item's one obligation.
	ObligationsByItem = newIndex(Obligations, "item", func(o messages.Obligation) (Key, bool) {
		return Key{o.Item}, true
	})
	// ObligationsByDue lists the Coop chief's obligations by due time.
	ObligationsByDue = newIndex(Obligations, "due", func(o messages.Obligation) (Key, bool) {
		return Key{o.DueAt}, o.Cause.Reviewable()
	})
	// Offers lists the unassigned obligations that are not parked.
	Offers = newIndex(Obligations, "offer", func(o messages.Obligation) (Key, bool) {
		return nil, o.Cause == messages.CauseUnassigned && !o.Parked
	})

	// Reviews is keyed by id.
	Reviews = newTable("coop_run", byLedger, func(r messages.Review) Key { return Key{r.ID} })
	// CoopRole holds at most one record, under the empty key.
	CoopRole = newTable("coop_role", byLedger, func(messages.CoopRole) Key { return nil })
	// CoopPace holds at most one record, under the empty key.
	CoopPace = newTable("coop_pace", byLedger, func(messages.Pace) Key { return nil })
)
