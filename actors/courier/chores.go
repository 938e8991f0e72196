package courier

import (
	"time"

	"github.com/pippa-runtime/pippa/internal/rules/delivery"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

const (
	// The courier looks at the wall clock rather than set a timer for the end
	// of quiet hours, because timers stop while a laptop sleeps.
	tickEvery = time.Minute

	// A sent message's record is kept so that a reply to it can be understood.
	keepSentFor   = 30 * 24 * time.Hour
	keepSentCount = 10_000
)

func (c *courier) tick() {
	c.ticking = false
	c.step(func(b *persistence.Batch) {
		c.mention(b)
		for _, lane := range c.lanes {
			lane.prune(b)
		}
	})
}

// mention queues the daily mention of jobs' open items, if it is due.
func (c *courier) mention(b *persistence.Batch) {
	settings, now := c.Settings(), c.Now()
	if settings.Channels.Push == "" || delivery.Quiet(settings, now) {
		return
	}
	last, _ := persistence.LastMention.Get(b)
	if !delivery.MentionDue(last, now) {
		return
	}
	if previous, kept := persistence.Outbox.Get(b, last.Delivery); kept && !previous.Ended() {
		return
	}
	open := persistence.OpenAttention.Scan(c.Store, persistence.Range{})
	if notice, due := delivery.Mention(open, settings.Channels.Push, now); due {
		persistence.LastMention.Put(b, messages.Mention{At: now, Delivery: c.enqueue(b, notice)})
	}
}

func (l *lane) prune(b *persistence.Batch) {
	if l.sent == 0 {
		return
	}
	for d := range persistence.DeliveriesByState.Scan(l.courier.Store, persistence.Under(messages.DeliverySent, l.channel)) {
		if l.sent <= keepSentCount && l.courier.Now().Sub(d.EndedAt) < keepSentFor {
			return
		}
		l.forget(b, d)
	}
}

func (l *lane) forget(b *persistence.Batch, d messages.Delivery) {
	persistence.Outbox.Delete(b, d.ID)
	persistence.DeliveryBodies.Delete(b, d.ID)
	for _, ref := range d.Refs {
		persistence.DeliveryRefs.Delete(b, l.channel, ref)
	}
	switch {
	case d.State == messages.DeliverySent:
		l.sent--
	case d.Ended():
		l.givenUp--
	default:
		l.queue.Remove(d)
		l.backoff.stop()
	}
}
