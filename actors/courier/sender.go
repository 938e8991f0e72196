package courier

import (
	"time"

	"github.com/pippa-runtime/pippa/actors/kit"
	"github.com/pippa-runtime/pippa/internal/rules/delivery"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

// sender sends one channel's messages, one attempt at a time.
type sender struct {
	courier *courier
	channel messages.Channel
	queue   delivery.Queue
	health  messages.ChannelHealth
	// sent and givenUp count the ended messages that the store holds.
	sent, givenUp int
	noPruning     idlePeriod

	// busy is set while an attempt is under way.
	busy bool
	// body is kept between the parts of a message.
	body messages.DeliveryBody
	// hold is a wait that the service asked for. Only backoff, Pippa's own, may be cut short.
	hold, backoff timer

	// failingID is a message that keeps failing, while another is tried in its place.
	failingID messages.DeliveryID
	// bypassedID kept failing, but a later message got through, so the channel
	// works. It is given up on if it fails again.
	bypassedID messages.DeliveryID
}

func newSender(c *courier, channel messages.Channel) *sender {
	return &sender{
		courier: c, channel: channel, health: messages.ChannelHealth{Channel: channel},
		sent: persistence.DeliveriesByState.Count(c.Store, persistence.Under(messages.DeliverySent, channel)),
	}
}

// restoreHealth reloads the failures from before a restart, and what is left of their wait.
func (s *sender) restoreHealth(health messages.ChannelHealth) {
	s.health = health
	s.hold.start(s.courier, delivery.HoldLeft(health, s.courier.Now()))
}

// restore reloads an unsent message. One that was being sent may have arrived.
func (s *sender) restore(b *persistence.Batch, d messages.Delivery) {
	if d.State != messages.DeliverySending {
		// A store of format 1 can hold such messages with no item.
		if d.Ended() && s.givenUp == 0 && !persistence.AwaitsRecovery(b, delivery.UndeliveredSource(s.channel)) {
			b.Hand(delivery.UndeliveredReport(d).Handover())
		}
		s.updateQueue(d)
		return
	}
	s.countAttempt(messages.SendUncertain)
	s.save(b, delivery.ApplyResult(d, delivery.Interrupted(), s.courier.Now()))
}

func (s *sender) add(b *persistence.Batch, d messages.Delivery) {
	// Try at once if this message can test the channel, is the only one, or
	// answers the owner, whose own message has just come through.
	if s.failingID != "" || s.queue.Len() == 0 || delivery.Conversational(d.Notice.Kind) {
		s.backoff.stop()
	}
	s.save(b, d)
}

func (s *sender) save(b *persistence.Batch, d messages.Delivery) {
	persistence.Outbox.Put(b, d)
	if d.State == messages.DeliverySent {
		persistence.DeliveryBodies.Delete(b, d.ID)
	} else if d.Ended() {
		b.Hand(delivery.UndeliveredReport(d).Handover())
	}
	s.updateQueue(d)
}

// forgetGivenUp counts a message that is dropped or tried again. With the last, their item in "Needs you" ends.
func (s *sender) forgetGivenUp(b *persistence.Batch) {
	s.givenUp--
	if s.givenUp == 0 {
		b.Hand(messages.Recovery{Source: delivery.UndeliveredSource(s.channel), Closure: messages.ClosedMended}.Handover())
	}
}

func (s *sender) updateQueue(d messages.Delivery) {
	if !d.Ended() {
		s.queue.Put(d)
		return
	}
	s.queue.Remove(d)
	if d.State == messages.DeliverySent {
		s.sent++
	} else {
		s.givenUp++
	}
}

// advance marks the next attempt in the batch, and starts it once that is on disk.
func (s *sender) advance(b *persistence.Batch, quiet bool) {
	if s.busy || s.hold.running() || s.backoff.running() || s.courier.Draining() {
		return
	}
	id, found := s.next(quiet)
	if !found {
		s.body = messages.DeliveryBody{}
		return
	}
	d := persistence.Outbox.MustGet(b, id)
	d = delivery.Begin(d)
	persistence.Outbox.Put(b, d)
	if s.body.ID != id {
		s.body = persistence.DeliveryBodies.MustGet(b, id)
	}
	send := messages.Send{ID: id, Nonce: d.Nonce, QueuedAt: d.QueuedAt, Notice: d.Notice, Part: d.PartsSent}
	send.Notice.Body = s.body.Text
	s.busy = true
	b.Then(func() {
		kit.Call(s.courier.Self, s.courier.World.Send, send, func(result messages.SendResult) {
			s.courier.step(func(b *persistence.Batch) { s.recordAttempt(b, d, result) })
		})
	})
}

func (s *sender) next(quiet bool) (messages.DeliveryID, bool) {
	if s.failingID != "" {
		if other, found := s.queue.NextInstead(s.failingID, quiet); found {
			return other, true
		}
		s.failingID = ""
	}
	return s.queue.Next(quiet)
}

func (s *sender) recordAttempt(b *persistence.Batch, d messages.Delivery, result messages.SendResult) {
	now, failingID, bypassedID := s.courier.Now(), s.failingID, s.bypassedID
	s.busy, s.failingID, s.bypassedID = false, "", ""
	s.countAttempt(result.Outcome)
	s.hold.start(s.courier, delivery.Hold(result))
	d = delivery.ApplyResult(d, result, now)
	if result.Outcome == messages.SendRetry && d.ID == bypassedID {
		d = delivery.GiveUp(d, now)
	}
	s.save(b, d)
	if result.Outcome != messages.SendSent {
		s.recordFailure(b, d, result)
		s.backOff(d, result, failingID != "")
		return
	}
	if result.Ref != "" {
		persistence.DeliveryRefs.Put(b, messages.DeliveryRef{Channel: s.channel, Ref: result.Ref, Delivery: d.ID})
	}
	s.bypassedID = failingID
	s.recordSuccess(b)
}

func (s *sender) backOff(d messages.Delivery, result messages.SendResult, triedInstead bool) {
	wait := delivery.Backoff(d.Failures)
	switch {
	case d.Ended() || s.hold.running():
		return
	case triedInstead:
		wait = delivery.Backoff(s.health.Failures)
	case result.Outcome == messages.SendRetry && delivery.KeepsFailing(d):
		s.failingID = d.ID
		if _, found := s.queue.NextInstead(d.ID, delivery.Quiet(s.courier.Settings(), s.courier.Now())); found {
			return
		}
	}
	s.backoff.start(s.courier, wait)
}

func (s *sender) recordFailure(b *persistence.Batch, d messages.Delivery, result messages.SendResult) {
	now, wasBroken := s.courier.Now(), s.health.Broken
	s.courier.Log.Warn("a message was not sent",
		"channel", s.channel, "message", d.ID, "result", result.Outcome, "error", result.Error)
	s.health = delivery.Failed(s.health, d, result, now)
	persistence.ChannelHealth.Put(b, s.health)
	if s.health.Broken && !wasBroken {
		b.Hand(delivery.BrokenReport(s.health, s.courier.Settings().Channels.Push).Handover())
	}
	if !delivery.FailedTooLong(s.health, now) {
		return
	}
	for _, id := range s.queue.QueuedBefore(now.Add(-delivery.MaxWait)) {
		stale := persistence.Outbox.MustGet(b, id)
		stale.Error = result.Error
		s.save(b, delivery.GiveUp(stale, now))
	}
}

// recordSuccess clears the channel's failures, and closes the report of them.
func (s *sender) recordSuccess(b *persistence.Batch) {
	s.backoff.stop()
	if s.health.Failures == 0 {
		return
	}
	if s.health.Broken {
		b.Hand(messages.Recovery{Source: s.channel.Source(), Closure: messages.ClosedMended}.Handover())
	}
	persistence.ChannelHealth.Delete(b, s.channel)
	s.health = messages.ChannelHealth{Channel: s.channel}
}

func (s *sender) countAttempt(outcome messages.SendOutcome) {
	s.courier.Metrics.Sends.WithLabelValues(string(s.channel), string(outcome)).Inc()
}

func (s *sender) updateMetrics(quiet bool) {
	gauges, channel, broken := s.courier.Metrics, string(s.channel), 0.0
	if s.health.Broken {
		broken = 1
	}
	gauges.ChannelBroken.WithLabelValues(channel).Set(broken)
	gauges.OutboxDepth.WithLabelValues(channel).Set(float64(s.queue.Len()))
	gauges.OutboxGivenUp.WithLabelValues(channel).Set(float64(s.givenUp))
	gauges.OutboxAge.WithLabelValues(channel).Set(s.queue.Age(s.courier.Now(), quiet).Seconds())
}

// timer runs a step of the courier when it ends, so that sending goes on.
type timer struct{ cancel messages.Cancel }

func (t *timer) running() bool { return t.cancel != nil }

func (t *timer) start(c *courier, wait time.Duration) {
	t.stop()
	if wait > 0 {
		t.cancel = c.After(wait, func() { c.step(func(*persistence.Batch) { t.cancel = nil }) })
	}
}

func (t *timer) stop() {
	if t.running() {
		t.cancel()
		t.cancel = nil
	}
}
