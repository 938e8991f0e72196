package check

import (
	"time"

	"github.com/pippa-runtime/pippa/messages"
)

const (
	defaultGrace = time.Hour
	// earlyPing is how far ahead of its slot a ping counts for it.
	earlyPing = 10 * time.Second
	// shortestDeafness is the shortest sleep that a node must notice, since it looks at the clock every 30 s.
	shortestDeafness = 35 * time.Second
)

// pings is the books of a job that expects them.
type pings struct {
	// sent and recorded count the successes and failures that were sent, and those that became runs.
	sent, recorded map[messages.PingSignal]int
	// news counts all that could end or excuse a silence, and quietSince is when the last of it came.
	news       int
	quietSince time.Time
	// heardAt is when the newest ping that was acknowledged had been sent.
	heardAt time.Time
	// startedAt is when a start was acknowledged that nothing has followed.
	startedAt time.Time
	edits     int
}

func (c *Checker) pingsOf(id messages.JobID) *pings {
	if c.pings[id] == nil {
		c.pings[id] = &pings{sent: map[messages.PingSignal]int{}, recorded: map[messages.PingSignal]int{}}
	}
	return c.pings[id]
}

func (p *pings) stir(at time.Time) {
	p.news, p.startedAt = p.news+1, time.Time{}
	if at.After(p.quietSince) {
		p.quietSince = at
	}
}

func (j *job) grace() time.Duration {
	if j.Grace == nil {
		return defaultGrace
	}
	return j.Grace.Std()
}

// Deaf notes that the node hears nothing for so long from now.
func (c *Checker) Deaf(lasts time.Duration) {
	if lasts >= shortestDeafness {
		c.deaf = append(c.deaf, c.kernel.Now().Add(lasts))
	}
}

// ClockStepped notes that times from before and after now cannot be compared.
func (c *Checker) ClockStepped() {
	c.steppedAt, c.deaf = c.kernel.Elapsed()+1, nil
	for _, books := range c.pings {
		books.heardAt, books.startedAt = time.Time{}, time.Time{}
	}
}

// PingSent notes a ping as it leaves, and returns what to call if it is acknowledged.
func (c *Checker) PingSent(id messages.JobID, signal messages.PingSignal) (acknowledged func()) {
	if signal == messages.PingLog {
		return func() {}
	}
	books, sentAt := c.pingsOf(id), c.kernel.Now()
	books.sent[signal]++
	books.stir(sentAt)
	was, recorded, stepped := *books, books.recorded[signal], c.steppedAt
	return func() {
		alone := books.news == was.news
		books.stir(c.kernel.Now())
		switch {
		case c.jobs[id].Paused || books.edits != was.edits:
			return
		case signal != messages.PingStart && books.recorded[signal] == recorded:
			c.Fail(AcknowledgedSurvives, "a %s ping of %s was acknowledged, and is no run", signal, id)
		case signal == messages.PingStart && alone:
			books.startedAt = c.kernel.Now()
		}
		if stepped == c.steppedAt {
			books.heardAt = sentAt
		}
	}
}

// noteExpecting is called when a job is defined otherwise than it was, or removed.
func (c *Checker) noteExpecting(id messages.JobID) {
	books := c.pingsOf(id)
	books.edits++
	books.stir(c.kernel.Now())
}

// checkPingRun judges a new entry in the history of a job that expects pings.
func (c *Checker) checkPingRun(expecting *job, entry *run) {
	books, since := c.pingsOf(entry.Job), entry.ScheduledAt
	books.stir(since)
	switch entry.Failure { //nolint:exhaustive // A ping fails in only these two ways.
	case messages.FailLate:
	case messages.FailExit:
		c.countPing(books, entry, messages.PingFail)
		return
	default:
		if entry.Trigger == messages.ByPing && entry.State == messages.RunReporting {
			c.countPing(books, entry, messages.PingSuccess)
		}
		return
	}
	if c.kernel.Now().Sub(since) < expecting.grace() {
		c.Fail(LateIsTrue, "%s calls %s late before its grace is over", entry.ID, entry.Job)
	}
	if entry.Trigger == "" && books.heardAt.After(since) && c.steppedAt == 0 {
		c.Fail(LateIsTrue, "%s calls %s late for %s, and a ping came at %s", entry.ID, entry.Job, stamp(since), stamp(books.heardAt))
	}
	for _, back := range c.deaf {
		if back.After(since) && back.Before(since.Add(expecting.grace())) {
			c.Fail(LateIsTrue, "%s calls %s late for %s, and the node could not hear until %s", entry.ID, entry.Job, stamp(since), stamp(back))
		}
	}
}

func (c *Checker) countPing(books *pings, entry *run, signal messages.PingSignal) {
	books.recorded[signal]++
	if books.recorded[signal] > books.sent[signal] {
		c.Fail(TrueOutcome, "%s of %s stands for a %s ping that nobody sent", entry.ID, entry.Job, signal)
	}
}

// auditSilence wants a failure for each slot, and each start, whose whole grace passed in silence while the node was steady.
func (c *Checker) auditSilence(expecting *job, through time.Time) {
	books, through := c.pingsOf(expecting.ID), through.Add(-expecting.grace())
	steady := c.kernel.Now().Add(c.steadySince - c.kernel.Elapsed()).Add(lateness)
	if books.startedAt.After(steady) && books.startedAt.Before(through) {
		c.Fail(LateIsTrue, "%s started at %s and never finished, and has not failed", expecting.ID, stamp(books.startedAt))
	}
	from := books.quietSince.Add(earlyPing)
	if steady.After(from) {
		from = steady
	}
	if silent := expecting.calendar.between(from, through); len(silent) > 0 {
		c.Fail(LateIsTrue, "no ping came for the %s slot of %s, and it has not failed", stamp(silent[0]), expecting.ID)
	}
}
