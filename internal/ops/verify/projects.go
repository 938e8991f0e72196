package verify

import (
	"slices"

	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

// verified checks that a project's item waits for the engine only when the engine knows of it, and is done only when it has landed.
func (c *checker) verified(item messages.Item) {
	v, found := persistence.Verifications.Get(c, item.ID, item.Verification)
	if item.Verification != "" && !found {
		c.failf("%s rests on %s, which is not there", item.ID, item.Verification)
	}
	owed, _ := persistence.First(persistence.ObligationsByItem.Scan(c, persistence.Under(item.ID)))
	if owed.Cause.Reviewable() == (v.Unfinished() || v.AwaitsOwner()) {
		c.failf("%s waits for %q, which does not fit its verification", item.ID, owed.Cause)
	}
	if item.Project != "" && item.State == messages.ItemDone && v.Landing != messages.Landed && !c.overridden(item.ID) {
		c.failf("%s is done, and has not landed", item.ID)
	}
}

func (c *checker) overridden(id messages.ItemID) bool {
	events := slices.Collect(persistence.CoopEvents.Scan(c, persistence.Under(id)))
	return slices.ContainsFunc(events, func(event messages.CoopEvent) bool { return event.Action == messages.DeedOverride })
}

func (c *checker) verifications() {
	for v := range persistence.Verifications.Scan(c, everything) {
		item, found := persistence.Items.Get(c, v.Item)
		switch {
		case !found:
			c.failf("%s is about %s, which is not there", v.ID, v.Item)
		case v.Unfinished() && item.Verification != v.ID:
			c.failf("%s is unfinished, and %s has moved on", v.ID, v.Item)
		case v.Landing == messages.Landed && !v.Passed() && !v.Overridden:
			c.failf("%s landed without passing", v.ID)
		}
	}
}
