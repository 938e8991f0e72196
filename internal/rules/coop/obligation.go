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

// owe gives the item's obligation a cause, and makes the obligation if there is none.
func (c Clerk) owe(item messages.ItemID, cause messages.Cause, report messages.SourceID) messages.Obligation {
	obligation, owed := c.Books.ObligationOf(item)
	if !owed {
		obligation = messages.Obligation{ID: messages.ObligationID(c.Books.NextID("ob")), Item: item}
	}
	obligation.Cause, obligation.Report, obligation.DueAt = cause, report, c.Now
	if cause == messages.CauseSilence {
		obligation.DueAt = c.Now.Add(c.Settings.Coop.Silence.Std())
	}
	obligation.Parked, obligation.Seen = false, false
	obligation.Stirs++
	c.Books.PutObligation(obligation)
	return obligation
}

// settle removes the item's obligation. The next has a new id, so a decision
// made about this one can never land on it.
func (c Clerk) settle(item messages.ItemID) {
	if obligation, owed := c.Books.ObligationOf(item); owed {
		c.Books.DropObligation(obligation.ID)
	}
}

func (c Clerk) postpone(obligation messages.Obligation, delay time.Duration) {
	obligation.DueAt, obligation.Parked = c.Now.Add(delay), false
	c.Books.PutObligation(obligation)
}

func (c Clerk) park(obligation messages.Obligation) {
	obligation.DueAt, obligation.Parked = c.Now.Add(maxDelay), true
	if obligation.Cause == messages.CauseBlocked {
		obligation.DueAt = c.Now.Add(parkBlocked)
	}
	c.Books.PutObligation(obligation)
}

// Offer keeps the unassigned obligations true, and follows every change to
// the ledger. Only a review's worth is owed at a time, so a worker that falls
// idle costs the same with any backlog.
func (c Clerk) Offer() {
	offers := c.Books.Offers()
	if !c.anyIdle() {
		for _, offer := range offers {
			c.Books.DropObligation(offer.ID)
		}
		return
	}
	room := messages.MaxReviewObligations - len(offers)
	for item := range c.Books.ReadyItems() {
		if room <= 0 {
			return
		}
		if _, owed := c.Books.ObligationOf(item.ID); !owed {
			c.owe(item.ID, messages.CauseUnassigned, "")
			room--
		}
	}
}

func (c Clerk) anyIdle() bool {
	for enrollment := range c.Books.Enrollments() {
		return enrollment.Idle()
	}
	return false
}

// snapshot notes what a decision about the obligation rests on.
func (c Clerk) snapshot(item messages.Item, obligation messages.Obligation) messages.Reviewed {
	report, _ := c.Books.Report(item.ID, obligation.Report)
	digest := sha256.Sum256([]byte(report.Text))
	return messages.Reviewed{
		ID: obligation.ID, Item: item.ID, Cause: obligation.Cause, Moves: item.Moves, Repeats: item.Repeats, Stirs: obligation.Stirs,
		Matter: fmt.Sprintf("%s/%d/%x", obligation.Cause, item.Generation, digest[:6]),
	}
}

// tell puts one line about the item in Master Chief, unless the owner has had
// one about this matter. It reports whether it did.
func (c Clerk) tell(item *messages.Item, about messages.Reviewed, message string) bool {
	if item.Told == about.Matter {
		return false
	}
	item.Told = about.Matter
	c.save(item)
	status := messages.Question
	if about.Cause == messages.CauseBlocked {
		status = messages.Blocked
	}
	c.Books.Hand(messages.Report{
		Source: item.ID.Source(), Name: item.Title, Status: status, Summary: message, Link: item.ID.Page(), Push: true,
	}.Handover())
	return true
}

// parkAsEngine hands to the owner what reviews have not settled.
func (c Clerk) parkAsEngine(item *messages.Item, obligation messages.Obligation, about messages.Reviewed, why string) {
	c.park(obligation)
	c.record(messages.CoopEvent{
		Item: item.ID, Actor: messages.Engine, Action: messages.Deed(messages.ActionPark), Reason: why,
	})
	c.tell(item, about, why)
}
