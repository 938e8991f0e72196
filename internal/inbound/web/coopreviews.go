package web

import (
	"slices"
	"time"

	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

type reviewLine struct {
	messages.Review
	// Why is the plain cause of a run that failed.
	Why string
}

// reviewTrouble is what keeps due reviews from being done. It is empty while none is due.
type reviewTrouble struct {
	Stall messages.Stall
	// Failed is the last of Failures runs that failed in a row.
	Failed   *reviewLine
	Failures int
	// Retry is when the next run starts, if that is ahead.
	Retry time.Time
	// Until is when this may change with no commit.
	Until time.Time
}

func troubleOf(store persistence.Reader, stall messages.Stall, newestFirst []reviewLine) reviewTrouble {
	now := time.Now()
	next, owed := persistence.First(persistence.ObligationsByDue.Scan(store, persistence.Range{}))
	if !owed || next.DueAt.After(now) {
		return reviewTrouble{Until: next.DueAt}
	}
	pace := persistence.CoopPace.GetOrZero(store)
	trouble := reviewTrouble{Stall: stall, Failures: pace.Failures}
	last := slices.IndexFunc(newestFirst, func(line reviewLine) bool { return !line.State.Live() })
	// A run that was only overtaken is tried again at once, and is no trouble until that fails too.
	if pace.Failures > 0 && pace.Backoff > 0 && last >= 0 {
		trouble.Failed = &newestFirst[last]
	}
	if pace.NotBefore.After(now) {
		trouble.Retry, trouble.Until = pace.NotBefore, pace.NotBefore
	}
	return trouble
}
