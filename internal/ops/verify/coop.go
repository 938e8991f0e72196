package verify

import (
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

func (c *checker) items() {
	for item := range persistence.Items.Scan(c, everything) {
		held, bound, taken := item.State == messages.ItemHeld, item.BindingID != "", item.Take != nil
		switch owed := persistence.ObligationsByItem.Count(c, persistence.Under(item.ID)); {
		case held && owed == 0:
			c.failf("%s is held and would be forgotten: it has no obligation", item.ID)
		case owed > 1, owed == 1 && item.State.Ended():
			c.failf("%s is %s and has too many obligations", item.ID, item.State)
		}
		if held && bound == taken || !held && (bound || taken) {
			c.failf("%s is %s, which does not fit who holds it", item.ID, item.State)
		}
		binding := persistence.Bindings.GetOrZero(c, item.BindingID)
		if bound && (binding.Item != item.ID || binding.Ended || binding.Generation != item.Generation || binding.Revision > item.Revision) {
			c.failf("%s is held under %s, which is not its current binding", item.ID, item.BindingID)
		}
		c.needs(item)
		c.verified(item)
	}
	c.verifications()
}

func (c *checker) needs(item messages.Item) {
	for _, id := range item.Needs {
		needed, found := persistence.Items.Get(c, id)
		switch {
		case !found || !item.State.Ended() && !persistence.Dependencies.Has(c, id, item.ID):
			c.failf("%s needs %s, and would not hear of its end", item.ID, id)
		case item.Ready() && needed.State != messages.ItemDone:
			c.failf("%s is ready before %s is done", item.ID, id)
		}
	}
}

func (c *checker) holds() {
	holds := map[messages.EnrollmentID]int{}
	for binding := range persistence.Bindings.Scan(c, everything) {
		if binding.Ended {
			continue
		}
		holds[binding.Enrollment]++
		if item := persistence.Items.GetOrZero(c, binding.Item); item.BindingID != binding.ID {
			c.failf("%s has not ended, and no longer holds %s", binding.ID, binding.Item)
		}
		if enrollment, found := persistence.Enrollments.Get(c, binding.Enrollment); !found || enrollment.Retired {
			c.failf("%s belongs to %s, which is not enrolled", binding.ID, binding.Enrollment)
		}
	}
	for enrollment := range persistence.Enrollments.Scan(c, everything) {
		if enrollment.Holds != holds[enrollment.ID] {
			c.failf("%s counts %d holds, and has %d", enrollment.ID, enrollment.Holds, holds[enrollment.ID])
		}
	}
	for envelope := range persistence.Inboxes.Scan(c, everything) {
		if binding := persistence.Bindings.GetOrZero(c, envelope.Binding); binding.Ended || binding.Envelope != envelope.ID {
			c.failf("%s is in an inbox, and %s has moved on", envelope.ID, envelope.Binding)
		}
	}
}

// itemRecords checks that each record about an item has that item.
func (c *checker) itemRecords() {
	needsItem := func(record string, on messages.ItemID) {
		if !persistence.Items.Has(c, on) {
			c.failf("%s is about %s, which is not there", record, on)
		}
	}
	for reply := range persistence.ItemReplies.Scan(c, everything) {
		needsItem(string(reply.ID), reply.Item)
	}
	for event := range persistence.CoopEvents.Scan(c, everything) {
		if event.Item != "" {
			needsItem(string(event.ID), event.Item)
		}
	}
	for obligation := range persistence.Obligations.Scan(c, everything) {
		needsItem(string(obligation.ID), obligation.Item)
		if obligation.DueAt.IsZero() {
			c.failf("%s has no due time", obligation.ID)
		}
	}
	for report := range persistence.WorkReports.Scan(c, everything) {
		binding := persistence.Bindings.GetOrZero(c, report.Binding)
		if binding.Item != report.Item || binding.Generation != report.Generation || binding.Worker != report.Worker {
			c.failf("%s on %s is not from the worker that held it", report.ID, report.Item)
		}
	}
}

func (c *checker) reviews() {
	pace := persistence.CoopPace.GetOrZero(c)
	if review := persistence.Reviews.GetOrZero(c, pace.Live); pace.Live != "" && !review.State.Live() {
		c.failf("wakes wait for %s, which is not live", pace.Live)
	}
	for review := range persistence.Reviews.Scan(c, everything) {
		if review.State.Live() && review.ID != pace.Live {
			c.failf("%s is live, and nothing follows it", review.ID)
		}
	}
}
