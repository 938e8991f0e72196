package coop

import (
	"fmt"

	"github.com/pippa-runtime/pippa/messages"
)

// closeToLand closes a project's item as done. The item stays held until its work has landed.
func (b *decisionBatch) closeToLand(d messages.Decision, item messages.Item) error {
	v, current := b.currentVerification(item)
	var quoted messages.WorkReport
	if d.Evidence != nil {
		quoted = orZero(b.Tx.Report(item.ID, d.Evidence.Source))
	}
	switch {
	case current && v.Landing != "" && !d.Override:
		return messages.Conflict.Errorf("%s is closed already, and waits to land", item.ID)
	case current && v.Landing == messages.LandingStarted:
		return beingLanded(item.ID)
	case current && v.Passed() && (quoted.Commit == "" || quoted.Commit == v.Commit):
		v.Landing = messages.LandingWanted
		b.Tx.PutVerification(v)
		b.setObligation(item.ID, messages.CauseLanding, v.Report)
	case d.Override:
		b.override(d, &item, v)
	default:
		return b.unverified(item, v, current)
	}
	b.recordDecision(d, messages.CoopEvent{Item: item.ID, Evidence: d.Evidence})
	return nil
}

func (b *decisionBatch) unverified(item messages.Item, v messages.Verification, current bool) error {
	var why string
	switch {
	case !current:
		why = "no final report stands"
	case v.AwaitsOwner():
		why = "its change to " + someFiles(v.Protected) + " waits for the owner to accept it"
	case v.Passed():
		why = "the evidence is about another commit than " + v.Commit.Short()
	default:
		why = b.describe(v)
	}
	if b.run == nil {
		why += "; override closes it all the same, on record"
	}
	return messages.Conflict.Errorf("%s has no passing verification, so it cannot be closed as done: %s", item.ID, why)
}

// override lands the commit that the present hold reported last, whatever the check says. With no such commit there is nothing to land.
func (b *decisionBatch) override(d messages.Decision, item *messages.Item, newest messages.Verification) {
	event := messages.CoopEvent{Item: item.ID, Actor: messages.Owner, Action: messages.DeedOverride}
	if report, found := b.Tx.Report(item.ID, newest.Report); found && report.Binding == item.BindingID {
		event.Reason = newest.Commit.Short() + " lands without a passing verification: " + d.Reason
		b.setObligation(item.ID, messages.CauseLanding, newest.Report)
		b.queueVerification(item, messages.Verification{
			Report: newest.Report, Commit: newest.Commit, Overridden: true, Landing: messages.LandingWanted,
		})
	} else {
		event.Reason = "done with no verification, and nothing landed: " + d.Reason
		b.end(item, messages.ItemDone)
	}
	b.events = append(b.events, b.record(event))
}

// TermsChanged reports whether the owner has changed the project since the check, so that it no longer shows that the work may land.
func (l Ledger) TermsChanged(v messages.Verification) bool {
	project, known := l.Settings.Projects[v.Project]
	return known && project.Terms() != v.Terms
}

// StartLanding records that git is about to be asked, and returns what to ask.
func (l Ledger) StartLanding(v messages.Verification) messages.LandRequest {
	v.Landing = messages.LandingStarted
	l.Tx.PutVerification(v)
	return messages.LandRequest{Project: l.Settings.Projects[v.Project], Tip: v.Tip, Merge: v.Merge}
}

// CheckLandings refuses a transaction that has taken an item back while git may be moving the branch to its work.
func (l Ledger) CheckLandings() error {
	for _, v := range l.Tx.StartedLandings() {
		if orZero(l.Tx.ObligationOf(v.Item)).Cause != messages.CauseLanding {
			return beingLanded(v.Item)
		}
	}
	return nil
}

func beingLanded(id messages.ItemID) error {
	return messages.Conflict.Errorf("%s is landing at this moment; look at it again", id)
}

// LandingEnded records git's answer. If the tip has moved, the work is merged and checked again first.
func (l Ledger) LandingEnded(v messages.Verification, reply messages.LandReply) {
	item := must(l.Tx.Item(v.Item))
	v.Landing = messages.LandingWanted
	if reply.Obstacle != "" {
		l.noteObstacle(&item, v, "cannot land", reply.Obstacle)
		return
	}
	l.clearObstacle(&item, &v)
	if !reply.Landed {
		l.Tx.PutVerification(v)
		l.queueVerification(&item, messages.Verification{
			Report: v.Report, Commit: v.Commit, Accepted: v.Accepted && !l.TermsChanged(v), Overridden: v.Overridden, Landing: messages.LandingWanted,
		})
		return
	}
	v.Landing = messages.Landed
	l.Tx.PutVerification(v)
	l.record(messages.CoopEvent{
		Item: item.ID, Actor: messages.Engine, Action: messages.DeedLand,
		Reason: fmt.Sprintf("%s is on %s, in %s", v.Commit.Short(), l.Settings.Projects[v.Project].Branch, v.Merge.Short()),
	})
	l.end(&item, messages.ItemDone)
}

// noteObstacle tells the owner, once, of what only they can put right. The engine keeps trying.
func (l Ledger) noteObstacle(item *messages.Item, v messages.Verification, what, obstacle string) {
	v.Obstacle = cut(obstacle, maxErrorBytes)
	l.Tx.PutVerification(v)
	l.tellOwner(item, l.snapshot(*item, must(l.Tx.ObligationOf(item.ID))), fmt.Sprintf("It %s yet, and will be tried again: %s", what, v.Obstacle))
}

// clearObstacle ends the owner's line about an obstacle that has gone.
func (l Ledger) clearObstacle(item *messages.Item, v *messages.Verification) {
	if v.Obstacle != "" {
		v.Obstacle = ""
		l.closeQuestions(*item, messages.ClosedMended)
		item.Told = ""
		l.save(item)
	}
}

// leaveProject is for a hold that ends: its verification lapses, and its branch is to be removed.
func (l Ledger) leaveProject(item messages.Item, binding messages.Binding) {
	if binding.Checkout != nil {
		l.outdateVerification(item)
		l.Tx.PutLeftover(*binding.Checkout)
	}
}
