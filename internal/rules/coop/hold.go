package coop

import (
	"fmt"
	"strings"

	"github.com/pippa-runtime/pippa/messages"
)

// Claim gives an enrollment the named item, or the oldest that is ready.
func (c Clerk) Claim(worker messages.Sender, id messages.EnrollmentID, wanted messages.ItemID) (messages.Binding, error) {
	enrollment, err := c.Visit(worker, id)
	if err != nil {
		return messages.Binding{}, err
	}
	item, err := c.pick(wanted)
	if err != nil {
		return messages.Binding{}, err
	}
	if binding, bound := c.Books.Binding(item.BindingID); bound && binding.Enrollment == id {
		return c.Accept(worker, binding.ID, binding.Generation, item.Revision)
	}
	if err := c.hold(&item); err != nil {
		return messages.Binding{}, err
	}
	binding := c.bind(&item, enrollment, item.Revision)
	c.record(messages.CoopEvent{Item: item.ID, Actor: worker, Action: messages.DeedClaim, Session: enrollment.Session})
	return binding, nil
}

func (c Clerk) pick(wanted messages.ItemID) (messages.Item, error) {
	if wanted != "" {
		return c.item(wanted)
	}
	for item := range c.Books.ReadyItems() {
		return item, nil
	}
	return messages.Item{}, messages.NotFound.Errorf("no item is ready; wait on the inbox, or claim again later")
}

// Take records a legacy take.
func (c Clerk) Take(worker messages.Sender, id messages.ItemID, session string) (messages.Item, error) {
	item, err := c.item(id)
	if err != nil {
		return item, err
	}
	session = strings.TrimSpace(session)
	if len(session) > messages.MaxIDBytes {
		return item, messages.Invalid.Errorf("session holds at most %d bytes", messages.MaxIDBytes)
	}
	if err := c.hold(&item); err != nil {
		return item, err
	}
	item.Take = &messages.Take{Worker: worker, Session: session, Revision: item.Revision}
	c.save(&item)
	c.owe(id, messages.CauseLegacyTake, "")
	c.record(messages.CoopEvent{Item: id, Actor: worker, Action: messages.DeedTake, Session: session})
	return item, nil
}

// hold starts a new generation of a ready item. A binding or a take must follow.
func (c Clerk) hold(item *messages.Item) error {
	if err := checkReady(*item); err != nil {
		return err
	}
	c.settle(item.ID)
	item.State = messages.ItemHeld
	item.Generation++
	return nil
}

func (c Clerk) bind(item *messages.Item, to messages.Enrollment, accepted int) messages.Binding {
	binding := messages.Binding{
		ID: messages.BindingID(c.Books.NextID("binding")), Item: item.ID,
		Enrollment: to.ID, Worker: to.Worker, Generation: item.Generation, Revision: accepted,
	}
	c.Books.PutBinding(binding)
	to.Holds++
	c.Books.PutEnrollment(to)
	item.BindingID, item.Take = binding.ID, nil
	c.save(item)
	c.owe(item.ID, messages.CauseSilence, "")
	return binding
}

// unhold ends whatever hold the item has, and what was owed about it.
func (c Clerk) unhold(item *messages.Item) {
	if binding, bound := c.Books.Binding(item.BindingID); bound {
		c.closeEnvelope(binding, messages.EnvelopeWithdrawn)
		binding.Ended = true
		c.Books.PutBinding(binding)
		enrollment, _ := c.Books.Enrollment(binding.Enrollment)
		enrollment.Holds--
		c.Books.PutEnrollment(enrollment)
	}
	item.BindingID, item.Take = "", nil
	c.settle(item.ID)
}

// ownHold returns a binding that is the worker's and still current, with its item.
func (c Clerk) ownHold(worker messages.Sender, id messages.BindingID, generation int) (messages.Binding, messages.Item, error) {
	binding, found := c.Books.Binding(id)
	item, _ := c.Books.Item(binding.Item)
	var err error
	switch {
	case !found:
		err = messages.NotFound.Errorf("there is no binding %q", id)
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
	enrollment, _ := c.Books.Enrollment(binding.Enrollment)
	c.sight(enrollment)
	return binding, item, nil
}

// Accept records that the worker works to the item's current revision.
func (c Clerk) Accept(worker messages.Sender, id messages.BindingID, generation, revision int) (messages.Binding, error) {
	binding, item, err := c.ownHold(worker, id, generation)
	switch {
	case err != nil:
		return binding, err
	case revision != item.Revision:
		return binding, messages.Conflict.Errorf(
			"%s is at revision %d, not %d; read it again and accept that", item.ID, item.Revision, revision)
	case revision == binding.Revision:
		return binding, nil
	}
	binding.Revision = revision
	c.Books.PutBinding(binding)
	c.closeEnvelope(binding, messages.EnvelopeAccepted)
	c.owe(item.ID, messages.CauseSilence, "")
	c.record(messages.CoopEvent{
		Item: item.ID, Actor: worker, Action: messages.DeedAccept, Reason: fmt.Sprintf("revision %d", revision),
	})
	return binding, nil
}
