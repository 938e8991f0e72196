package coop

import (
	"fmt"
	"slices"

	"github.com/pippa-runtime/pippa/messages"
)

const enginesSource messages.Source = "engine:coop"

// Tick expires envelopes and returns the live run, which it records first if
// obligations are due and a wake can run. With nothing due it writes nothing.
func (c Clerk) Tick(budgetSpent bool) messages.Tick {
	c.expireEnvelopes()
	pace := c.Books.Pace()
	if run, live := c.Books.Review(pace.Live); live {
		return messages.Tick{Live: run}
	}
	// Measuring from both sides keeps a clock that steps back from stretching the wait.
	if left := pace.NotBefore.Sub(c.Now); left > 0 && left <= pace.Backoff.Std() {
		return messages.Tick{}
	}
	if !c.anyDue() {
		return messages.Tick{}
	}
	if today := c.Settings.DayOf(c.Now); pace.Day != today {
		pace.Day, pace.WakesToday = today, 0
	}
	model, stall := c.wakeModel(pace, budgetSpent)
	if stall != "" {
		c.stalled(pace, stall)
		return messages.Tick{}
	}
	run := messages.Review{
		ID: messages.ReviewID(c.Books.NextID("review")), State: messages.ReviewPrepared,
		RoleRevision: c.Books.Role().Revision, CreatedAt: c.Now,
	}
	pace.Brief = c.brief(&run, model, pace.LastError)
	pace.Live, pace.Stall = run.ID, ""
	pace.WakesToday++
	c.Books.PutReview(run)
	c.Books.PutPace(pace)
	return messages.Tick{Live: run, Fresh: true}
}

func (c Clerk) anyDue() bool {
	for range c.Books.Due(c.Now) {
		return true
	}
	return false
}

func wakeTurn(id messages.ReviewID, text string) messages.TurnSpec {
	return messages.TurnSpec{
		ID: messages.TurnID(id), Conversation: messages.CoopChief, Sender: messages.Engine, Origin: messages.FromWake, Text: text,
	}
}

func (c Clerk) wakeModel(pace messages.Pace, budgetSpent bool) (messages.Model, messages.Stall) {
	model, found := c.Settings.ModelFor(wakeTurn("", ""))
	switch {
	case !c.Books.Role().Bound:
		return model, messages.StallNoRole
	case !found:
		return model, messages.StallNoModel
	case pace.WakesToday >= c.Settings.Coop.WakesPerDay:
		return model, messages.StallCap
	case budgetSpent:
		return model, messages.StallBudget
	}
	return model, ""
}

// stalled tells the owner why no wake can run, once until one has.
func (c Clerk) stalled(pace messages.Pace, stall messages.Stall) {
	if pace.Stall == stall {
		return
	}
	pace.Stall = stall
	c.Books.PutPace(pace)
	switch stall {
	case messages.StallNoRole:
		c.tellOfEngine(messages.Blocked, "Work is waiting for a decision, but no Coop chief is bound. Run pippa coop bind, or decide it yourself.")
	case messages.StallNoModel:
		c.tellOfEngine(messages.Blocked, "Work is waiting for a decision, but the Coop chief has no model. Add one under models in pippa.yaml.")
	case messages.StallCap:
		c.tellOfEngine(messages.Blocked, fmt.Sprintf(
			"Work is waiting for a decision, but the cap of %d wakes a day is reached. Reviews go on tomorrow.", c.Settings.Coop.WakesPerDay))
	case messages.StallBudget:
		c.Books.Hand(messages.BudgetReport(pace.Day).Handover())
	}
}

func (c Clerk) tellOfEngine(status messages.Status, summary string) {
	c.Books.Hand(messages.Report{
		Source: enginesSource, Name: "Coop", Status: status, Summary: summary, Link: "/coop", Push: true,
	}.Handover())
}

// Submit is the wake door. It records the wake and hands over its turn in one
// step, so the same request again finds the wake and starts nothing.
func (c Clerk) Submit(request messages.WakeRequest) (messages.Wake, error) {
	run, found := c.Books.Review(request.Run)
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
	if err := c.CheckCurrent(run); err != nil {
		return messages.Wake{}, err
	}
	pace := c.Books.Pace()
	c.Books.Hand(wakeTurn(run.ID, pace.Brief).Handover())
	pace.Brief = ""
	c.Books.PutPace(pace)
	run.State, run.SubmittedAt = messages.ReviewSubmitted, c.Now
	c.Books.PutReview(run)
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
func (c Clerk) CheckCurrent(run messages.Review) error {
	if !run.State.Live() {
		return messages.Conflict.Errorf("%s is no longer the live run", run.ID)
	}
	if role := c.Books.Role(); role.Revision != run.RoleRevision {
		return messages.Conflict.Errorf("the role is at revision %d, and %s was made under %d", role.Revision, run.ID, run.RoleRevision)
	}
	return nil
}
