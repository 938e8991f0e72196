package coop

import (
	"cmp"
	"fmt"
	"time"

	"github.com/pippa-runtime/pippa/messages"
)

const (
	firstBackoff   = 30 * time.Second
	maxBackoff     = time.Hour
	failuresToTell = 3
	maxErrorBytes  = 2500
)

// Apply ends a run with the decisions in its turn's answer. After an error the
// draft is thrown away, and [Clerk.Fail] ends the run on a new one.
func (c Clerk) Apply(run messages.Review, turn messages.Turn) (messages.Review, error) {
	if turn.State != messages.TurnDone {
		return run, fmt.Errorf("the wake's turn ended %s: %s", turn.State, turn.Error)
	}
	if err := c.CheckCurrent(run); err != nil {
		return run, err
	}
	role := c.Books.Role()
	// A key may have been given the name since the role was bound.
	if err := c.checkIdentity(role.Identity); err != nil {
		return run, err
	}
	decisions, err := parseEnvelope(turn.Reply)
	if err != nil {
		return run, err
	}
	s := &sitting{Clerk: c, actor: cmp.Or(role.Identity, messages.Sender(messages.CoopChief)), run: &run, role: role}
	if err := s.decide(decisions); err != nil {
		return run, err
	}
	for _, reviewed := range run.Obligations {
		s.bound(reviewed)
	}
	for i := range decisions {
		decisions[i].Action = ActionOf(decisions[i])
	}
	run.State, run.Decisions, run.Changed = messages.ReviewApplied, decisions, s.changed
	return c.finish(run, forgiven(c.Books.Pace())), nil
}

// bound keeps an obligation that outlived its review from coming straight back, or back for ever.
func (s *sitting) bound(reviewed messages.Reviewed) {
	obligation, live := s.Books.Obligation(reviewed.ID)
	if !live {
		return
	}
	item, _ := s.Books.Item(reviewed.Item)
	if facts := factsOf(reviewed); facts != obligation.Facts {
		obligation.Facts, obligation.Fruitless = facts, 0
	}
	obligation.Fruitless++
	stirred := s.stirred(obligation)
	// A heartbeat during the wake leaves the report behind the cause as read.
	if !stirred || obligation.Report != "" && s.snapshot(item, obligation).Matter == reviewed.Matter {
		obligation.Seen = true
	}
	s.Books.PutObligation(obligation)
	switch {
	case stirred, obligation.Parked && obligation.DueAt.After(s.Now):
	case s.FruitlessLimit > 0 && obligation.Fruitless >= s.FruitlessLimit:
		why := fmt.Sprintf("%d reviews in a row settled nothing (%s), so this waits for you.", s.FruitlessLimit, reviewed.Cause)
		s.parkAsEngine(&item, obligation, reviewed, why)
	case !obligation.DueAt.After(s.Now):
		s.postpone(obligation, defaultDefer)
		s.record(messages.CoopEvent{
			Item: item.ID, Actor: messages.Engine, Action: messages.Deed(messages.ActionDefer),
			Reason: "The review left it undecided.", Review: s.run.ID,
		})
	}
}

func factsOf(reviewed messages.Reviewed) string {
	return fmt.Sprintf("%s/%d", reviewed.Matter, reviewed.Moves-reviewed.Repeats)
}

// Fail ends a run with nothing applied, and says when the next may start.
func (c Clerk) Fail(run messages.Review, cause error, kind messages.FailureKind) messages.Review {
	run.State, run.Error = messages.ReviewFailed, cut(cause.Error(), maxErrorBytes)
	pace := c.Books.Pace()
	pace.LastError = run.Error
	if messages.RefusalOf(cause) == messages.Conflict && !pace.Retried {
		pace.Retried, pace.NotBefore = true, time.Time{}
	} else {
		pace.Backoff = messages.Duration(min(max(2*pace.Backoff.Std(), firstBackoff), maxBackoff))
		pace.NotBefore = c.Now.Add(pace.Backoff.Std())
	}
	// A spent budget has its own line.
	if kind != messages.FailBudget {
		pace.Failures++
		if pace.Failures == failuresToTell {
			c.tellOfEngine(messages.Failed, fmt.Sprintf("%d wakes in a row failed. The last: %s", failuresToTell, run.Error))
		}
	}
	return c.finish(run, pace)
}

func (c Clerk) finish(run messages.Review, pace messages.Pace) messages.Review {
	run.EndedAt = c.Now
	c.Books.PutReview(run)
	pace.Live, pace.Brief = "", ""
	pace.Wakes++
	if run.Changed {
		pace.ChangedWakes++
	}
	c.Books.PutPace(pace)
	return run
}

// forgiven is the pace with no failure held against it.
func forgiven(pace messages.Pace) messages.Pace {
	pace.Failures, pace.LastError, pace.Retried, pace.Backoff, pace.NotBefore = 0, "", false, 0, time.Time{}
	return pace
}
