package conversations

import (
	"slices"
	"time"

	"github.com/pippa-runtime/pippa/internal/rules/attention"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

const (
	// itemsPerCommit bounds a step that may change any number of items.
	itemsPerCommit = 250
	// longestWait bounds the time between readings of the wall clock, because timers stop while a laptop sleeps.
	longestWait = time.Minute
)

// save writes items, with what follows from their new state.
func (m *masterChief) save(b *persistence.Batch, items ...messages.Attention) {
	heldEnded, waits := false, false
	for _, item := range items {
		if !item.State.Live() && persistence.Attention.GetOrZero(b, item.ID).State.Live() {
			b.Then(m.Metrics.AttentionClosed.WithLabelValues(string(item.Closure)).Inc)
		}
		persistence.Attention.Put(b, item)
		heldEnded = heldEnded || item.HeldBack && !item.State.Live()
		waits = waits || item.State == messages.AttentionSnoozed || !item.GoneAt.IsZero() && item.State.Live()
	}
	if waits {
		b.Then(m.setTimer)
	}
	if heldEnded && persistence.HeldBackAttention.Count(b, persistence.Range{Limit: 1}) == 0 {
		if storm := lastStorm(b); storm.State.Live() {
			m.save(b, attention.Clear(storm, messages.ClosedMended, m.Now()))
		}
	}
}

// takeRecovery ends the items whose cause has gone, unless their source is flapping.
func (m *masterChief) takeRecovery(b *persistence.Batch, recovery messages.Recovery) {
	now := m.Now()
	was := persistence.Flaps.GetOrZero(b, recovery.Source)
	if recovery.All {
		was = messages.Flaps{}
		persistence.Flaps.Delete(b, recovery.Source)
	}
	flaps, notBefore := attention.AfterRecovery(was, now)
	var changed []messages.Attention
	var cleared, keptOpen []messages.AttentionID
	for _, before := range append(liveItems(b, recovery.Source), reopenable(b, recovery)...) {
		item, differs := attention.ApplyRecovery(before, recovery, notBefore, now)
		if differs {
			changed = append(changed, item)
		}
		if item.State == messages.AttentionCleared {
			cleared = append(cleared, item.ID)
		} else if item.State.Live() && !item.GoneAt.IsZero() {
			keptOpen = append(keptOpen, item.ID)
		}
	}
	countsAsFlap := len(cleared) > 0 && !recovery.All && attention.CanFlap(recovery.Source) && !m.Rules.FoldOnly
	if countsAsFlap {
		flaps = attention.AfterClearing(flaps, now)
	}
	if countsAsFlap || flaps.Flapping != was.Flapping || !flaps.GoodSince.Equal(was.GoodSince) {
		flaps.Source = recovery.Source
		persistence.Flaps.Put(b, flaps)
	}
	m.save(b, changed...)
	for _, shared := range sharedItems(b) {
		if item, differs := attention.Leave(shared, recovery, now); differs {
			m.save(b, item)
		}
	}
	finishRun(b, recovery.Run, func(run *messages.Run) { run.Cleared, run.KeptOpen = cleared, keptOpen })
}

// reopenable returns the source's latest acknowledged items that the recovery may be about.
func reopenable(r persistence.Reader, recovery messages.Recovery) []messages.Attention {
	latest := persistence.Range{Prefix: persistence.Key{recovery.Source, true}, Reverse: true, Limit: itemsPerCommit}
	if recovery.All {
		latest.Prefix = persistence.Key{recovery.Source}
	}
	return slices.Collect(persistence.ReopenableAttention.Scan(r, latest))
}

func sharedItems(r persistence.Reader) []messages.Attention {
	return slices.Collect(persistence.SharedAttention.Scan(r, persistence.Range{Limit: itemsPerCommit}))
}

// needsWatching reports whether time, or a new config, could end or bring back an item.
func needsWatching(r persistence.Reader) bool {
	one := persistence.Range{Limit: 1}
	return persistence.DueAttention.Count(r, one)+persistence.SharedAttention.Count(r, one) > 0
}

// applySettings ends the items whose cause the config has done away with.
func (m *masterChief) applySettings() {
	b := m.Batch()
	for _, item := range append(sharedItems(b), liveItems(b, messages.BudgetSource)...) {
		if once, mended := attention.MendedBy(item, m.Settings()); mended {
			persistence.Occasions.Delete(b, once)
			m.save(b, attention.Clear(item, messages.ClosedMended, m.Now()))
		}
	}
	m.Commit(b)
}

// setTimer waits for the first item that has a time.
func (m *masterChief) setTimer() {
	if m.cancelTimer != nil {
		m.cancelTimer()
		m.cancelTimer = nil
	}
	first, found := persistence.First(persistence.DueAttention.Scan(m.Store, persistence.Range{Limit: 1}))
	if found {
		m.waitUntil(first.DueAt())
	}
}

func (m *masterChief) waitUntil(due time.Time) {
	m.cancelTimer = m.After(min(max(due.Sub(m.Now()), 0), longestWait), func() {
		if m.Now().Before(due) {
			m.waitUntil(due)
		} else {
			m.takeDue()
		}
	})
}

// takeDue ends, or brings back, the items whose time has come.
func (m *masterChief) takeDue() {
	b, now := m.Batch(), m.Now()
	var changed []messages.Attention
	for due := range persistence.DueAttention.Scan(m.Store, persistence.Range{Through: persistence.Key{now}, Limit: itemsPerCommit}) {
		item, returned := attention.AtItsTime(due, now)
		changed = append(changed, item)
		if !returned {
			continue
		}
		for _, notice := range attention.ReturnNotices(item, m.Settings()) {
			b.Hand(notice.Handover())
		}
	}
	m.save(b, changed...)
	m.Commit(b)
	m.setTimer()
}

// noteModelAnswered tells Master Chief when a turn shows that its model's outage is over.
func (c *conversation) noteModelAnswered(b *persistence.Batch, done messages.Turn) {
	source := messages.ModelSource(c.Settings().RouteOf(done.TurnSpec))
	if persistence.AwaitsRecovery(c.Store, source) && persistence.Flaps.GetOrZero(c.Store, source).GoodSince.IsZero() {
		b.Hand(messages.Recovery{Source: source, Closure: messages.ClosedMended}.Handover())
	}
}
