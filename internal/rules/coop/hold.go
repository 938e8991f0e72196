package coop

import (
	"fmt"
	"strings"

	"github.com/pippa-runtime/pippa/messages"
)

// Claim gives an enrollment the named item, or the first that is ready.
func (l Ledger) Claim(worker messages.Sender, id messages.EnrollmentID, wanted messages.ItemID) (messages.Binding, error) {
	enrollment, err := l.CheckIn(worker, id)
	if err != nil {
		return messages.Binding{}, err
	}
	item, err := l.pick(worker, wanted)
	if err != nil {
		return messages.Binding{}, err
	}
	if binding, bound := l.Tx.Binding(item.BindingID); bound && binding.Enrollment == id {
		return l.Accept(worker, binding.ID, binding.Generation, item.Revision)
	}
	if err := l.checkMayTake(worker, item); err != nil {
		return messages.Binding{}, err
	}
	if err := l.startHold(&item); err != nil {
		return messages.Binding{}, err
	}
	enrollment.Claims = enrollment.Claims || wanted == ""
	binding := l.bind(&item, enrollment, item.Revision)
	l.record(messages.CoopEvent{Item: item.ID, Actor: worker, Action: messages.DeedClaim, Session: enrollment.Session})
	return binding, nil
}

func (l Ledger) pick(worker messages.Sender, wanted messages.ItemID) (messages.Item, error) {
	if wanted != "" {
		return l.item(wanted)
	}
	for item := range l.Tx.ReadyItems() {
		if l.mayTake(worker, item) {
			return item, nil
		}
	}
	return messages.Item{}, messages.NotFound.Errorf("no item is ready; wait on the inbox, or claim again later")
}

// Take records a legacy take.
func (l Ledger) Take(worker messages.Sender, id messages.ItemID, session string) (messages.Item, error) {
	item, err := l.item(id)
	if err != nil {
		return item, err
	}
	if item.Project != "" {
		return item, messages.Forbidden.Errorf("%s belongs to the project %s, so one of its workers must enroll and claim it", id, item.Project)
	}
	session = strings.TrimSpace(session)
	if len(session) > messages.MaxIDBytes {
		return item, messages.Invalid.Errorf("session holds at most %d bytes", messages.MaxIDBytes)
	}
	if err := l.startHold(&item); err != nil {
		return item, err
	}
	item.Take = &messages.Take{Worker: worker, Session: session, Revision: item.Revision}
	l.save(&item)
	l.setObligation(id, messages.CauseLegacyTake, "")
	l.record(messages.CoopEvent{Item: id, Actor: worker, Action: messages.DeedTake, Session: session})
	return item, nil
}

// startHold starts a new generation of a ready item. A binding or a take must follow.
func (l Ledger) startHold(item *messages.Item) error {
	if err := l.checkReady(*item); err != nil {
		return err
	}
	l.dropObligation(item.ID)
	item.State = messages.ItemHeld
	item.Generation++
	return nil
}

func (l Ledger) bind(item *messages.Item, to messages.Enrollment, accepted int) messages.Binding {
	binding := messages.Binding{
		ID: messages.BindingID(l.Tx.NextID("binding")), Item: item.ID,
		Enrollment: to.ID, Worker: to.Worker, Generation: item.Generation, Revision: accepted, Checkout: l.checkoutOf(*item),
	}
	l.Tx.PutBinding(binding)
	to.Holds++
	l.Tx.PutEnrollment(to)
	item.BindingID, item.Take = binding.ID, nil
	l.save(item)
	l.setObligation(item.ID, messages.CauseSilence, "")
	return binding
}

// clearHold ends whatever hold the item has, and what was owed about it.
func (l Ledger) clearHold(item *messages.Item) {
	if binding, bound := l.Tx.Binding(item.BindingID); bound {
		l.closeEnvelope(binding, messages.EnvelopeWithdrawn)
		l.leaveProject(*item, binding)
		binding.Ended = true
		l.Tx.PutBinding(binding)
		enrollment := must(l.Tx.Enrollment(binding.Enrollment))
		enrollment.Holds--
		enrollment.Retired = enrollment.Exited && enrollment.Holds == 0
		l.Tx.PutEnrollment(enrollment)
	}
	item.BindingID, item.Take = "", nil
	l.dropObligation(item.ID)
}

// ownHold returns a binding that is the worker's and still current, with its item.
func (l Ledger) ownHold(worker messages.Sender, id messages.BindingID, generation int) (messages.Binding, messages.Item, error) {
	binding, found := l.Tx.Binding(id)
	if !found {
		return binding, messages.Item{}, messages.NotFound.Errorf("there is no binding %q", id)
	}
	item := must(l.Tx.Item(binding.Item))
	var err error
	switch {
	case binding.Worker != worker:
		err = messages.Forbidden.Errorf("%s belongs to another worker", id)
	case binding.Ended:
		err = messages.Conflict.Errorf("%s has ended, and %s is now %s; stop working on it", id, item.ID, item.State)
	case generation != binding.Generation:
		err = messages.Conflict.Errorf("%s is at generation %d, not %d", id, binding.Generation, generation)
	}
	if err != nil {
		return messages.Binding{}, messages.Item{}, err
	}
	l.markSeen(must(l.Tx.Enrollment(binding.Enrollment)))
	return binding, item, nil
}

// Accept records that the worker works to the item's current revision.
func (l Ledger) Accept(worker messages.Sender, id messages.BindingID, generation, revision int) (messages.Binding, error) {
	binding, item, err := l.ownHold(worker, id, generation)
	switch {
	case err != nil:
		return binding, err
	case revision != item.Revision:
		return binding, messages.Conflict.Errorf(
			"%s is at revision %d, not %d; read it again and accept that", item.ID, item.Revision, revision)
	}
	l.markRead(&binding)
	if revision == binding.Revision {
		// A reply, or work that was sent back, comes in an envelope of the same revision.
		l.closeEnvelope(binding, messages.EnvelopeAccepted)
		return binding, nil
	}
	binding.Revision = revision
	l.Tx.PutBinding(binding)
	l.closeEnvelope(binding, messages.EnvelopeAccepted)
	l.setObligation(item.ID, messages.CauseSilence, "")
	l.record(messages.CoopEvent{
		Item: item.ID, Actor: worker, Action: messages.DeedAccept, Reason: fmt.Sprintf("revision %d", revision),
	})
	return binding, nil
}
