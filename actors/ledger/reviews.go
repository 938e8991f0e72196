package ledger

import (
	"errors"
	"time"

	"github.com/pippa-runtime/pippa/internal/cooptx"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/metrics"
	"github.com/pippa-runtime/pippa/persistence"
)

const (
	// maxLookahead bounds how far ahead a tick looks.
	maxLookahead = time.Hour
	// stalledRest is how often work that is due is looked at while no wake can run.
	stalledRest = 5 * time.Minute
)

// rest is a time in which a tick can have nothing to do, unless a commit or the config ends it.
// Ticks then skip the indexes, which are slow to scan while they hold many deleted entries.
type rest struct {
	from, until time.Time
	// day is that of the cap on wakes and of the budget.
	day      messages.Day
	firstDue time.Time
}

func (l *ledger) tick(b *persistence.Batch) messages.Tick {
	rules := l.rulesOn(b)
	today := rules.Settings.DayOf(rules.Now)
	defer func() { l.Metrics.OldestDue.Set(max(rules.Now.Sub(l.rest.firstDue), 0).Seconds()) }()
	if rules.Now.Before(l.rest.until) && !rules.Now.Before(l.rest.from) && l.rest.day == today {
		return messages.Tick{}
	}
	_, budgetSpent := l.Budget.Spent()
	tick := rules.Tick(budgetSpent)
	if tick.Live.State == messages.ReviewSubmitted && l.setAside(tick.Live.ID) {
		l.fail(b, tick.Live, errors.New("the wake kept crashing the node's actors, and was set aside"), messages.FailPanic)
		tick = messages.Tick{}
	}
	next := rules.Now.Add(maxLookahead)
	if first, owed := persistence.First(persistence.ObligationsByDue.Scan(b, persistence.Range{Before: persistence.Key{next}})); owed {
		next = first.DueAt
	}
	l.rest = rest{from: rules.Now, day: today, firstDue: next}
	if rules.Tx.Pace().Stall != "" {
		next = rules.Now.Add(stalledRest)
	}
	if first, queued := persistence.First(persistence.QueuedEnvelopes.Scan(b, persistence.Range{Before: persistence.Key{next}})); queued {
		next = first.ExpiresAt
	}
	if tick.Live.ID == "" {
		l.rest.until = next
	}
	return tick
}

// setAside reports whether a submitted wake will never end by itself. Each
// stage leaves the store in the commit that adds the next, so looking in this
// order cannot miss a wake that is on its way.
func (l *ledger) setAside(id messages.ReviewID) bool {
	pending := func(inbox messages.Inbox) bool {
		_, found := persistence.First(persistence.Handovers.Scan(l.Store, persistence.Under(inbox.To, inbox.Conversation)))
		return found
	}
	if pending(messages.CoopChief.Inbox()) {
		return false
	}
	turn, started := persistence.Turns.Get(l.Store, id)
	return (!started || turn.State.Ended()) && !pending(l.Inbox())
}

func (l *ledger) giveUp(b *persistence.Batch, request *messages.GiveUpReview) messages.Review {
	rules := l.rulesOn(b)
	run := persistence.Reviews.GetOrZero(b, request.ID)
	if run.State != messages.ReviewPrepared {
		return run
	}
	cause := rules.CheckCurrent(run)
	if cause == nil {
		cause = errors.New(request.Reason)
	}
	return l.fail(b, run, cause, "")
}

// endWake ends a run with what its wake's turn answered.
func (l *ledger) endWake(b *persistence.Batch, id messages.TurnID) {
	run := persistence.Reviews.GetOrZero(b, id)
	if !run.State.Live() {
		return
	}
	turn := persistence.Turns.GetOrZero(b, id)
	// A refused list leaves half its writes in the batch, so it is tried on one that is never committed.
	rules := l.rulesOn(l.Batch())
	if _, err := rules.Apply(run, turn); err != nil {
		l.fail(b, run, err, turn.Failure)
		return
	}
	rules.Tx = cooptx.On(b)
	run, err := rules.Apply(run, turn)
	if err != nil {
		panic(err)
	}
	result := metrics.WakeUnchanged
	if run.Changed {
		result = metrics.WakeChanged
	}
	l.followUp(b)
	l.announce(b, run, result)
}

func (l *ledger) fail(b *persistence.Batch, run messages.Review, cause error, kind messages.FailureKind) messages.Review {
	result := metrics.WakeFailed
	if messages.RefusalOf(cause) == messages.Conflict {
		result = metrics.WakeConflict
	}
	run = l.rulesOn(b).Fail(run, cause, kind)
	l.announce(b, run, result)
	return run
}

func (l *ledger) announce(b *persistence.Batch, run messages.Review, result metrics.WakeResult) {
	pace := cooptx.On(b).Pace()
	b.Then(func() {
		l.Log.Info("a Coop review ended", "run", run.ID, "result", result, "error", run.Error)
		l.Metrics.Wakes.WithLabelValues(string(result)).Inc()
		l.countDecisions(run.Decisions)
		l.showChangedShare(pace)
		l.Send(messages.ChiefRunner, messages.ReviewEnded{})
	})
}

func (l *ledger) showChangedShare(pace messages.Pace) {
	l.Metrics.ChangedShare.Set(float64(pace.ChangedWakes) / float64(max(pace.Wakes, 1)))
}
