package coop

import (
	"slices"

	"github.com/pippa-runtime/pippa/messages"
)

// dispatch sends the item's revision to its worker, in place of any earlier one.
func (l Ledger) dispatch(item messages.Item, binding messages.Binding) {
	l.closeEnvelope(binding, messages.EnvelopeWithdrawn)
	binding.Envelope = messages.EnvelopeID(l.Tx.NextID("envelope"))
	l.Tx.PutBinding(binding)
	l.queue(messages.Envelope{
		ID: binding.Envelope, Enrollment: binding.Enrollment,
		Item: item.ID, Binding: binding.ID, Generation: binding.Generation, Revision: item.Revision,
	})
}

func (l Ledger) queue(envelope messages.Envelope) {
	envelope.State, envelope.ExpiresAt = messages.EnvelopeQueued, l.Now.Add(l.Settings.Coop.EnvelopeTTL.Std())
	l.Tx.PutEnvelope(envelope)
}

func (l Ledger) closeEnvelope(binding messages.Binding, state messages.EnvelopeState) {
	if envelope, sent := l.Tx.Envelope(binding.Envelope); sent && envelope.State != messages.EnvelopeAccepted {
		envelope.State = state
		l.Tx.PutEnvelope(envelope)
	}
}

// Fetch returns every envelope that the enrollment has yet to accept, so a
// lost answer loses no work.
func (l Ledger) Fetch(worker messages.Sender, id messages.EnrollmentID, while messages.BindingID) ([]messages.Envelope, error) {
	if _, err := l.CheckIn(worker, id); err != nil {
		return nil, err
	}
	if while != "" {
		if _, _, err := l.ownHold(worker, while, orZero(l.Tx.Binding(while)).Generation); err != nil {
			return nil, err
		}
	}
	l.expireEnvelopes()
	inbox := l.Tx.Inbox(id)
	for i := range inbox {
		if inbox[i].State == messages.EnvelopeQueued {
			inbox[i].State = messages.EnvelopeFetched
			l.Tx.PutEnvelope(inbox[i])
		}
	}
	return inbox, nil
}

// Await begins a wait on the inbox. One that ready work would end shows that the session claims for itself.
func (l Ledger) Await(wait *messages.AwaitInbox) error {
	enrollment, err := l.CheckIn(wait.Worker, wait.Enrollment)
	if err == nil && wait.OrReady && !enrollment.Claims {
		enrollment.Claims = true
		l.Tx.PutEnrollment(enrollment)
	}
	return err
}

// HasNews reports whether a worker that waits on its inbox should be answered.
func (l Ledger) HasNews(wait *messages.AwaitInbox) bool {
	enrollment := must(l.Tx.Enrollment(wait.Enrollment))
	if hold := orZero(l.Tx.Binding(wait.While)); wait.While != "" && (hold.Ended || hold.Worker != wait.Worker) {
		return true
	}
	if wait.OrReady {
		for item := range l.Tx.ReadyItems() {
			if l.mayTake(enrollment.Worker, item) {
				return true
			}
		}
	}
	return enrollment.Retired || slices.ContainsFunc(l.Tx.Inbox(enrollment.ID), func(envelope messages.Envelope) bool {
		return envelope.State == messages.EnvelopeQueued
	})
}

func (l Ledger) expireEnvelopes() {
	for _, envelope := range l.Tx.Overdue(l.Now) {
		envelope.State = messages.EnvelopeExpired
		l.Tx.PutEnvelope(envelope)
		l.record(messages.CoopEvent{
			Item: envelope.Item, Actor: messages.Engine, Action: messages.DeedExpire,
			Reason: "it was not fetched in time",
		})
		switch obligation := orZero(l.Tx.ObligationOf(envelope.Item)); {
		case obligation.Cause == messages.CauseBlocked, obligation.Cause == messages.CauseFinal, !obligation.Cause.Reviewable():
			// A blocked or final report stays the cause, since it still needs its review.
		case obligation.Parked:
			// The owner has been told already, so it stays parked.
			obligation.Cause = messages.CauseUndelivered
			l.Tx.PutObligation(obligation)
		default:
			l.setObligation(envelope.Item, messages.CauseUndelivered, "")
		}
	}
}
