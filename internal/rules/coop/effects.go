package coop

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/pippa-runtime/pippa/messages"
)

func (b *decisionBatch) deferReview(d messages.Decision, on subject) error {
	return b.wait(d, on, defaultDefer)
}

func (b *decisionBatch) escalate(d messages.Decision, on subject) error {
	b.sendMessage(d, on)
	return b.wait(d, on, defaultEscalate)
}

func (b *decisionBatch) parkReview(d messages.Decision, on subject) error {
	if on.gone {
		return nil
	}
	b.sendMessage(d, on)
	if !b.changedDuringWake(on.obligation) {
		b.park(on.obligation)
	}
	b.recordDecision(d, messages.CoopEvent{Item: on.item.ID})
	return nil
}

func (b *decisionBatch) sendMessage(d messages.Decision, on subject) {
	if !on.gone && b.tellOwner(&on.item, on.reviewed, cmp.Or(strings.TrimSpace(d.Message), d.Reason)) {
		b.changed = true
	}
}

// wait puts the obligation off by the decision's seconds or, if it gives none, by delay.
func (b *decisionBatch) wait(d messages.Decision, on subject, delay time.Duration) error {
	if d.Seconds != nil {
		least, most := int(minDelay.Seconds()), int(maxDelay.Seconds())
		if *d.Seconds < least || *d.Seconds > most {
			return messages.Invalid.Errorf("seconds must be from %d to %d (30 days), not %d", least, most, *d.Seconds)
		}
		delay = time.Duration(*d.Seconds) * time.Second
	}
	if on.gone {
		return nil
	}
	if !b.changedDuringWake(on.obligation) {
		b.postpone(on.obligation, delay)
	}
	b.recordDecision(d, messages.CoopEvent{Item: on.item.ID})
	return nil
}

// changedDuringWake reports whether something arrived during the wake. Then the obligation's due time stands.
func (b *decisionBatch) changedDuringWake(obligation messages.Obligation) bool {
	return b.run != nil && slices.ContainsFunc(b.run.Obligations, func(reviewed messages.Reviewed) bool {
		return reviewed.ID == obligation.ID && reviewed.Stirs != obligation.Stirs
	})
}

func (b *decisionBatch) abandon(d messages.Decision, on subject) error {
	b.end(&on.item, messages.ItemAbandoned)
	b.recordDecision(d, messages.CoopEvent{Item: on.item.ID})
	return nil
}

func (b *decisionBatch) checkFences(d messages.Decision, on subject) error {
	item := on.item
	binding, bound := b.Tx.Binding(item.BindingID)
	switch {
	case b.run == nil && d.Binding != "" && (d.Binding != binding.ID || d.Generation != 0 && d.Generation != binding.Generation):
		return messages.Conflict.Errorf("%s has changed hands since you looked; look at it again", item.ID)
	case !bound && d.Binding != "":
		return messages.Conflict.Errorf("%s has no binding now, so leave out binding_id", item.ID)
	case bound && (d.Binding == "" || d.Generation == 0):
		return messages.Invalid.Errorf("%s is bound work, so give binding_id and generation", item.ID)
	case bound && (d.Binding != binding.ID || d.Generation != binding.Generation):
		return messages.Conflict.Errorf("%s is held under %s at generation %d, not %s at %d",
			item.ID, binding.ID, binding.Generation, d.Binding, d.Generation)
	case b.run != nil && editedSinceAccepted(item, binding):
		return messages.Conflict.Errorf("%s is at revision %d but its worker accepted %d; wait for the worker or tell the owner",
			item.ID, item.Revision, binding.Revision)
	case item.Moves != on.reviewed.Moves:
		return messages.Conflict.Errorf("%s gained a report, a reply or an owner's move after the review was built", item.ID)
	case b.ownerSpoke:
		return messages.Conflict.Errorf("the owner wrote to the Coop chief during the wake; decide again with those words in mind")
	}
	return nil
}

func (b *decisionBatch) closeItem(d messages.Decision, on subject) error {
	item := on.item
	if binding, bound := b.Tx.Binding(item.BindingID); bound && binding.Revision == 0 {
		return messages.Conflict.Errorf("%s was never accepted by its worker, so it can be released or abandoned but not closed", item.ID)
	}
	state := cmp.Or(normalize(d.Disposition), messages.ItemDone)
	if state != messages.ItemDone && state != messages.ItemClosed {
		return messages.Invalid.Errorf("disposition is done or closed, not %q", d.Disposition)
	}
	if err := b.checkUpToDate(item); err != nil && state == messages.ItemDone {
		return err
	}
	lands := item.Project != "" && state == messages.ItemDone
	if d.Override && (b.run != nil || !lands) {
		return messages.Invalid.Errorf("override is only for the owner, to close a project's item as done")
	}
	// An override rests on the owner's word.
	if err := b.checkEvidence(item, d.Evidence); err != nil && (!d.Override || d.Evidence != nil) {
		return err
	}
	if lands {
		return b.closeToLand(d, item)
	}
	b.end(&item, state)
	b.recordDecision(d, messages.CoopEvent{Item: item.ID, Evidence: d.Evidence})
	return nil
}

func (b *decisionBatch) release(d messages.Decision, on subject) error {
	item := on.item
	if item.State != messages.ItemHeld {
		return messages.Invalid.Errorf("%s is not held, so it cannot be released", item.ID)
	}
	b.clearHold(&item)
	item.State = messages.ItemOpen
	if b.run != nil {
		item.Releases++
	}
	b.updateReadiness(&item)
	b.save(&item)
	b.recordDecision(d, messages.CoopEvent{Item: item.ID})
	b.parkIfReleasedTooOften(&item)
	return nil
}

func (b *decisionBatch) adopt(d messages.Decision, on subject) error {
	item, take := on.item, on.item.Take
	switch {
	case take == nil:
		return messages.Invalid.Errorf("%s is not a legacy take", item.ID)
	case take.Session == "":
		return messages.Invalid.Errorf("the take of %s recorded no session, so there is nothing to bind it to", item.ID)
	}
	enrollment, found := b.Tx.Session(take.Worker, take.Session)
	if !found {
		enrollment = b.enroll(take.Worker, take.Session)
	}
	b.dropObligation(item.ID)
	if binding := b.bind(&item, enrollment, take.Revision); editedSinceAccepted(item, binding) {
		b.dispatch(item, binding)
		b.setObligation(item.ID, messages.CauseRevised, "")
	}
	b.recordDecision(d, messages.CoopEvent{Item: item.ID, Session: take.Session})
	return nil
}

func (b *decisionBatch) enrollment(id messages.EnrollmentID) (messages.Enrollment, error) {
	enrollment, found := b.Tx.Enrollment(id)
	switch {
	case !found:
		return enrollment, messages.Invalid.Errorf("enrollment_id: there is no worker session %q", id)
	case enrollment.Retired:
		return enrollment, messages.Conflict.Errorf("%s is retired", id)
	}
	return enrollment, nil
}

func (b *decisionBatch) assign(d messages.Decision, _ subject) error {
	item, found := b.Tx.Item(d.Item)
	if !found {
		return messages.Invalid.Errorf("item_id: there is no item %q", d.Item)
	}
	enrollment, err := b.enrollment(d.Enrollment)
	if err != nil {
		return err
	}
	b.noteOwnerDecision(&item, false)
	if err := b.assignTo(&item, enrollment); err != nil {
		return err
	}
	b.recordDecision(d, messages.CoopEvent{Item: item.ID, Session: enrollment.Session})
	return nil
}

func (b *decisionBatch) retireSession(d messages.Decision, _ subject) error {
	enrollment, err := b.enrollment(d.Enrollment)
	if err != nil {
		return err
	}
	enrollment.Dismissed = true
	if _, err := b.retire(enrollment); err != nil {
		return err
	}
	b.recordDecision(d, messages.CoopEvent{Session: enrollment.Session})
	return nil
}

func (b *decisionBatch) resend(d messages.Decision, _ subject) error {
	envelope, found := b.Tx.Envelope(d.Envelope)
	switch {
	case !found:
		return messages.Invalid.Errorf("envelope_id: nothing called %q was sent to a worker", d.Envelope)
	case envelope.State != messages.EnvelopeExpired:
		return messages.Conflict.Errorf("what was sent to the worker of %s is %s; it can be sent again only once it has expired", envelope.Item, envelope.State)
	}
	item := must(b.Tx.Item(envelope.Item))
	b.noteOwnerDecision(&item, false)
	b.queue(envelope)
	if obligation := must(b.Tx.ObligationOf(item.ID)); obligation.Cause == messages.CauseUndelivered {
		obligation.Cause = messages.CauseSilence
		if binding := must(b.Tx.Binding(envelope.Binding)); editedSinceAccepted(item, binding) {
			obligation.Cause = messages.CauseRevised
		}
		b.Tx.PutObligation(obligation)
		if !b.changedDuringWake(obligation) {
			b.postpone(obligation, b.Settings.Coop.Silence.Std())
		}
	}
	b.recordDecision(d, messages.CoopEvent{Item: item.ID})
	return nil
}
