package check

import (
	"slices"
	"strings"

	"github.com/pippa-runtime/pippa/messages"
)

// The invariants of what a commit does to Coop's records.
const (
	LedgerAddsUp   Invariant = "ledger-adds-up"
	HistoryIsWhole Invariant = "history-is-whole"
)

// itemStep is what one commit did to one item. Its work is the item as it stands afterwards.
type itemStep struct {
	*work
	was        messages.Item
	wasOwed    messages.Obligation
	wasHold    messages.Binding
	wasChecked messages.Verification

	written, replied bool
	report           messages.WorkReport
	events           []messages.CoopEvent
	// lines counts those that the owner gets, and linesEnd means that the earlier ones are closed.
	lines    int
	linesEnd bool
}

// claim is something that must be so, in words that follow a record's name.
type claim struct {
	holds bool
	what  string
}

func (c *Checker) insistOn(invariant Invariant, about string, claims ...claim) {
	for _, claim := range claims {
		if !claim.holds {
			c.Fail(invariant, "%s %s", about, claim.what)
		}
	}
}

// checkCoop judges a commit's changes to Coop's records.
func (c *Checker) checkCoop(changes []messages.Change, handed []messages.Handover) {
	steps, pace := c.itemSteps(changes, handed), c.pace
	c.checkRoleChange(changes)
	c.checkSessionChanges(changes)
	c.checkLedger(changes, handed)
	c.checkEffects(changes)
	for _, step := range steps {
		c.checkHistory(step)
		c.checkCounts(step)
		c.checkOwed(step)
		c.checkTold(step)
		c.checkHoldEnds(step)
		c.checkStandingVerification(step)
	}
	c.checkWakePace(pace, changes, handed)
}

// itemSteps reads a commit before the ledger's books take it in.
func (c *Checker) itemSteps(changes []messages.Change, handed []messages.Handover) []*itemStep {
	var steps []*itemStep
	of := func(id messages.ItemID) *itemStep {
		item := c.item(id)
		if at := slices.IndexFunc(steps, func(step *itemStep) bool { return step.work == item }); at >= 0 {
			return steps[at]
		}
		steps = append(steps, &itemStep{
			work: item, was: item.Item, wasOwed: item.obligation(), wasHold: c.bindings[item.BindingID], wasChecked: c.verifications[item.Verification],
		})
		return steps[len(steps)-1]
	}
	for _, change := range changes {
		switch record := change.Record.(type) {
		case messages.Item:
			of(record.ID).written = true
		case messages.ItemReply:
			of(record.Item).replied = true
		case messages.WorkReport:
			of(record.Item).report = record
		case messages.Obligation:
			of(record.Item)
		case messages.Binding:
			of(record.Item)
		case messages.Verification:
			of(record.Item)
		case messages.CoopEvent:
			c.insistOn(HistoryIsWhole, "an event", claim{record.ID != "" && record.Actor != "" && c.about(record.At, 0), "lacks its id, its actor or its time"})
			if record.Item != "" {
				step := of(record.Item)
				step.events = append(step.events, record)
			}
		}
	}
	for _, step := range steps {
		step.noteLines(handed)
	}
	return steps
}

func (s *itemStep) noteLines(handed []messages.Handover) {
	for _, handover := range handed {
		if handover.Report != nil && handover.Report.Source == s.was.ID.Source() {
			s.lines++
		}
		s.linesEnd = s.linesEnd || handover.Recovery != nil && handover.Recovery.Source == s.was.ID.Source()
	}
}

// obligation is the zero one if nothing is owed.
func (w *work) obligation() messages.Obligation {
	if len(w.owed) == 0 {
		return messages.Obligation{}
	}
	return w.owed[0]
}

func (s *itemStep) has(deeds ...messages.Deed) bool {
	return slices.ContainsFunc(s.events, func(event messages.CoopEvent) bool { return slices.Contains(deeds, event.Action) })
}

// ownerMoved reports whether the owner acted on the item, in a way other than these.
func (s *itemStep) ownerMoved(except ...messages.Deed) bool {
	return slices.ContainsFunc(s.events, func(event messages.CoopEvent) bool {
		return event.Actor == messages.Owner && event.Action != messages.DeedAdd && !onlyReranks(event) && !slices.Contains(except, event.Action)
	})
}

// onlyReranks reports whether the event is a new priority, which answers no question and voids no decision.
func onlyReranks(event messages.CoopEvent) bool {
	return event.Action == messages.DeedEdit && strings.HasPrefix(event.Reason, "priority ")
}

// startsAfresh reports whether the owner acted, other than by asking to be told.
func (s *itemStep) startsAfresh() bool { return s.ownerMoved("escalate", "park") }

func (s *itemStep) revised() bool {
	return s.was.ID != "" && (s.Title != s.was.Title || s.Body != s.was.Body)
}

// repeats reports whether the step's report says just what the one behind the obligation did.
func (s *itemStep) repeats() bool {
	if s.report.ID == "" || s.wasOwed.Report == "" {
		return false
	}
	for _, last := range slices.Backward(s.reports) {
		if last.ID == s.wasOwed.Report {
			return last.Kind == s.report.Kind && last.Text == s.report.Text && last.Commit == s.report.Commit && last.Revision == s.report.Revision
		}
	}
	return false
}

// checkHistory wants an event for each change, and a change for each event that can only come with one.
func (c *Checker) checkHistory(s *itemStep) {
	hold, known := c.bindings[s.BindingID], s.was.ID != ""
	edited := s.revised() || known && (s.Kind != s.was.Kind || s.Project != s.was.Project || s.Priority.Rank() != s.was.Priority.Rank() || !slices.Equal(s.Needs, s.was.Needs))
	sameHold, result := hold.ID == s.wasHold.ID, s.report.ID != "" && s.report.Kind != messages.WorkProgress
	c.insistOn(HistoryIsWhole, string(s.ID),
		claim{s.has(messages.DeedAdd) == !known, "has an add in its history, or lacks one, wrongly"},
		claim{s.has(messages.DeedEdit) == edited, "has an edit in its history, or lacks one, wrongly"},
		claim{s.has(messages.DeedReply) == s.replied, "has a reply in its history, or lacks one, wrongly"},
		claim{s.has(messages.DeedReport) == result || s.repeats() && s.wasOwed.Parked, "has a result in its history, or lacks one, wrongly"},
		claim{s.has(messages.DeedTake) == (s.Take != nil && s.was.Take == nil), "has a take in its history, or lacks one, wrongly"},
		claim{s.has(messages.DeedAccept) == (sameHold && hold.Revision != s.wasHold.Revision), "has an accept in its history, or lacks one, wrongly"},
		claim{sameHold || hold.ID == "" || s.has(messages.DeedClaim, messages.DeedMove, messages.DeedReturn, "assign", "adopt"), "got a holder, and no event says how"},
		claim{s.State == s.was.State || len(s.events) > 0, "changed its state, and no event says why"},
		claim{!s.written || c.about(s.UpdatedAt, 0), "does not say when it changed"},
	)
}

func oneIf(so bool) int {
	if so {
		return 1
	}
	return 0
}

// checkCounts judges the counts that the fences and the bounds rest on.
func (c *Checker) checkCounts(s *itemStep) {
	releases, failures := s.was.Releases, s.was.FailedChecks
	if s.startsAfresh() {
		releases, failures = 0, 0
	}
	checked := c.verifications[s.wasChecked.ID]
	failed := s.has(messages.DeedVerify) && checked.Result != messages.CheckPassed && checked.Landing == ""
	newHold := s.has(messages.DeedTake) || s.BindingID != "" && s.BindingID != s.was.BindingID && !s.has("adopt")
	c.insistOn(LedgerAddsUp, string(s.ID),
		claim{s.Revision == max(s.was.Revision, 1)+oneIf(s.revised()), "has a revision that does not count its edits"},
		claim{s.Generation == s.was.Generation+oneIf(newHold), "has a generation that does not count its holds"},
		claim{s.Moves > s.was.Moves == (s.report.ID != "" || s.replied || s.ownerMoved()), "miscounts its reports, replies and the owner's moves"},
		claim{s.Repeats == s.was.Repeats+oneIf(s.repeats()), "miscounts its repeated reports"},
		claim{s.Releases == releases+oneIf(s.has("release") && !s.ownerMoved()), "miscounts its releases since the owner's last move"},
		claim{s.FailedChecks == failures+oneIf(failed), "miscounts its failed checks since the owner's last move"},
	)
}

func (c *Checker) checkOwed(s *itemStep) {
	owed, was := s.obligation(), s.wasOwed
	ofOpenWork := owed.Cause == messages.CauseUnassigned || owed.Cause == messages.CauseStranded
	same := owed.ID != "" && owed.ID == was.ID
	c.insistOn(LedgerAddsUp, string(s.ID),
		claim{owed.ID == "" || !s.State.Ended() && s.Hindrance != messages.AwaitsNeeds && ofOpenWork == (s.State == messages.ItemOpen), "has an obligation that does not fit its state"},
		claim{s.Hindrance == "" || s.State == messages.ItemOpen, "is not open, and has a hindrance"},
		claim{!same || s.State == s.was.State && s.BindingID == s.was.BindingID, "changed hands or state, and kept its obligation"},
		claim{!same || !was.Cause.Reviewable() || s.report.ID == "" && !s.ownerMoved() || owed.Stirs > was.Stirs, "had news that a wake under way would not notice"},
	)
	if !same || owed.Cause != was.Cause || !s.ownerMoved() || !s.has(messages.DeedReply, messages.DeedEdit) {
		return
	}
	if was.Cause == messages.CauseSilence && !was.Seen && !was.Parked {
		c.insistOn(OwnerIsHeard, string(s.ID), claim{owed.DueAt.Equal(was.DueAt), "is at work, and the owner's words moved its review"})
	} else {
		c.insistOn(OwnerIsHeard, string(s.ID), claim{!owed.Parked && c.about(owed.DueAt, 0), "is not due after the owner's words"})
	}
}

func (c *Checker) checkTold(s *itemStep) {
	over := s.Told == "" || s.State.Ended() && !s.was.State.Ended()
	c.insistOn(ToldOnce, string(s.ID),
		claim{s.lines > 0 || s.Told == "" || s.Told == s.was.Told, "counts as told, and the owner got no line"},
		claim{s.lines == 0 || s.Told != "" || s.startsAfresh(), "got a line, and does not count as told"},
		claim{s.lines > 0 || s.Told == "" || !s.startsAfresh(), "still counts as told after the owner's move"},
		claim{s.linesEnd || s.was.Told == "" || !over, "no longer waits for the owner, and its line stays open"},
	)
}
