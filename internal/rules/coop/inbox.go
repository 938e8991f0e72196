package coop

import (
	"slices"

	"github.com/pippa-runtime/pippa/messages"
)

// dispatch sends the item's revision to its worker, in place of any earlier one.
func (c Clerk) dispatch(item messages.Item, binding messages.Binding) {
	c.closeEnvelope(binding, messages.EnvelopeWithdrawn)
	binding.Envelope = messages.EnvelopeID(c.Books.NextID("envelope"))
	c.Books.PutBinding(binding)
	c.queue(messages.Envelope{
		ID: binding.Envelope, Enrollment: binding.Enrollment,
		Item: item.ID, Binding: binding.ID, Generation: binding.Generation, Revision: item.Revision,
	})
}

func (c Clerk) queue(envelope messages.Envelope) {
	envelope.State, envelope.ExpiresAt = messages.EnvelopeQueued, c.Now.Add(c.Settings.Coop.EnvelopeTTL.Std())
	c.Books.PutEnvelope(envelope)
}

func (c Clerk) closeEnvelope(binding messages.Binding, state messages.EnvelopeState) {
	if envelope, sent := c.Books.Envelope(binding.Envelope); sent && envelope.State != messages.EnvelopeAccepted {
		envelope.State = state
		c.Books.PutEnvelope(envelope)
	}
}

// Fetch returns every envelope that the enrollment has yet to accept, so a
// lost answer loses no work.
func (c Clerk) Fetch(worker messages.Sender, id messages.EnrollmentID) ([]messages.Envelope, error) {
	if _, err := c.Visit(worker, id); err != nil {
		return nil, err
	}
	c.expireEnvelopes()
	inbox := c.Books.Inbox(id)
	for i := range inbox {
		if inbox[i].State == messages.EnvelopeQueued {
			inbox[i].State = messages.EnvelopeFetched
			c.Books.PutEnvelope(inbox[i])
		}
	}
	return inbox, nil
}

// HasNews reports whether a worker that waits on its inbox should be answered.
func (c Clerk) HasNews(id messages.EnrollmentID, orReady bool) bool {
	if orReady {
		for range c.Books.ReadyItems() {
			return true
		}
	}
	enrollment, _ := c.Books.Enrollment(id)
	return enrollment.Retired || slices.ContainsFunc(c.Books.Inbox(id), func(envelope messages.Envelope) bool {
		return envelope.State == messages.EnvelopeQueued
	})
}

func (c Clerk) expireEnvelopes() {
	for _, envelope := range c.Books.Overdue(c.Now) {
		envelope.State = messages.EnvelopeExpired
		c.Books.PutEnvelope(envelope)
		c.record(messages.CoopEvent{
			Item: envelope.Item, Actor: messages.Engine, Action: messages.DeedExpire,
			Reason: string(envelope.ID) + " was not fetched in time",
		})
		switch obligation, _ := c.Books.ObligationOf(envelope.Item); {
		case obligation.Cause == messages.CauseBlocked, obligation.Cause == messages.CauseFinal:
			// What the worker said matters more than what it has not read.
		case obligation.Parked:
			// It is with the owner already.
			obligation.Cause = messages.CauseUndelivered
			c.Books.PutObligation(obligation)
		default:
			c.owe(envelope.Item, messages.CauseUndelivered, "")
		}
	}
}
