package salvage

import (
	"cmp"
	"time"

	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

// lostItems puts an abandoned item in the place of each that is lost, so that its replies, reports and events stay.
func (m *mender) lostItems() {
	standIn := func(id messages.ItemID, at time.Time) {
		if id != "" && !persistence.Items.Has(m, id) {
			persistence.Items.Put(m.Batch, messages.Item{
				ID: id, Kind: messages.ItemTask, Title: lostText, State: messages.ItemAbandoned, Revision: 1, CreatedAt: at, UpdatedAt: m.now,
			})
			m.note("Coop items are lost, and are shown as abandoned", 1, at)
		}
	}
	for event := range persistence.CoopEvents.Scan(m, everything) {
		standIn(event.Item, event.At)
	}
	for reply := range persistence.ItemReplies.Scan(m, everything) {
		standIn(reply.Item, reply.At)
	}
	for report := range persistence.WorkReports.Scan(m, everything) {
		standIn(report.Item, report.At)
		if !persistence.Bindings.Has(m, report.Binding) {
			persistence.Bindings.Put(m.Batch, messages.Binding{
				ID: report.Binding, Item: report.Item, Worker: report.Worker, Generation: report.Generation, Revision: report.Revision, Ended: true,
			})
		}
	}
	for binding := range persistence.Bindings.Scan(m, everything) {
		standIn(binding.Item, time.Time{})
	}
	for item := range persistence.Items.Scan(m, everything) {
		for _, needed := range item.Needs {
			standIn(needed, item.CreatedAt)
		}
	}
}

// holds ends each hold that its item, its binding and its enrollment do not agree on.
func (m *mender) holds() {
	held := map[messages.EnrollmentID]int{}
	for binding := range persistence.Bindings.Scan(m, everything) {
		item := persistence.Items.MustGet(m, binding.Item)
		enrollment, enrolled := persistence.Enrollments.Get(m, binding.Enrollment)
		current := item.BindingID == binding.ID && item.Generation == binding.Generation && item.Revision >= binding.Revision
		binding.Ended = binding.Ended || !current || !enrolled || enrollment.Retired
		persistence.Bindings.Put(m.Batch, binding)
		if !binding.Ended {
			held[binding.Enrollment]++
		}
		// No later hold may have the generation of an earlier one.
		if binding.Generation > item.Generation {
			item.Generation = binding.Generation
			persistence.Items.Put(m.Batch, item)
		}
	}
	for item := range persistence.ItemsByState.Scan(m, persistence.Under(messages.ItemHeld)) {
		binding, found := persistence.Bindings.Get(m, item.BindingID)
		if item.Take == nil && (!found || binding.Ended) {
			item.State, item.BindingID = messages.ItemOpen, ""
			persistence.Items.Put(m.Batch, item)
			m.note("Coop items have lost their hold, and are open", 1, item.UpdatedAt)
		}
	}
	for enrollment := range persistence.Enrollments.Scan(m, everything) {
		enrollment.Holds = held[enrollment.ID]
		persistence.Enrollments.Put(m.Batch, enrollment)
	}
	dropUnless(m, persistence.Envelopes, func(envelope messages.Envelope) bool {
		binding := persistence.Bindings.GetOrZero(m, envelope.Binding)
		inInbox := envelope.State == messages.EnvelopeQueued || envelope.State == messages.EnvelopeFetched
		return binding.ID != "" && (!inInbox || !binding.Ended && binding.Envelope == envelope.ID)
	})
	for binding := range persistence.Bindings.Scan(m, everything) {
		if binding.Envelope != "" && !persistence.Envelopes.Has(m, binding.Envelope) {
			binding.Envelope = ""
			persistence.Bindings.Put(m.Batch, binding)
		}
	}
}

// needs works out again what each item that has not ended waits for.
func (m *mender) needs() {
	dropUnless(m, persistence.Dependencies, func(need messages.Dependency) bool { return persistence.Items.Has(m, need.By) })
	for item := range persistence.Items.Scan(m, everything) {
		if item.State.Ended() || len(item.Needs) == 0 {
			continue
		}
		var hindrance messages.Hindrance
		for _, id := range item.Needs {
			persistence.Dependencies.Put(m.Batch, messages.Dependency{Needed: id, By: item.ID})
			if state := persistence.Items.MustGet(m, id).State; !state.Ended() {
				hindrance = cmp.Or(hindrance, messages.AwaitsNeeds)
			} else if state != messages.ItemDone {
				hindrance = messages.Stranded
			}
		}
		if item.State == messages.ItemOpen && item.Hindrance != messages.AwaitsOwner {
			item.Hindrance = hindrance
			persistence.Items.Put(m.Batch, item)
		}
	}
}

// obligations leaves each item its newest one that fits it, and makes one that is due where work would be forgotten.
func (m *mender) obligations() {
	dropUnless(m, persistence.Obligations, func(owed messages.Obligation) bool {
		item, found := persistence.Items.Get(m, owed.Item)
		newest, _ := persistence.First(persistence.ObligationsByItem.Scan(m, persistence.Range{Prefix: persistence.Key{owed.Item}, Reverse: true}))
		aboutOpenWork := owed.Cause == messages.CauseUnassigned || owed.Cause == messages.CauseStranded
		return found && !item.State.Ended() && newest.ID == owed.ID && aboutOpenWork == (item.State == messages.ItemOpen) &&
			(owed.Report == "" || persistence.WorkReports.Has(m, owed.Item, owed.Report))
	})
	for item := range persistence.Items.Scan(m, everything) {
		var cause messages.Cause
		switch {
		case item.Take != nil:
			cause = messages.CauseLegacyTake
		case item.State == messages.ItemHeld:
			cause = messages.CauseSilence
		case item.State == messages.ItemOpen && item.Hindrance == messages.Stranded:
			cause = messages.CauseStranded
		}
		if cause != "" && persistence.ObligationsByItem.Count(m, persistence.Under(item.ID)) == 0 {
			id := persistence.NextID[messages.ObligationID](m.Batch, "ob")
			persistence.Obligations.Put(m.Batch, messages.Obligation{ID: id, Item: item.ID, Cause: cause, DueAt: m.now})
			m.note("Coop items have lost their obligation, and will be reviewed", 1, item.UpdatedAt)
		}
	}
}

// reviews fails the one under way, whose turn has been ended.
func (m *mender) reviews() {
	for review := range persistence.Reviews.Scan(m, everything) {
		if review.State.Live() {
			review.State, review.Error, review.EndedAt = messages.ReviewFailed, "the store was damaged before the wake was seen to end", m.now
			persistence.Reviews.Put(m.Batch, review)
			m.note("wakes had not ended, and are marked failed", 1, review.CreatedAt)
		}
	}
	if pace := persistence.CoopPace.GetOrZero(m); pace.Live != "" {
		pace.Live, pace.Brief = "", ""
		persistence.CoopPace.Put(m.Batch, pace)
	}
}
