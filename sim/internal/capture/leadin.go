package capture

import (
	"cmp"
	"slices"
	"time"

	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/sim/internal/script"
)

// maxLeadIn keeps an old failure from turning the capture of a night into that of a month.
const maxLeadIn = 24 * time.Hour

// mention is a run, report, line or Coop event that belongs to an item. A replay has it only if it begins before since.
type mention struct {
	need      messages.AttentionID
	at, since time.Time
}

// mentions lists those of the runs and reports that the scenario can have.
func (c *capture) mentions() (all []mention) {
	last := map[messages.JobID]time.Time{}
	for _, run := range c.runs {
		// A retry, a change, a late ping and a follower each need an earlier run.
		since := run.ScheduledAt
		switch {
		case run.Retry > 0 || run.Watch == messages.WatchChanged || run.Failure == messages.FailLate:
			since = cmp.Or(last[run.Job], since)
		case run.Trigger == messages.ByAfter && run.Definition != nil:
			since = cmp.Or(last[run.Definition.After], since)
		}
		// A slot that passed, or a watch that failed, leaves nothing for the next run to go by.
		if run.State != messages.RunMissed && run.State != messages.RunSkipped && (run.Failure != messages.FailWatch || last[run.Job].IsZero()) {
			last[run.Job] = since
		}
		if run.Attention != "" && (len(c.Jobs) == 0 || c.chosen[run.Job]) {
			all = append(all, mention{run.Attention, run.ScheduledAt, since})
		}
	}
	for _, row := range c.reports {
		if row.Attention != "" && len(c.Jobs) == 0 {
			all = append(all, mention{row.Attention, row.At, row.At})
		}
	}
	return all
}

// leadIn moves the start back to what opened each older item that comes up again, so that the replay has it open too.
func (c *capture) leadIn() error {
	mentions, opened := c.mentions(), map[messages.AttentionID]time.Time{}
	for _, m := range mentions {
		opened[m.need] = earliest(m.since, cmp.Or(opened[m.need], c.needs[m.need].CreatedAt, m.since))
	}
	// An item that comes back from a snooze has a line and no run.
	for _, row := range c.lines {
		mentions = append(mentions, mention{need: row.Attention, at: row.At})
	}
	// A Coop item's lines depend on all that was done on it.
	for _, event := range c.events {
		if len(c.Jobs) == 0 {
			mentions = append(mentions, mention{at: event.At, since: c.items[event.Item].CreatedAt})
		}
	}
	// From the newest back, since an earlier start can fall within another item.
	slices.SortStableFunc(mentions, func(a, b mention) int { return b.at.Compare(a.at) })
	asked := c.begin
	limit := latest(asked.Add(-maxLeadIn), c.signs[0].Truncate(grain), c.end.Add(-script.MaxDays*24*time.Hour))
	for _, m := range mentions {
		since, need := cmp.Or(opened[m.need], m.since), c.needs[m.need]
		switch {
		case !c.within(m.at) || since.Before(limit) || !since.Before(c.begin):
		case need.Flapping || need.HeldBack:
			// It is so because of other items, which may have ended.
			c.begin = limit
		default:
			c.begin = latest(since.Add(-2*grain).Truncate(grain), limit)
		}
	}
	c.history.LeadIn = between(c.begin, asked)
	return c.chooseJobs()
}

// reopened lists the items that are older than the lead-in and come up again. The replay opens each at its first repeat.
func (c *capture) reopened() map[messages.AttentionID]bool {
	items := map[messages.AttentionID]bool{}
	for _, m := range c.mentions() {
		if c.within(m.at) && c.wasOpenAtStart(c.needs[m.need]) {
			items[m.need] = true
		}
	}
	return items
}
