package salvage

import (
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

// verifications keeps one under way only where its item and obligation agree with it. Other held work goes to a review.
func (m *mender) verifications() {
	dropUnless(m, persistence.Verifications, func(v messages.Verification) bool { return persistence.Items.Has(m, v.Item) })
	for v := range persistence.Verifications.Scan(m, everything) {
		item := persistence.Items.MustGet(m, v.Item)
		owed, _ := persistence.First(persistence.ObligationsByItem.Scan(m, persistence.Under(item.ID)))
		current := item.Verification == v.ID && item.State == messages.ItemHeld && owed.Cause.Reviewable() != (v.Unfinished() || v.AwaitsOwner())
		if !current && !v.Outdated && v.Landing != messages.Landed {
			persistence.Verifications.Put(m.Batch, v.Lapsed())
			m.note("verifications have lost their item's hold, and count for nothing", 1, v.At)
		}
	}
	for item := range persistence.Items.Scan(m, everything) {
		v, found := persistence.Verifications.Get(m, item.ID, item.Verification)
		if item.Verification != "" && !found {
			item.Verification = ""
			persistence.Items.Put(m.Batch, item)
			m.note("Coop items have lost their verification", 1, item.UpdatedAt)
		}
		owed, _ := persistence.First(persistence.ObligationsByItem.Scan(m, persistence.Under(item.ID)))
		if !owed.Cause.Reviewable() && !v.Unfinished() && !v.AwaitsOwner() {
			owed.Cause, owed.Report, owed.DueAt = messages.CauseSilence, "", m.now
			persistence.Obligations.Put(m.Batch, owed)
		}
		if item.Project != "" && item.State == messages.ItemDone && v.Landing != messages.Landed {
			persistence.CoopEvents.Put(m.Batch, messages.CoopEvent{
				ID: persistence.NextID[messages.EventID](m.Batch, "event"), Item: item.ID, Actor: messages.Engine,
				Action: messages.DeedOverride, Reason: "the salvaged store has no record of a landing", At: m.now,
			})
		}
	}
}
