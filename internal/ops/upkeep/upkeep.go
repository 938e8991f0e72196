// Package upkeep is what a running node does for its own sake: it backs itself
// up, reads its store through, and tells a monitor that it is alive. Each
// task's method does what is due at now, and returns when to call it again.
package upkeep

import (
	"context"
	"log/slog"
	"time"

	"github.com/pippa-runtime/pippa/internal/ops/backup"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/metrics"
	"github.com/pippa-runtime/pippa/persistence"
)

const (
	week = 7 * 24 * time.Hour
	// never is the wait of a task that is not configured. A reload ends it.
	never = week
)

// Keeper runs the tasks whose results are stored, and whose failures the owner is told of.
type Keeper struct {
	Store    *persistence.Store
	Settings func() *messages.Settings
	Files    func() backup.Source
	// Commit also posts the batch's hand-overs.
	Commit  func(*persistence.Batch) error
	Started time.Time
	Metrics metrics.Upkeep
	Log     *slog.Logger
}

func (k Keeper) last(task messages.UpkeepTask) messages.Upkeep {
	last := persistence.Upkeep.GetOrZero(k.Store, task)
	last.Task = task
	publish(k.Metrics, last)
	return last
}

// isDue also holds when the clock has gone back, which must not put a task off.
func isDue(last messages.Upkeep, due, now time.Time) bool {
	return !due.After(now) || last.TriedAt.After(now)
}

// record commits a try together with its line. A failure that lasts is told once a week, and the next success clears it.
// A try that the node's stop cut short is no result, so the task is still due at the next start.
func (k Keeper) record(ctx context.Context, last messages.Upkeep, name string, now time.Time, failure error) {
	if ctx.Err() != nil && failure != nil {
		return
	}
	b, source := k.Store.Batch(), messages.Source("engine:"+last.Task)
	if failure == nil && last.Error != "" {
		b.Hand(messages.Recovery{Source: source}.Handover())
	}
	state := afterTry(last, now, failure)
	if failure != nil {
		k.Log.Error("upkeep failed", "task", last.Task, "error", failure)
	}
	if failure != nil && now.Sub(state.ToldAt) >= week {
		state.ToldAt = now
		b.Hand(messages.Report{
			Source: source, Name: name, Status: messages.Failed, Summary: state.Error, Key: string(last.Task), Link: "/needs", Push: true,
		}.Handover())
	}
	persistence.Upkeep.Put(b, state)
	if err := k.Commit(b); err != nil {
		// The task would be due again at once. Its guard starts it after a growing pause.
		panic(err)
	}
	publish(k.Metrics, state)
}

func afterTry(state messages.Upkeep, now time.Time, failure error) messages.Upkeep {
	state.TriedAt = now
	if failure != nil {
		state.Error = failure.Error()
		return state
	}
	state.SucceededAt, state.Error, state.ToldAt = now, "", time.Time{}
	return state
}

func publish(to metrics.Upkeep, state messages.Upkeep) {
	failing := to.UpkeepFailing.WithLabelValues(string(state.Task))
	if state.Error == "" {
		failing.Set(0)
	} else {
		failing.Set(1)
	}
	if state.SucceededAt.IsZero() {
		to.UpkeepSucceeded.DeleteLabelValues(string(state.Task))
	} else {
		to.UpkeepSucceeded.WithLabelValues(string(state.Task)).Set(float64(state.SucceededAt.Unix()))
	}
}
