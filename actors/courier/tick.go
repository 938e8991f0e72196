package courier

import (
	"time"

	"github.com/pippa-runtime/pippa/internal/rules/delivery"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

const (
	// The courier reads the wall clock rather than set a timer for the end
	// of quiet hours, because timers stop while a laptop sleeps.
	tickEvery = time.Minute

	// A sent message's record is kept so that a reply to it can be understood.
	keepSentFor   = 30 * 24 * time.Hour
	keepSentCount = 10_000
)

// idlePeriod is a stretch of the wall clock in which a chore has nothing to do, so that a tick need not read the store.
type idlePeriod struct {
	from  time.Time
	lasts time.Duration
}

func (l idlePeriod) covers(now time.Time) bool {
	return !now.Before(l.from) && now.Sub(l.from) < l.lasts
}

func (c *courier) tick() {
	c.ticking = false
	c.step(func(b *persistence.Batch) {
		c.queueMention(b)
		for _, sender := range c.senders {
			sender.pruneSent(b)
		}
	})
}

// queueMention queues the daily mention of open items, if it is due.
func (c *courier) queueMention(b *persistence.Batch) {
	settings, now := c.Settings(), c.Now()
	if settings.Channels.Push == "" || c.noMention.covers(now) || delivery.Quiet(settings, now) {
		return
	}
	last := persistence.LastMention.GetOrZero(b)
	if wait := delivery.SinceMentionWait(last, now); wait > 0 {
		c.noMention = idlePeriod{now, wait}
		return
	}
	if previous, kept := persistence.Outbox.Get(b, last.Delivery); kept && !previous.Ended() {
		return
	}
	open := persistence.MentionedAttention.Scan(c.Store, persistence.Range{})
	if notice, due := delivery.Mention(open, settings.Channels.Push, now); due {
		persistence.LastMention.Put(b, messages.Mention{At: now, Delivery: c.enqueue(b, notice)})
	} else {
		c.noMention = idlePeriod{now, delivery.MentionWait(open, now)}
	}
}

func (s *sender) pruneSent(b *persistence.Batch) {
	now := s.courier.Now()
	if s.sent == 0 || s.sent <= keepSentCount && s.noPruning.covers(now) {
		return
	}
	for d := range persistence.DeliveriesByState.Scan(s.courier.Store, persistence.Under(messages.DeliverySent, s.channel)) {
		if left := keepSentFor - now.Sub(d.EndedAt); s.sent <= keepSentCount && left > 0 {
			s.noPruning = idlePeriod{now, left}
			return
		}
		s.remove(b, d)
	}
}

func (s *sender) remove(b *persistence.Batch, d messages.Delivery) {
	persistence.Outbox.Delete(b, d.ID)
	persistence.DeliveryBodies.Delete(b, d.ID)
	for _, ref := range d.Refs {
		persistence.DeliveryRefs.Delete(b, s.channel, ref)
	}
	switch {
	case d.State == messages.DeliverySent:
		s.sent--
	case d.Ended():
		s.forgetGivenUp(b)
	default:
		s.queue.Remove(d)
		s.backoff.stop()
	}
}
