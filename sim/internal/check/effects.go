package check

import (
	"maps"
	"slices"
	"time"

	"github.com/pippa-runtime/pippa/messages"
)

// What a decision with no seconds waits, and how often work is released before it goes to the owner.
const (
	deferredFor  = 5 * time.Minute
	escalatedFor = time.Hour
	mostReleases = 3
)

// effects is the books on sessions and their envelopes.
type effects struct {
	sessions  map[messages.EnrollmentID]messages.Enrollment
	envelopes map[messages.EnvelopeID]messages.Envelope
	// added holds the item that each request id got.
	added map[string]messages.ItemID
}

func newEffects() effects {
	return effects{
		sessions: map[messages.EnrollmentID]messages.Enrollment{}, envelopes: map[messages.EnvelopeID]messages.Envelope{},
		added: map[string]messages.ItemID{},
	}
}

// awaited reports whether the envelope belongs in its worker's inbox.
func awaited(envelope messages.Envelope) bool {
	return envelope.State == messages.EnvelopeQueued || envelope.State == messages.EnvelopeFetched
}

// checkEffects runs once the ledger's books have taken in a commit, and wants each event and report in it to have had its effect.
func (c *Checker) checkEffects(changes []messages.Change) {
	last := map[messages.ItemID]messages.CoopEvent{}
	var items []messages.ItemID
	for _, change := range changes {
		switch record := change.Record.(type) {
		case messages.Enrollment:
			c.sessions[record.ID] = record
		case messages.Envelope:
			c.takeEnvelope(record)
		case messages.CoopEvent:
			last[record.Item] = record
		case messages.Item:
			items = append(items, record.ID)
		}
	}
	for _, change := range changes {
		switch record := change.Record.(type) {
		case messages.WorkReport:
			c.checkReportEffect(record)
		case messages.Review:
			c.checkDecisionsRecorded(record, changes)
		case messages.CoopEvent:
			// A later event in the commit may have changed the item again.
			if record.ID == last[record.Item].ID && record.Item != "" && !c.tookEffect(record, c.item(record.Item)) {
				c.Fail(DecisionTakesEffect, "%s by %s left %s %s, owing %+v", record.Action, record.Actor, record.Item, c.item(record.Item).State, c.item(record.Item).owed)
			}
		}
	}
	if len(items) > 0 {
		c.checkReadiness(items)
		c.checkSessions()
	}
}

func (c *Checker) takeEnvelope(envelope messages.Envelope) {
	c.envelopes[envelope.ID] = envelope
	if envelope.State != messages.EnvelopeQueued || envelope.Reply != "" {
		return
	}
	settings := c.settings().Coop
	c.within(settings.EnvelopeTTL.Std()+settings.Tick.Std(), func() bool {
		now := c.envelopes[envelope.ID]
		return now.State != messages.EnvelopeQueued || now.Reply != "" || c.liveReview != nil || now.ExpiresAt.After(c.kernel.Now().Add(-lateness))
	}, "%s is still queued", envelope.ID)
}

func (c *Checker) tookEffect(event messages.CoopEvent, item *work) bool {
	var owed messages.Obligation
	if len(item.owed) > 0 {
		owed = item.owed[0]
	}
	hold := c.bindings[item.BindingID]
	sent := c.envelopes[hold.Envelope]
	switch event.Action { //nolint:exhaustive // The other events only record what another check judges.
	case "defer":
		return c.stirred(event, owed) || c.putOff(event, owed, deferredFor)
	case "escalate":
		return item.Told != "" && (c.stirred(event, owed) || c.putOff(event, owed, escalatedFor))
	case "park":
		return item.Told != "" && (c.stirred(event, owed) || owed.Parked && owed.DueAt.Sub(c.kernel.Now()) > escalatedFor)
	case "close":
		return item.State == messages.ItemDone || item.State == messages.ItemClosed || owed.Cause == messages.CauseLanding
	case "abandon":
		return item.State == messages.ItemAbandoned && len(item.owed) == 0
	case "release", messages.DeedReopen:
		return item.State == messages.ItemOpen
	case "assign", messages.DeedMove:
		return c.sessions[hold.Enrollment].Session == event.Session && sent.State == messages.EnvelopeQueued && sent.Revision == item.Revision
	case "adopt":
		return item.Take == nil && c.sessions[hold.Enrollment].Session == event.Session && (hold.Revision == item.Revision || awaited(sent))
	case "resend":
		return sent.State == messages.EnvelopeQueued && owed.Cause != messages.CauseUndelivered
	case messages.DeedEdit:
		return hold.ID == "" || hold.Revision == item.Revision || sent.Revision == item.Revision
	case messages.DeedTake:
		return owed.Cause == messages.CauseLegacyTake
	case messages.DeedClaim:
		return owed.Cause == messages.CauseSilence && c.about(owed.DueAt, c.settings().Coop.Silence.Std())
	case messages.DeedAccept:
		return owed.Cause == messages.CauseSilence
	case messages.DeedExpire:
		return sent.State == messages.EnvelopeExpired && owed.Cause != messages.CauseSilence && owed.Cause != messages.CauseRevised
	case messages.DeedLand:
		return item.State == messages.ItemDone
	default:
		return true
	}
}

// stirred reports whether news came while a wake was deciding, so that its wait does not apply. An offer goes with its worker.
func (c *Checker) stirred(event messages.CoopEvent, owed messages.Obligation) bool {
	woken := c.reviews[event.Review]
	return owed.ID == "" && c.item(event.Item).State == messages.ItemOpen ||
		woken != nil && !slices.ContainsFunc(woken.Obligations, func(given messages.Reviewed) bool { return given.ID == owed.ID && given.Stirs == owed.Stirs })
}

// putOff reports whether the obligation waits as long as was decided. No commit shows the seconds that the owner gave.
func (c *Checker) putOff(event messages.CoopEvent, owed messages.Obligation, wait time.Duration) bool {
	if woken := c.reviews[event.Review]; woken != nil {
		for _, decision := range woken.Decisions {
			if decision.Obligation == owed.ID && decision.Seconds != nil {
				wait = time.Duration(*decision.Seconds) * time.Second
			}
		}
	}
	return !owed.Parked && (c.about(owed.DueAt, wait) || event.Actor == messages.Owner && owed.DueAt.After(event.At))
}

// checkDecisionsRecorded wants an event for each applied decision, but for a wait on something that has gone.
func (c *Checker) checkDecisionsRecorded(review messages.Review, changes []messages.Change) {
	for _, decision := range review.Decisions {
		recorded := slices.ContainsFunc(changes, func(change messages.Change) bool {
			event, _ := change.Record.(messages.CoopEvent)
			return event.Review == review.ID && event.Action == messages.Deed(decision.Action)
		})
		item := c.obligations[decision.Obligation]
		gone := item != nil && (len(item.owed) == 0 || item.owed[0].ID != decision.Obligation)
		if !recorded && (!gone || !onlyWaits(decision.Action)) {
			c.Fail(DecisionTakesEffect, "%s applied %s, and recorded no such event", review.ID, decision.Action)
		}
		if decision.Action == "retire" && !c.sessions[decision.Enrollment].Retired {
			c.Fail(DecisionTakesEffect, "%s retired %s, which is still enrolled", review.ID, decision.Enrollment)
		}
	}
}

func onlyWaits(action messages.Action) bool {
	return action == "defer" || action == "escalate" || action == "park"
}

func (c *Checker) checkReportEffect(report messages.WorkReport) {
	item := c.item(report.Item)
	if len(item.owed) == 0 {
		return
	}
	owed, followed := item.owed[0], true
	switch {
	case owed.Parked && report.Kind != messages.WorkProgress:
		followed = owed.Fruitless > 0
	case report.Kind == messages.WorkProgress:
		followed = !owed.Parked && (owed.Cause != messages.CauseSilence || c.about(owed.DueAt, c.settings().Coop.Silence.Std()))
	case report.Kind == messages.WorkBlocked:
		followed = owed.Cause == messages.CauseBlocked && owed.Report == report.ID && c.about(owed.DueAt, 0)
	case report.Revision != 0 && report.Revision != item.Revision:
		followed = owed.Cause == messages.CauseRevised
	case item.Project == "":
		followed = owed.Cause == messages.CauseFinal && owed.Report == report.ID && c.about(owed.DueAt, 0)
	}
	if !followed {
		c.Fail(InputTakesEffect, "after a %s report, %s owes %+v", report.Kind, item.ID, owed)
	}
}

// checkReadiness looks at the open items that changed, and at those that need one that did.
func (c *Checker) checkReadiness(changed []messages.ItemID) {
	isChanged := func(id messages.ItemID) bool { return slices.Contains(changed, id) }
	for _, id := range slices.Sorted(maps.Keys(c.work)) {
		item := c.work[id]
		if item.State != messages.ItemOpen || !isChanged(id) && !slices.ContainsFunc(item.Needs, isChanged) {
			continue
		}
		wanted := c.hindranceOf(item)
		if stranded := len(item.owed) > 0 && item.owed[0].Cause == messages.CauseStranded; item.Hindrance != wanted || stranded != (wanted == messages.Stranded) {
			c.Fail(DecisionTakesEffect, "%s is hindered by %q and owes %+v, and what it needs makes that %q", id, item.Hindrance, item.owed, wanted)
		}
	}
}

func (c *Checker) hindranceOf(item *work) messages.Hindrance {
	needs := func(states ...messages.ItemState) bool {
		return slices.ContainsFunc(item.Needs, func(id messages.ItemID) bool { return slices.Contains(states, c.work[id].State) })
	}
	switch {
	case needs(messages.ItemClosed, messages.ItemAbandoned):
		return messages.Stranded
	case needs(messages.ItemOpen, messages.ItemHeld):
		return messages.AwaitsNeeds
	case item.Releases >= mostReleases:
		return messages.AwaitsOwner
	default:
		return ""
	}
}

// checkSessions wants no work with a session that has gone, and nothing in an inbox for a hold that has ended.
func (c *Checker) checkSessions() {
	for _, id := range slices.Sorted(maps.Keys(c.bindings)) {
		switch hold := c.bindings[id]; {
		case !hold.Ended && c.sessions[hold.Enrollment].Retired:
			c.Fail(OneHolder, "%s holds %s, and is retired", hold.Enrollment, hold.Item)
		case hold.Ended && awaited(c.envelopes[hold.Envelope]):
			c.Fail(DecisionTakesEffect, "%s has ended, and %s still offers it", id, hold.Envelope)
		}
	}
}
