package check

import (
	"slices"
	"time"

	"github.com/pippa-runtime/pippa/messages"
)

// WakesArePaced is the invariant of the counts and the back-off that limit wakes.
const WakesArePaced Invariant = "wakes-are-paced"

const (
	firstWakeBackoff = 30 * time.Second
	lastWakeBackoff  = time.Hour
	failuresThatTell = 3
)

// checkWakePace runs once the ledger's books have taken in a commit.
func (c *Checker) checkWakePace(was messages.Pace, changes []messages.Change, handed []messages.Handover) {
	told := slices.ContainsFunc(handed, func(handover messages.Handover) bool { return handover.Report != nil })
	for _, change := range changes {
		switch record := change.Record.(type) {
		case messages.Review:
			c.checkReviewPace(was, record, told)
		case messages.Pace:
			c.insistOn(WakesArePaced, "a stall", claim{told || record.Stall == "" || record.Stall == was.Stall, "began, and the owner got no line"})
		}
	}
}

func (c *Checker) checkReviewPace(was messages.Pace, run messages.Review, told bool) {
	pace := c.pace
	c.insistOn(WakesArePaced, string(run.ID),
		claim{run.State.Live() == (pace.Live == run.ID), "is taken for the live run, or not, wrongly"},
		claim{run.State == messages.ReviewPrepared == (pace.Brief != ""), "has its message kept, or not, wrongly"},
		claim{run.State.Live() == run.EndedAt.IsZero(), "has an end that does not fit its state"},
		claim{pace.Wakes == was.Wakes+oneIf(!run.State.Live()) && pace.ChangedWakes == was.ChangedWakes+oneIf(run.Changed), "is miscounted"})
	switch run.State {
	case messages.ReviewPrepared:
		today, left := c.settings().DayOf(run.CreatedAt), was.NotBefore.Sub(run.CreatedAt)
		c.insistOn(WakesArePaced, string(run.ID),
			claim{pace.Day == today && pace.WakesToday == was.WakesToday*oneIf(was.Day == today)+1, "is not counted against its day's cap"},
			claim{left <= 0 || left > was.Backoff.Std(), "began within the back-off"},
			claim{pace.Stall == "", "began, and the owner is still told that no wake can run"})
	case messages.ReviewSubmitted:
		c.insistOn(WakesArePaced, string(run.ID), claim{c.about(run.SubmittedAt, 0), "does not say when the door took it"})
	case messages.ReviewApplied:
		acted := slices.ContainsFunc(run.Decisions, func(d messages.Decision) bool { return !onlyWaits(d.Action) })
		c.insistOn(WakesArePaced, string(run.ID),
			claim{len(run.Decisions) > 0 && (run.Changed == acted || run.Changed && told), "misstates what it changed"},
			claim{pace.Failures == 0 && pace.LastError == "" && !pace.Retried && pace.Backoff == 0 && pace.NotBefore.IsZero(), "left earlier failures standing"})
	case messages.ReviewFailed:
		c.checkFailurePace(was, run, told)
	}
}

func (c *Checker) checkFailurePace(was messages.Pace, run messages.Review, told bool) {
	pace, wake := c.pace, c.turns[messages.TurnID(run.ID)]
	backoff := min(max(2*was.Backoff.Std(), firstWakeBackoff), lastWakeBackoff)
	waits := pace.Backoff.Std() == backoff && pace.NotBefore.Equal(run.EndedAt.Add(backoff))
	if run.Fault == messages.FaultOvertaken && !was.Retried {
		waits = pace.Retried && pace.NotBefore.IsZero()
	}
	c.insistOn(WakesArePaced, string(run.ID),
		claim{run.Error != "" && pace.LastError == run.Error, "failed, and the next wake will not be told why"},
		claim{waits, "failed, and the next wake has the wrong time"},
		claim{pace.Failures == was.Failures+1 || wake != nil && wake.Failure == messages.FailBudget, "failed, and is not counted"},
		claim{told == (pace.Failures == failuresThatTell && was.Failures < failuresThatTell), "failed, and it is the third in a row that tells the owner"})
}
