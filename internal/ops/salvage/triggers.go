package salvage

import (
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

// triggers drops every run that is owed, because its start may be what was lost, or its input.
// The id of a dropped delivery is forgotten, so that the owner can have it sent again.
func (m *mender) triggers() {
	dropUnless(m, persistence.SeenDeliveries, func(seen messages.SeenDelivery) bool { return !persistence.Triggers.Has(m, seen.Job, seen.Trigger) })
	for trigger := range persistence.Triggers.Scan(m, everything) {
		persistence.Triggers.Remove(m.Batch, trigger)
		m.note("hook deliveries, retries and runs after another job will not run, since they may have", 1, trigger.At)
	}
	dropUnless(m, persistence.TriggerInputs, func(messages.TriggerInput) bool { return false })
	known := func(id messages.JobID) bool { return persistence.Jobs.Has(m, id) || persistence.RemovedJobs.Has(m, id) }
	dropUnless(m, persistence.WatchBaselines, func(baseline messages.WatchBaseline) bool { return known(baseline.Job) })
	dropUnless(m, persistence.PingTexts, func(text messages.PingText) bool { return known(text.Job) })
}
