package coop

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/pippa-runtime/pippa/messages"
)

// wait is defer, escalate and park.
func (s *sitting) wait(d messages.Decision, on subject) error {
	delay, err := delayOf(d)
	if err != nil || on.settled {
		return err
	}
	if d.Action != messages.ActionDefer && s.tell(&on.item, on.reviewed, cmp.Or(strings.TrimSpace(d.Message), d.Reason)) {
		s.changed = true
	}
	switch {
	case s.stirred(on.obligation):
	case d.Action == messages.ActionPark:
		s.park(on.obligation)
	default:
		s.postpone(on.obligation, delay)
	}
	s.note(d, messages.CoopEvent{Item: on.item.ID})
	return nil
}

// stirred reports whether something arrived during the wake. Then the obligation's due time stands.
func (s *sitting) stirred(obligation messages.Obligation) bool {
	return s.run != nil && slices.ContainsFunc(s.run.Obligations, func(reviewed messages.Reviewed) bool {
		return reviewed.ID == obligation.ID && reviewed.Stirs != obligation.Stirs
	})
}

func delayOf(d messages.Decision) (time.Duration, error) {
	least, most := int(minDelay.Seconds()), int(maxDelay.Seconds())
	switch {
	case d.Action == messages.ActionPark:
		return 0, nil
	case d.Seconds == nil && d.Action == messages.ActionEscalate:
		return defaultEscalate, nil
	case d.Seconds == nil:
		return defaultDefer, nil
	case *d.Seconds < least || *d.Seconds > most:
		return 0, messages.Invalid.Errorf("seconds must be from %d to %d (30 days), not %d", least, most, *d.Seconds)
	}
	return time.Duration(*d.Seconds) * time.Second, nil
}

// endHold is close, release and abandon.
func (s *sitting) endHold(d messages.Decision, on subject) error {
	if err := s.checkFences(d, on); err != nil {
		return err
	}
	switch d.Action {
	case messages.ActionClose:
		return s.closeItem(d, on.item)
	case messages.ActionRelease:
		return s.release(d, on.item)
	default:
		s.end(&on.item, messages.ItemAbandoned)
		s.note(d, messages.CoopEvent{Item: on.item.ID})
		return nil
	}
}

func (s *sitting) checkFences(d messages.Decision, on subject) error {
	item := on.item
	binding, bound := s.Books.Binding(item.BindingID)
	switch {
	case !bound && d.Binding != "":
		return messages.Conflict.Errorf("%s has no binding now, so leave out binding_id", item.ID)
	case bound && (d.Binding == "" || d.Generation == 0):
		return messages.Invalid.Errorf("%s is bound work, so give binding_id and generation", item.ID)
	case bound && (d.Binding != binding.ID || d.Generation != binding.Generation):
		return messages.Conflict.Errorf("%s is held under %s at generation %d, not %s at %d",
			item.ID, binding.ID, binding.Generation, d.Binding, d.Generation)
	case bound && binding.Revision == 0 && d.Action == messages.ActionClose:
		return messages.Conflict.Errorf("%s was never accepted, so it can be released or abandoned but not closed", binding.ID)
	case s.run != nil && editedUnder(item, binding):
		return messages.Conflict.Errorf("%s is at revision %d but its worker accepted %d; wait for the worker or tell the owner",
			item.ID, item.Revision, binding.Revision)
	case item.Moves != on.reviewed.Moves:
		return messages.Conflict.Errorf("%s gained a report, a reply or an owner's move after the review was built", item.ID)
	}
	return nil
}

func (s *sitting) closeItem(d messages.Decision, item messages.Item) error {
	state := cmp.Or(word(d.Disposition), messages.ItemDone)
	if state != messages.ItemDone && state != messages.ItemClosed {
		return messages.Invalid.Errorf("disposition is done or closed, not %q", d.Disposition)
	}
	if err := s.checkEvidence(item, d.Evidence); err != nil {
		return err
	}
	s.end(&item, state)
	s.note(d, messages.CoopEvent{Item: item.ID, Evidence: d.Evidence})
	return nil
}

func (s *sitting) release(d messages.Decision, item messages.Item) error {
	if item.State != messages.ItemHeld {
		return messages.Invalid.Errorf("%s is not held, so it cannot be released", item.ID)
	}
	s.unhold(&item)
	item.State = messages.ItemOpen
	if s.run != nil {
		item.Releases++
	}
	s.reassess(&item)
	s.save(&item)
	s.note(d, messages.CoopEvent{Item: item.ID})
	if item.Hindrance == messages.AwaitsOwner {
		obligation := s.owe(item.ID, messages.CauseUnassigned, "")
		s.parkAsEngine(&item, obligation, s.snapshot(item, obligation),
			fmt.Sprintf("Released %d times without being finished. Reply, edit or assign it to try again.", maxReleases))
	}
	return nil
}

func (s *sitting) adopt(d messages.Decision, on subject) error {
	item, take := on.item, on.item.Take
	switch {
	case take == nil:
		return messages.Invalid.Errorf("%s is not a legacy take", item.ID)
	case take.Session == "":
		return messages.Invalid.Errorf("the take of %s recorded no session, so there is nothing to bind it to", item.ID)
	}
	enrollment, found := s.Books.Session(take.Worker, take.Session)
	if !found {
		enrollment = s.enroll(take.Worker, take.Session)
	}
	s.settle(item.ID)
	if binding := s.bind(&item, enrollment, take.Revision); editedUnder(item, binding) {
		s.dispatch(item, binding)
		s.owe(item.ID, messages.CauseRevised, "")
	}
	s.note(d, messages.CoopEvent{Item: item.ID, Session: take.Session})
	return nil
}

func (s *sitting) enrollment(id messages.EnrollmentID) (messages.Enrollment, error) {
	enrollment, found := s.Books.Enrollment(id)
	switch {
	case !found:
		return enrollment, messages.Invalid.Errorf("enrollment_id: there is no enrollment %q", id)
	case enrollment.Retired:
		return enrollment, messages.Conflict.Errorf("%s is retired", id)
	}
	return enrollment, nil
}

func (s *sitting) assign(d messages.Decision) error {
	item, found := s.Books.Item(d.Item)
	if !found {
		return messages.Invalid.Errorf("item_id: there is no item %q", d.Item)
	}
	enrollment, err := s.enrollment(d.Enrollment)
	if err != nil {
		return err
	}
	s.ownerDecided(&item, d.Action)
	if err := s.hold(&item); err != nil {
		return err
	}
	binding := s.bind(&item, enrollment, 0)
	s.dispatch(item, binding)
	s.note(d, messages.CoopEvent{Item: item.ID, Session: enrollment.Session})
	return nil
}

func (s *sitting) retireSession(d messages.Decision) error {
	enrollment, err := s.enrollment(d.Enrollment)
	if err != nil {
		return err
	}
	if _, err := s.retire(enrollment); err != nil {
		return err
	}
	s.note(d, messages.CoopEvent{Session: enrollment.Session})
	return nil
}

func (s *sitting) resend(d messages.Decision) error {
	envelope, found := s.Books.Envelope(d.Envelope)
	switch {
	case !found:
		return messages.Invalid.Errorf("envelope_id: there is no envelope %q", d.Envelope)
	case envelope.State != messages.EnvelopeExpired:
		return messages.Conflict.Errorf("%s is %s; only an expired envelope can be sent again", envelope.ID, envelope.State)
	}
	item, _ := s.Books.Item(envelope.Item)
	s.ownerDecided(&item, d.Action)
	s.queue(envelope)
	if obligation, _ := s.Books.ObligationOf(item.ID); obligation.Cause == messages.CauseUndelivered {
		obligation.Cause = messages.CauseSilence
		if binding, _ := s.Books.Binding(envelope.Binding); editedUnder(item, binding) {
			obligation.Cause = messages.CauseRevised
		}
		s.Books.PutObligation(obligation)
		if !s.stirred(obligation) {
			s.postpone(obligation, s.Settings.Coop.Silence.Std())
		}
	}
	s.note(d, messages.CoopEvent{Item: item.ID})
	return nil
}
