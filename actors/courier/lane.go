package courier

import (
	"time"

	"github.com/pippa-runtime/pippa/actors/kit"
	"github.com/pippa-runtime/pippa/internal/rules/delivery"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

// lane sends one channel's messages.
type lane struct {
	courier *courier
	channel messages.Channel
	queue   delivery.Queue
	health  messages.ChannelHealth
	// sent and givenUp count the ended messages that the store holds.
	sent, givenUp int

	busy bool
	// body is kept between the parts of a message.
	body messages.DeliveryBody
	// hold is a wait that the service asked for. Only backoff, Pippa's own, may be cut short.
	hold, backoff pause

	// suspect keeps failing, and another message is tried in its place. If
	// that one arrives the suspect is outrun, and its next fault is its last.
	suspect, outrun messages.DeliveryID
}

func newLane(c *courier, channel messages.Channel) *lane {
	return &lane{
		courier: c, channel: channel, health: messages.ChannelHealth{Channel: channel},
		sent: persistence.DeliveriesByState.Count(c.Store, persistence.Under(messages.DeliverySent, channel)),
	}
}

// resume takes up a run of failures that began in an earlier life.
func (l *lane) resume(health messages.ChannelHealth) {
	l.health = health
	l.hold.start(l.courier, delivery.HoldLeft(health, l.courier.Now()))
}

// adopt takes up an unsent message of an earlier life.
func (l *lane) adopt(b *persistence.Batch, d messages.Delivery) {
	if d.State != messages.DeliverySending {
		l.track(d)
		return
	}
	l.count(messages.SendUncertain)
	l.save(b, delivery.Settle(d, delivery.Interrupted(), l.courier.Now()))
}

func (l *lane) add(b *persistence.Batch, d messages.Delivery) {
	// An answer follows a word from the owner, so the channel is likely to be back.
	if l.suspect != "" || l.queue.Len() == 0 || delivery.Conversational(d.Notice.Kind) {
		l.backoff.stop()
	}
	l.save(b, d)
}

func (l *lane) save(b *persistence.Batch, d messages.Delivery) {
	persistence.Outbox.Put(b, d)
	if d.State == messages.DeliverySent {
		persistence.DeliveryBodies.Delete(b, d.ID)
	}
	l.track(d)
}

func (l *lane) track(d messages.Delivery) {
	if !d.Ended() {
		l.queue.Put(d)
		return
	}
	l.queue.Remove(d)
	if d.State == messages.DeliverySent {
		l.sent++
	} else {
		l.givenUp++
	}
}

// advance marks the next attempt in the batch, and starts it once that is on disk.
func (l *lane) advance(b *persistence.Batch, quiet bool) {
	if l.busy || l.hold.running() || l.backoff.running() || l.courier.Draining() {
		return
	}
	id, found := l.next(quiet)
	if !found {
		l.body = messages.DeliveryBody{}
		return
	}
	d, _ := persistence.Outbox.Get(b, id)
	d = delivery.Begin(d)
	persistence.Outbox.Put(b, d)
	if l.body.ID != id {
		l.body, _ = persistence.DeliveryBodies.Get(b, id)
	}
	send := messages.Send{ID: id, Nonce: d.Nonce, QueuedAt: d.QueuedAt, Notice: d.Notice, Part: d.PartsSent}
	send.Notice.Body = l.body.Text
	l.busy = true
	b.Then(func() {
		kit.Call(l.courier.Self, l.courier.World.Send, send, func(result messages.SendResult) {
			l.courier.step(func(b *persistence.Batch) { l.settle(b, d, result) })
		})
	})
}

func (l *lane) next(quiet bool) (messages.DeliveryID, bool) {
	if l.suspect != "" {
		if witness, found := l.queue.Witness(l.suspect, quiet); found {
			return witness, true
		}
		l.suspect = ""
	}
	return l.queue.Next(quiet)
}

func (l *lane) settle(b *persistence.Batch, d messages.Delivery, result messages.SendResult) {
	now, suspect, outrun := l.courier.Now(), l.suspect, l.outrun
	l.busy, l.suspect, l.outrun = false, "", ""
	l.count(result.Outcome)
	l.hold.start(l.courier, delivery.Hold(result))
	d = delivery.Settle(d, result, now)
	if result.Outcome == messages.SendRetry && d.ID == outrun {
		d = delivery.GiveUp(d, now)
	}
	l.save(b, d)
	if result.Outcome != messages.SendSent {
		l.failed(b, d, result)
		l.backOff(d, result, suspect != "")
		return
	}
	if result.Ref != "" {
		persistence.DeliveryRefs.Put(b, messages.DeliveryRef{Channel: l.channel, Ref: result.Ref, Delivery: d.ID})
	}
	l.outrun = suspect
	l.works(b)
}

func (l *lane) backOff(d messages.Delivery, result messages.SendResult, wasWitness bool) {
	wait := delivery.Backoff(d.Failures)
	switch {
	case d.Ended() || l.hold.running():
		return
	case wasWitness:
		wait = delivery.Backoff(l.health.Failures)
	case result.Outcome == messages.SendRetry && delivery.Suspect(d):
		l.suspect = d.ID
		if _, found := l.queue.Witness(d.ID, delivery.Quiet(l.courier.Settings(), l.courier.Now())); found {
			return
		}
	}
	l.backoff.start(l.courier, wait)
}

func (l *lane) failed(b *persistence.Batch, d messages.Delivery, result messages.SendResult) {
	now, told := l.courier.Now(), l.health.Broken
	l.courier.Log.Warn("a message was not sent",
		"channel", l.channel, "message", d.ID, "result", result.Outcome, "error", result.Error)
	l.health = delivery.Failed(l.health, d, result, now)
	persistence.ChannelHealth.Put(b, l.health)
	if l.health.Broken && !told {
		b.Hand(delivery.BrokenReport(l.health, l.courier.Settings().Channels.Push).Handover())
	}
	if !delivery.OutOfPatience(l.health, now) {
		return
	}
	for _, id := range l.queue.QueuedBefore(now.Add(-delivery.Patience)) {
		stale, _ := persistence.Outbox.Get(b, id)
		stale.Error = result.Error
		l.save(b, delivery.GiveUp(stale, now))
	}
}

// works ends the channel's run of failures, if it has one.
func (l *lane) works(b *persistence.Batch) {
	l.backoff.stop()
	if l.health.Failures == 0 {
		return
	}
	if l.health.Broken {
		b.Hand(messages.Recovery{Source: l.channel.Source()}.Handover())
	}
	persistence.ChannelHealth.Delete(b, l.channel)
	l.health = messages.ChannelHealth{Channel: l.channel}
}

func (l *lane) count(outcome messages.SendOutcome) {
	l.courier.Metrics.Sends.WithLabelValues(string(l.channel), string(outcome)).Inc()
}

func (l *lane) measure(quiet bool) {
	gauges, channel, broken := l.courier.Metrics, string(l.channel), 0.0
	if l.health.Broken {
		broken = 1
	}
	gauges.ChannelBroken.WithLabelValues(channel).Set(broken)
	gauges.OutboxDepth.WithLabelValues(channel).Set(float64(l.queue.Len()))
	gauges.OutboxGivenUp.WithLabelValues(channel).Set(float64(l.givenUp))
	gauges.OutboxAge.WithLabelValues(channel).Set(l.queue.Age(l.courier.Now(), quiet).Seconds())
}

// pause is a wait after which the courier looks at its lanes again.
type pause struct{ cancel messages.Cancel }

func (p *pause) running() bool { return p.cancel != nil }

func (p *pause) start(c *courier, wait time.Duration) {
	p.stop()
	if wait > 0 {
		p.cancel = c.After(wait, func() { c.step(func(*persistence.Batch) { p.cancel = nil }) })
	}
}

func (p *pause) stop() {
	if p.running() {
		p.cancel()
		p.cancel = nil
	}
}
