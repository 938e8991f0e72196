package check

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"
)

// Mark is a point in a run. Recurring jobs keep a node busy for ever, so it
// has settled when all that began before the mark has finished.
type Mark struct {
	commit int
	wall   time.Time
}

// Mark returns the present point.
func (c *Checker) Mark() Mark { return Mark{c.commits, c.kernel.Now()} }

// Unsettled names something from before the mark that has not finished, or returns "".
func (c *Checker) Unsettled(mark Mark) string {
	for _, serial := range slices.Sorted(maps.Keys(c.handovers)) {
		if c.handovers[serial] <= mark.commit {
			return fmt.Sprintf("hand-over %d has not been taken", serial)
		}
	}
	for _, live := range c.liveTurns {
		if live.born <= mark.commit {
			return fmt.Sprintf("turn %s is still %s", live.ID, live.State)
		}
	}
	for _, message := range c.unended {
		if message.born <= mark.commit {
			return fmt.Sprintf("%s is still %s", message.ID, message.State)
		}
	}
	for _, live := range c.liveRuns {
		if live.born <= mark.commit {
			return fmt.Sprintf("%s of %s is still %s", live.ID, live.Job, live.State)
		}
	}
	return cmp.Or(c.unrunAnswer(mark), c.unrunTrigger(mark), c.unreviewed(mark))
}

func (c *Checker) unreviewed(mark Mark) string {
	if live := c.liveReview; live != nil && live.born <= mark.commit {
		return fmt.Sprintf("%s is still %s", live.ID, live.State)
	}
	if c.stalled() {
		return ""
	}
	for _, id := range slices.Sorted(maps.Keys(c.work)) {
		if owed := c.work[id].owed; len(owed) > 0 && owed[0].Cause.Reviewable() && owed[0].DueAt.Before(mark.wall) {
			return fmt.Sprintf("%s about %s (%s) is overdue, and the owner has not been told why", owed[0].ID, id, owed[0].Cause)
		}
	}
	return ""
}

// stalled reports whether the owner has been told that no wake can run, or that they keep failing.
func (c *Checker) stalled() bool {
	return c.pace.Stall != "" || c.pace.Failures >= failuresThatTell
}
