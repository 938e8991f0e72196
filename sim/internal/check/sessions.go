package check

import (
	"slices"

	"github.com/pippa-runtime/pippa/messages"
)

// eventIn returns the commit's last event that fits, or the zero one.
func eventIn(changes []messages.Change, fits func(messages.CoopEvent) bool) messages.CoopEvent {
	for _, change := range slices.Backward(changes) {
		if event, ok := change.Record.(messages.CoopEvent); ok && fits(event) {
			return event
		}
	}
	return messages.CoopEvent{}
}

// checkSessionChanges judges a commit before the ledger's books take it in.
func (c *Checker) checkSessionChanges(changes []messages.Change) {
	for _, change := range changes {
		session, ok := change.Record.(messages.Enrollment)
		if !ok {
			continue
		}
		was := c.sessions[session.ID]
		about := func(deeds ...messages.Deed) messages.CoopEvent {
			return eventIn(changes, func(e messages.CoopEvent) bool {
				return e.Session == session.Session && slices.Contains(deeds, e.Action)
			})
		}
		c.insistOn(HistoryIsWhole, string(session.ID),
			claim{was.ID != "" || about(messages.DeedEnroll, "adopt").ID != "", "began, and no event says so"},
			claim{!was.Retired, "changed after it was retired"})
		if session.Retired && !session.Exited {
			retired := about("retire")
			c.insistOn(HistoryIsWhole, string(session.ID),
				claim{retired.ID != "" && session.Dismissed == (retired.Actor != session.Worker), "ended, and does not show who ended it"})
		}
	}
}

// checkHoldEnds wants a session to count its holds and to end with the last if its worker has left, and an inbox to hold one envelope for each.
func (c *Checker) checkHoldEnds(s *itemStep) {
	hold := c.bindings[s.BindingID]
	for _, id := range []messages.EnrollmentID{s.wasHold.Enrollment, hold.Enrollment} {
		session := c.sessions[id]
		c.insistOn(LedgerAddsUp, string(id),
			claim{session.Holds == c.holdsOf[id], "miscounts its holds"},
			claim{!session.Exited || session.Retired == (session.Holds == 0), "has exited, and does not end with its last hold"})
	}
	if old := c.envelopes[s.wasHold.Envelope]; old.ID != "" && old.ID != hold.Envelope {
		c.insistOn(LedgerAddsUp, string(old.ID), claim{old.State == messages.EnvelopeAccepted || old.State == messages.EnvelopeWithdrawn, "was replaced, and not withdrawn"})
	}
}

// checkRoleChange judges a commit before the ledger's books take it in.
func (c *Checker) checkRoleChange(changes []messages.Change) {
	for _, change := range changes {
		role, ok := change.Record.(messages.CoopRole)
		if !ok {
			continue
		}
		deed := messages.DeedUnbind
		if role.Bound {
			deed = messages.DeedBind
		}
		c.insistOn(LedgerAddsUp, "the role",
			claim{role.Revision == c.role.Revision+1, "changed, and its revision did not"},
			claim{role.Bound == (len(role.Authority) > 0), "has an authority that does not fit whether it is bound"},
			claim{eventIn(changes, func(e messages.CoopEvent) bool { return e.Action == deed }).ID != "", "changed, and no event says so"})
	}
}
