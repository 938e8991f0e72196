package check

import (
	"slices"
	"time"

	"github.com/pippa-runtime/pippa/messages"
)

// maxFruitless is the five reviews after which the engine parks an obligation,
// doubled because workers that come and go change its facts too.
const maxFruitless = 10

type review struct {
	messages.Review
	born int
	// overtaken means that the owner spoke to the Coop chief after the wake had started.
	overtaken bool
	// lateWords is when, if that was after the wake's turn had ended. They may be stored while its decisions wait for the disk.
	lateWords time.Time
	// stirred is the obligations that were due, and whose items had moved, when the review ended.
	stirred []messages.Obligation
}

// WakeSubmitted checks a wake as it reaches the door.
func (c *Checker) WakeSubmitted(request messages.WakeRequest) {
	if c.reviews[request.Run] == nil {
		c.Fail(WakeOnce, "a wake was submitted as %s, which is no review run on disk", request.Run)
	}
}

func (c *Checker) checkWakeTurn(record messages.Turn) {
	if woken := c.reviews[messages.ReviewID(record.ID)]; woken == nil || woken.State != messages.ReviewSubmitted {
		c.Fail(WakeOnce, "the wake turn %s is not that of a review run which the door took", record.ID)
	}
	for _, other := range c.liveTurns {
		if other.Origin == messages.FromWake && other.ID != record.ID {
			c.Fail(WakeOnce, "the wake turn %s came while %s had not ended", record.ID, other.ID)
		}
	}
}

// checkReview reports whether the record ends its review.
func (c *Checker) checkReview(record messages.Review, changes []messages.Change) bool {
	known := c.reviews[record.ID]
	if known == nil {
		known = &review{Review: record, born: c.commits}
		c.checkNewReview(record)
		c.reviews[record.ID], c.liveReview = known, known
	}
	was := known.State
	known.Review = record
	switch {
	case was == record.State:
	case !was.Live():
		c.Fail(WakeOnce, "%s was %s, and is now %s", record.ID, was, record.State)
	case record.State == messages.ReviewSubmitted:
	default:
		c.liveReview = nil
		if wake := c.turns[messages.TurnID(record.ID)]; was == messages.ReviewSubmitted && (wake == nil && !c.setAside[string(record.ID)] || wake != nil && !wake.State.Ended()) {
			c.Fail(WakeOnce, "%s was given up while its wake was still under way", record.ID)
		}
		c.checkDecisions(known, changes)
		return true
	}
	return false
}

func (c *Checker) checkNewReview(record messages.Review) {
	if c.liveReview != nil {
		c.Fail(WakeOnce, "%s was recorded while %s was live", record.ID, c.liveReview.ID)
	}
	if !c.role.Bound || len(record.Obligations) == 0 || len(record.Obligations) > messages.MaxReviewObligations {
		c.Fail(NoIdleModelCall, "%s has %d obligations, and a role bound: %t", record.ID, len(record.Obligations), c.role.Bound)
	}
	settings := c.settings()
	today := settings.DayOf(c.kernel.Now())
	c.wakesByDay[today]++
	if c.wakesByDay[today] > settings.Coop.WakesPerDay && c.pace.Day == today && c.pace.WakesToday >= settings.Coop.WakesPerDay {
		c.Fail(ReviewsBounded, "%s is wake %d of %s, and the cap is %d", record.ID, c.wakesByDay[today], today, settings.Coop.WakesPerDay)
	}
}

// checkAllDue follows the commit that recorded the review, which may itself have made an obligation due.
func (c *Checker) checkAllDue(fresh *review) {
	for _, given := range fresh.Obligations {
		if owed := c.item(given.Item).owed; len(owed) == 0 || owed[0].ID != given.ID || owed[0].DueAt.After(c.kernel.Now()) {
			c.Fail(NoIdleModelCall, "%s was given %s, which is not due", fresh.ID, given.ID)
		}
	}
}

func (c *Checker) checkDecisions(ended *review, changes []messages.Change) {
	applied := ended.State == messages.ReviewApplied
	if applied && (!c.role.Bound || c.role.Revision != ended.RoleRevision) {
		c.Fail(NoStaleDecision, "%s was built for role revision %d, and applied under %d", ended.ID, ended.RoleRevision, c.role.Revision)
	}
	for _, change := range changes {
		event, ok := change.Record.(messages.CoopEvent)
		if !ok || event.Actor == messages.Engine {
			continue
		}
		if !applied {
			c.Fail(NoStaleDecision, "%s failed, and still recorded %s on %s", ended.ID, event.Action, event.Item)
		} else if c.role.Identity != "" && event.Actor != c.role.Identity {
			c.Fail(NoStaleDecision, "%s recorded %s under the name %s", ended.ID, event.Action, event.Actor)
		}
	}
	for _, decision := range ended.Decisions {
		if problem := c.staleness(ended, decision); problem != "" {
			c.Fail(NoStaleDecision, "%s applied %s to %s %s", ended.ID, decision.Action, decision.Obligation, problem)
		}
	}
	for _, given := range ended.Obligations {
		if item := c.item(given.Item); item.stirred > ended.born && len(item.owed) > 0 {
			ended.stirred = append(ended.stirred, item.owed[0])
		} else if applied {
			item.fruitless++
		}
	}
}

func (c *Checker) staleness(ended *review, decision messages.Decision) string {
	waits := onlyWaits(decision.Action)
	switch {
	case !slices.Contains(c.role.Authority, decision.Action), c.role.Identity == "" && !waits:
		return "outside the role's authority"
	case decision.Obligation == "":
		return ""
	case !slices.ContainsFunc(ended.Obligations, func(given messages.Reviewed) bool { return given.ID == decision.Obligation }):
		return "though it was not given that obligation"
	case waits || decision.Action == "adopt":
		return ""
	}
	item := c.obligations[decision.Obligation]
	hold, bound := c.bindings[item.BindingID]
	switch {
	case item.moved > ended.born:
		return "though the item had moved since the review was built"
	case ended.overtaken && ended.lateWords.Before(ended.EndedAt):
		return "though the owner spoke to the Coop chief during the wake"
	case bound && (decision.Binding != hold.ID || decision.Generation != hold.Generation):
		return "under a binding or generation that is not the current one"
	case bound && hold.Revision != item.Revision && (hold.Revision != 0 || decision.Action == "close"):
		return "though its worker has not accepted the current revision"
	default:
		return ""
	}
}

func (c *Checker) checkAfterReview(ended *review) {
	now := c.kernel.Now()
	for _, was := range ended.stirred {
		if owed := c.item(was.Item).owed; len(owed) > 0 && owed[0].ID == was.ID && !was.DueAt.After(now) && owed[0].DueAt.After(now) {
			c.Fail(NoStaleDecision, "%s put off %s, whose item had moved since the review was built", ended.ID, was.ID)
		}
	}
	for _, given := range ended.Obligations {
		if item := c.item(given.Item); item.fruitless > maxFruitless {
			c.Fail(ReviewsBounded, "%d wakes in a row have settled nothing about %s", item.fruitless, item.ID)
		}
	}
}
