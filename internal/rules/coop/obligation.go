package coop

import (
	"crypto/sha256"
	"fmt"
	"time"

	"github.com/pippa-runtime/pippa/messages"
)

// How long an obligation waits.
const (
	minDelay        = 30 * time.Second
	maxDelay        = 30 * 24 * time.Hour
	defaultDefer    = 300 * time.Second
	defaultEscalate = time.Hour
	parkBlocked     = 6 * time.Hour
)

// setObligation gives the item's obligation a cause, and makes the obligation if there is none.
func (l Ledger) setObligation(item messages.ItemID, cause messages.Cause, report messages.SourceID) messages.Obligation {
	obligation, owed := l.Tx.ObligationOf(item)
	if !owed {
		obligation = messages.Obligation{ID: messages.ObligationID(l.Tx.NextID("ob")), Item: item}
	}
	if owed {
		l.noteNewCause(obligation, cause)
	}
	obligation.Cause, obligation.Report, obligation.DueAt = cause, report, l.Now
	if cause == messages.CauseSilence {
		obligation.DueAt = l.Now.Add(l.Settings.Coop.Silence.Std())
	}
	obligation.Parked, obligation.Seen = false, false
	obligation.Stirs++
	l.Tx.PutObligation(obligation)
	return obligation
}

// dropObligation removes the item's obligation. The next has a new id, so a decision
// made about this one can never land on it.
func (l Ledger) dropObligation(item messages.ItemID) {
	if obligation, owed := l.Tx.ObligationOf(item); owed {
		l.Tx.DropObligation(obligation.ID)
	}
}

func (l Ledger) postpone(obligation messages.Obligation, delay time.Duration) {
	obligation.DueAt, obligation.Parked = l.Now.Add(delay), false
	l.Tx.PutObligation(obligation)
}

func (l Ledger) park(obligation messages.Obligation) {
	obligation.DueAt, obligation.Parked = l.Now.Add(maxDelay), true
	if obligation.Cause == messages.CauseBlocked {
		obligation.DueAt = l.Now.Add(parkBlocked)
	}
	l.Tx.PutObligation(obligation)
}

// snapshot notes what a decision about the obligation rests on.
func (l Ledger) snapshot(item messages.Item, obligation messages.Obligation) messages.Reviewed {
	report := orZero(l.Tx.Report(item.ID, obligation.Report))
	digest := sha256.Sum256([]byte(report.Text))
	return messages.Reviewed{
		ID: obligation.ID, Item: item.ID, Cause: obligation.Cause, Moves: item.Moves, Repeats: item.Repeats, Stirs: obligation.Stirs,
		Matter: fmt.Sprintf("%s/%d/%x", obligation.Cause, item.Generation, digest[:6]),
	}
}

// tellOwner puts one line about the item in Master Chief, unless the owner has had
// one about the same cause, hold and report. It reports whether it did.
func (l Ledger) tellOwner(item *messages.Item, about messages.Reviewed, message string) bool {
	if item.Told == about.Matter {
		return false
	}
	// A wake's cause may have given way to one that the owner has heard of since.
	if obligation, owed := l.Tx.ObligationOf(item.ID); owed && item.Told == l.snapshot(*item, obligation).Matter {
		return false
	}
	item.Told = about.Matter
	l.save(item)
	status := messages.Question
	if about.Cause == messages.CauseBlocked {
		status = messages.Blocked
	}
	if about.Cause == messages.CauseStranded {
		message = fmt.Sprintf("Waits for %s. %s", l.Tx.Detail(*item, 0).WaitsFor, message)
	}
	l.Tx.Hand(messages.Report{
		Source: item.ID.Source(), Name: item.Title, Status: status, Summary: message, Link: item.ID.Page(), Push: true,
	}.Handover())
	return true
}

// closeQuestions ends what the item has in "Needs you", so that its next round gets a line of its own.
func (l Ledger) closeQuestions(item messages.Item, how messages.Closure) {
	if item.Told != "" {
		l.Tx.Hand(messages.Recovery{Source: item.ID.Source(), All: true, Closure: how}.Handover())
	}
}

// parkAsEngine parks an obligation that reviews did not resolve, and tells the owner.
func (l Ledger) parkAsEngine(item *messages.Item, obligation messages.Obligation, about messages.Reviewed, why string) {
	l.park(obligation)
	l.record(messages.CoopEvent{
		Item: item.ID, Actor: messages.Engine, Action: messages.Deed(messages.ActionPark), Reason: why,
	})
	l.tellOwner(item, about, why)
}
