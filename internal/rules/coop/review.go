package coop

import (
	"fmt"
	"slices"
	"time"

	"github.com/pippa-runtime/pippa/messages"
)

// The sources of the lines that say that no wake can run, and that wakes keep failing.
const (
	stallSource    messages.Source = "engine:coop"
	failuresSource messages.Source = "engine:coop:wakes"
)

// Tick expires envelopes and returns the live run, which it records first if
// obligations are due and a wake can run. With nothing due it writes nothing.
func (l Ledger) Tick(budgetSpent bool) messages.Tick {
	l.expireEnvelopes()
	pace := l.Tx.Pace()
	if run, live := l.Tx.Review(pace.Live); live {
		return messages.Tick{Live: run}
	}
	if today := l.Settings.DayOf(l.Now); pace.Day != today {
		pace.Day, pace.WakesToday = today, 0
	}
	model, stall := l.wakeModel(pace, budgetSpent)
	if pace.Stall != "" && pace.Stall != stall {
		pace = l.endStall(pace)
		l.Tx.PutPace(pace)
	}
	// More time left than the whole back-off means that the clock stepped back, so the wait is over.
	if left := pace.NotBefore.Sub(l.Now); left > 0 && left <= pace.Backoff.Std() {
		return messages.Tick{}
	}
	if l.anyDue() {
		// The worker that an offer was for may have gone since.
		l.UpdateOffers()
	}
	if !l.anyDue() {
		return messages.Tick{}
	}
	if stall != "" {
		l.reportStall(pace, stall)
		return messages.Tick{}
	}
	run := messages.Review{
		ID: messages.ReviewID(l.Tx.NextID("review")), State: messages.ReviewPrepared,
		RoleRevision: l.Tx.Role().Revision, CreatedAt: l.Now,
	}
	pace.Brief = l.buildWakeMessage(&run, model, pace.LastError)
	pace.Live = run.ID
	pace.WakesToday++
	l.Tx.PutReview(run)
	l.Tx.PutPace(pace)
	return messages.Tick{Live: run, Fresh: true}
}

func (l Ledger) anyDue() bool {
	for range l.Tx.Due(l.Now) {
		return true
	}
	return false
}

// WakeTurn is the turn that carries a review's message.
func WakeTurn(id messages.ReviewID, text string) messages.TurnSpec {
	return messages.TurnSpec{
		ID: messages.TurnID(id), Conversation: messages.CoopChief, Sender: messages.Engine, Origin: messages.FromWake, Text: text,
	}
}

func (l Ledger) wakeModel(pace messages.Pace, budgetSpent bool) (messages.Model, messages.Stall) {
	model, _ := l.Settings.ModelFor(WakeTurn("", ""))
	return model, StallAt(l.Now, l.Settings, l.Tx.Role(), pace, budgetSpent)
}

// StallAt says why no wake could run at that moment, if none could.
func StallAt(now time.Time, settings *messages.Settings, role messages.CoopRole, pace messages.Pace, budgetSpent bool) messages.Stall {
	if pace.Day != settings.DayOf(now) {
		pace.WakesToday = 0
	}
	switch _, found := settings.ModelFor(WakeTurn("", "")); {
	case !role.Bound:
		return messages.StallNoRole
	case !found:
		return messages.StallNoModel
	case pace.WakesToday >= settings.Coop.WakesPerDay:
		return messages.StallCap
	case budgetSpent:
		return messages.StallBudget
	}
	return ""
}

// reportStall tells the owner why no wake can run, once until one has.
func (l Ledger) reportStall(pace messages.Pace, stall messages.Stall) {
	if pace.Stall == stall {
		return
	}
	pace.Stall = stall
	l.Tx.PutPace(pace)
	switch stall {
	case messages.StallNoRole:
		l.tellOfEngine(stallSource, messages.Blocked, "Work is waiting for a decision, but no Coop chief is bound. Turn reviews on under Coop, or run pippa coop bind.")
	case messages.StallNoModel:
		l.tellOfEngine(stallSource, messages.Blocked, "Work is waiting for a decision, but the Coop chief has no model. Add one under models in pippa.yaml.")
	case messages.StallCap:
		l.tellOfEngine(stallSource, messages.Blocked, fmt.Sprintf(
			"Work is waiting for a decision, but the cap of %d wakes a day is reached. Reviews go on tomorrow.", l.Settings.Coop.WakesPerDay))
	case messages.StallBudget:
		l.Tx.Hand(messages.BudgetReport(pace.Day).Handover())
	}
}

// endStall closes the item that said why no wake could run. The budget's item ends by itself.
func (l Ledger) endStall(pace messages.Pace) messages.Pace {
	if pace.Stall != messages.StallBudget {
		l.Tx.Hand(messages.Recovery{Source: stallSource, Closure: messages.ClosedMended}.Handover())
	}
	pace.Stall = ""
	return pace
}

func (l Ledger) tellOfEngine(source messages.Source, status messages.Status, summary string) {
	l.Tx.Hand(messages.Report{
		Source: source, Name: "Coop", Status: status, Summary: summary, Link: "/coop", Push: true,
	}.Handover())
}

// Submit is the wake door. It records the wake and hands over its turn in one
// step, so the same request again finds the wake and starts nothing.
func (l Ledger) Submit(request messages.WakeRequest) (messages.Wake, error) {
	run, found := l.Tx.Review(request.Run)
	recorded := run.WakeRequest()
	switch {
	case request.Context != messages.OwnerContext:
		return messages.Wake{}, messages.Forbidden.Errorf("a wake runs only in the owner's context")
	case !found:
		return messages.Wake{}, messages.Conflict.Errorf("%q is not a review run that the ChiefRunner recorded", request.Run)
	case request.RoleRevision != recorded.RoleRevision || !sameSet(request.Obligations, recorded.Obligations):
		return messages.Wake{}, messages.Conflict.Errorf("%s was recorded with another role revision or other obligations", run.ID)
	case !run.SubmittedAt.IsZero():
		return WakeOf(run)
	}
	if err := l.CheckCurrent(run); err != nil {
		return messages.Wake{}, err
	}
	pace := l.Tx.Pace()
	l.Tx.Hand(WakeTurn(run.ID, pace.Brief).Handover())
	pace.Brief = ""
	l.Tx.PutPace(pace)
	run.State, run.SubmittedAt = messages.ReviewSubmitted, l.Now
	l.Tx.PutReview(run)
	return WakeOf(run)
}

func sameSet(a, b []messages.ObligationID) bool {
	return slices.Equal(slices.Sorted(slices.Values(a)), slices.Sorted(slices.Values(b)))
}

// WakeOf returns the run's wake, if the door has taken it.
func WakeOf(run messages.Review) (messages.Wake, error) {
	if run.SubmittedAt.IsZero() {
		return messages.Wake{}, messages.NotFound.Errorf("the door has taken no wake with that id")
	}
	return messages.Wake{ID: run.ID, State: run.State, Error: run.Error}, nil
}

// CheckCurrent refuses a run that has ended, or that an earlier role was given.
func (l Ledger) CheckCurrent(run messages.Review) error {
	if !run.State.Live() {
		return messages.Conflict.Errorf("%s is no longer the live run", run.ID)
	}
	if role := l.Tx.Role(); role.Revision != run.RoleRevision {
		return messages.Conflict.Errorf("the role is at revision %d, and %s was made under %d", role.Revision, run.ID, run.RoleRevision)
	}
	return nil
}
