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
// transaction is discarded, and [Ledger.Fail] ends the run on a new one.
func (l Ledger) Apply(run messages.Review, turn messages.Turn) (messages.Review, error) {
	if turn.State != messages.TurnDone {
		return run, faultError{fmt.Errorf("the wake's turn ended %s: %s", turn.State, turn.Error), messages.FaultNoAnswer}
	}
	if err := l.CheckCurrent(run); err != nil {
		return run, err
	}
	role := l.Tx.Role()
	// A key may have been given the name since the role was bound.
	if err := l.checkIdentity(role.Identity); err != nil {
		return run, faultError{err, messages.FaultNotAllowed}
	}
	decisions, err := parseEnvelope(turn.Reply)
	if err != nil {
		return run, faultError{err, messages.FaultUnreadable}
	}
	b := &decisionBatch{Ledger: l, actor: cmp.Or(role.Identity, messages.Sender(messages.CoopChief)), run: &run, role: role}
	b.ownerSpoke = l.Tx.OwnerSpokeAfter(turn)
	if err := b.decide(decisions); b.overreached {
		return run, faultError{err, messages.FaultNotAllowed}
	} else if err != nil {
		return run, err
	}
	if err := l.CheckLandings(); err != nil {
		return run, err
	}
	for _, reviewed := range run.Obligations {
		b.limitReviews(reviewed)
	}
	for i := range decisions {
		decisions[i].Action = ActionOf(decisions[i])
	}
	run.State, run.Decisions, run.Changed = messages.ReviewApplied, decisions, b.changed
	return l.finish(run, l.withoutFailures(l.Tx.Pace())), nil
}

// limitReviews handles an obligation that is still live after its review. It is
// deferred if the review left it due, and parked if too many reviews changed nothing.
func (b *decisionBatch) limitReviews(reviewed messages.Reviewed) {
	obligation, live := b.Tx.Obligation(reviewed.ID)
	if !live || !obligation.Cause.Reviewable() {
		return
	}
	item := must(b.Tx.Item(reviewed.Item))
	if facts := factsOf(reviewed); facts != obligation.Facts {
		obligation.Facts, obligation.Fruitless = facts, 0
	}
	obligation.Fruitless++
	changed := b.changedDuringWake(obligation)
	// The review read the blocked or final report, even if a progress report arrived meanwhile.
	if !changed || obligation.Report != "" && b.snapshot(item, obligation).Matter == reviewed.Matter {
		obligation.Seen = true
	}
	b.Tx.PutObligation(obligation)
	switch {
	case changed, obligation.Parked && obligation.DueAt.After(b.Now):
	case b.FruitlessLimit > 0 && obligation.Fruitless >= b.FruitlessLimit:
		why := fmt.Sprintf("%d reviews in a row settled nothing (%s), so this waits for you.", b.FruitlessLimit, reviewed.Cause)
		b.parkAsEngine(&item, obligation, reviewed, why)
	case !obligation.DueAt.After(b.Now):
		b.postpone(obligation, defaultDefer)
		b.record(messages.CoopEvent{
			Item: item.ID, Actor: messages.Engine, Action: messages.Deed(messages.ActionDefer),
			Reason: "The review left it undecided.", Review: b.run.ID,
		})
	}
}

func factsOf(reviewed messages.Reviewed) string {
	return fmt.Sprintf("%s/%d", reviewed.Matter, reviewed.Moves-reviewed.Repeats)
}

// Fail ends a run with nothing applied, and says when the next may start.
func (l Ledger) Fail(run messages.Review, cause error, kind messages.FailureKind) messages.Review {
	run.State, run.Error, run.Fault = messages.ReviewFailed, cut(cause.Error(), maxErrorBytes), faultOf(cause)
	pace := l.Tx.Pace()
	pace.LastError = run.Error
	if messages.RefusalOf(cause) == messages.Conflict && !pace.Retried {
		pace.Retried, pace.NotBefore = true, time.Time{}
	} else {
		pace.Backoff = messages.Duration(min(max(2*pace.Backoff.Std(), firstBackoff), maxBackoff))
		pace.NotBefore = l.Now.Add(pace.Backoff.Std())
	}
	// The owner is told of a spent budget separately, so it does not count as a failure.
	if kind != messages.FailBudget {
		pace.Failures++
		if pace.Failures == failuresToTell {
			l.tellOfEngine(failuresSource, messages.Failed, fmt.Sprintf("%d wakes in a row failed. %s", failuresToTell, WhyFailed(run)))
		}
	}
	return l.finish(run, pace)
}

func (l Ledger) finish(run messages.Review, pace messages.Pace) messages.Review {
	run.EndedAt = l.Now
	l.Tx.PutReview(run)
	pace.Live, pace.Brief = "", ""
	pace.Wakes++
	if run.Changed {
		pace.ChangedWakes++
	}
	l.Tx.PutPace(pace)
	return run
}

// withoutFailures clears the count of failed wakes, their item in "Needs you", and the back-off.
func (l Ledger) withoutFailures(pace messages.Pace) messages.Pace {
	if pace.Failures >= failuresToTell {
		l.Tx.Hand(messages.Recovery{Source: failuresSource, Closure: messages.ClosedMended}.Handover())
	}
	pace.Failures, pace.LastError, pace.Retried, pace.Backoff, pace.NotBefore = 0, "", false, 0, time.Time{}
	return pace
}
