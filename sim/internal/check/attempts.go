package check

import (
	"slices"
	"strings"
	"time"

	"github.com/pippa-runtime/pippa/messages"
)

// OutboxIsTrue is the invariant that the records of a message and of its channel say what its attempts came to.
const OutboxIsTrue Invariant = "outbox-is-true"

const (
	// A message with so many faults may be passed, and given up on.
	manyFaults = 5
	// A channel that has failed for so long, and so often, is broken.
	brokenAfter    = 10 * time.Minute
	brokenFailures = 8
	staleAfter     = 3 * 24 * time.Hour
)

// counters is what a message's record counts.
type counters struct {
	attempts, partsSent, failures, faults, uncertain int
	err                                              string
}

func countersOf(d messages.Delivery) counters {
	return counters{d.Attempts, d.PartsSent, d.Failures, d.Faults, d.Uncertain, d.Error}
}

func (p counters) afresh() counters { return counters{attempts: p.attempts, partsSent: p.partsSent} }

func (p counters) after(result messages.SendResult) counters {
	switch result.Outcome {
	case messages.SendSent:
		p.partsSent++
		return p.afresh()
	case messages.SendRetry:
		p.faults++
	case messages.SendUncertain:
		p.uncertain++
	case messages.SendRefused, messages.SendUnreachable:
	}
	p.failures, p.err = p.failures+1, result.Error
	return p
}

// checkDeliveryRecord judges one write of a message's record, before the books take it in.
func (c *Checker) checkDeliveryRecord(was *delivery, record messages.Delivery, batch commit) {
	want := countersOf(was.Delivery)
	switch {
	case was.ID == "":
		c.checkQueued(was, record, batch)
	case was.State == messages.DeliverySending:
		want = c.checkAttemptEnded(was, record, batch)
	case was.Ended():
		want = want.afresh()
	case record.State == messages.DeliverySending:
		want.attempts++
		was.result, was.begunIn = nil, c.upsets
		c.checkSendOrder(was)
	default:
		want.err = c.lastError[record.Notice.Channel]
		if !record.Ended() || record.EndedAt.Sub(record.QueuedAt) < staleAfter {
			c.Fail(OutboxIsTrue, "%s is %s with no attempt, and is not three days old", record.ID, record.State)
		}
	}
	was.keptFailing = was.keptFailing || record.Faults >= manyFaults
	if got := countersOf(record); got != want {
		c.Fail(OutboxIsTrue, "%s is %s with %+v, and its attempts make that %+v", record.ID, record.State, got, want)
	}
	if !stateFits(record) || record.Ended() && !c.isNow(record.EndedAt) {
		c.Fail(OutboxIsTrue, "%s is %s, ended at %s, with %+v of %d parts", record.ID, record.State, record.EndedAt, countersOf(record), record.Parts)
	}
}

func stateFits(d messages.Delivery) bool {
	switch d.State {
	case messages.DeliverySent:
		return d.Ended() && d.PartsSent == d.Parts
	case messages.DeliveryUncertain:
		return d.Uncertain > 0 && (d.Ended() || d.Uncertain < messages.MaxUncertainSends)
	case messages.DeliverySending:
		return !d.Ended()
	case messages.DeliveryWaiting, messages.DeliveryUndeliverable:
	}
	return d.Uncertain == 0 && d.Ended() == (d.State == messages.DeliveryUndeliverable) && (d.Parts == 0 || d.PartsSent < d.Parts)
}

func (c *Checker) checkQueued(queued *delivery, record messages.Delivery, batch commit) {
	for _, change := range batch.coopChanges {
		if body, _ := change.Record.(messages.DeliveryBody); body.ID == record.ID {
			queued.text = body.Text
		}
	}
	for _, taken := range batch.taken {
		if taken.Notice != nil && taken.Notice.Body != queued.text {
			c.Fail(OutboxIsTrue, "%s does not keep the text that the courier was handed", record.ID)
		}
	}
	if record.Notice.Body != "" || record.Nonce == "" || !c.isNow(record.QueuedAt) {
		c.Fail(OutboxIsTrue, "%s holds its whole text, or lacks its nonce or its time", record.ID)
	}
}

// checkAttemptEnded returns what the record must count. After an upset, the courier may not have seen the result.
func (c *Checker) checkAttemptEnded(was *delivery, record messages.Delivery, batch commit) counters {
	if was.result == nil || was.begunIn != c.upsets && strings.Contains(record.Error, "the node stopped") {
		return countersOf(was.Delivery).after(messages.SendResult{Outcome: messages.SendUncertain, Error: record.Error})
	}
	result := *was.result
	c.lastError[record.Notice.Channel] = result.Error
	c.checkHealth(record, result, batch)
	mustEnd := result.Outcome == messages.SendRefused || record.Uncertain >= messages.MaxUncertainSends
	mayEnd := mustEnd || result.Outcome == messages.SendSent || result.Outcome == messages.SendRetry && was.keptFailing
	if record.Ended() && !mayEnd || mustEnd && !record.Ended() || result.Parts > 0 && record.Parts != result.Parts {
		c.Fail(OutboxIsTrue, "%s is %s, with %d parts, after the result %+v", record.ID, record.State, record.Parts, result)
	}
	leads := slices.ContainsFunc(batch.coopChanges, func(change messages.Change) bool {
		return change.Record == any(messages.DeliveryRef{Channel: record.Notice.Channel, Ref: result.Ref, Delivery: record.ID})
	})
	if result.Ref != "" && (!leads || !slices.Contains(record.Refs, result.Ref)) {
		c.Fail(OutboxIsTrue, "%s went out as %s, and a reply to that would not lead back to it", record.ID, result.Ref)
	}
	return countersOf(was.Delivery).after(result)
}

// healthAfter returns the channel's record as a commit leaves it.
func (c *Checker) healthAfter(channel messages.Channel, batch commit) messages.ChannelHealth {
	health := c.health[channel]
	for _, change := range batch.coopChanges {
		if record, _ := change.Record.(messages.ChannelHealth); record.Channel == channel && change.Deleted {
			health = messages.ChannelHealth{}
		} else if record.Channel == channel {
			health = record
		}
	}
	return health
}

func (c *Checker) checkHealth(tried messages.Delivery, result messages.SendResult, batch commit) {
	channel := tried.Notice.Channel
	was, health := c.health[channel], c.healthAfter(channel, batch)
	if result.Outcome == messages.SendSent {
		if health.Failures > 0 {
			c.Fail(OutboxIsTrue, "%s got through, and %s is still recorded as failing", tried.ID, channel)
		}
		return
	}
	if tried.Ended() {
		was.GivenUp++
	}
	if was.Failures == 0 {
		was.FailingSince = health.FailedAt
	}
	long := health.FailedAt.Sub(health.FailingSince) >= brokenAfter
	counts := health.Failures == was.Failures+1 && health.GivenUp == was.GivenUp && health.FailingSince.Equal(was.FailingSince)
	latest := c.isNow(health.FailedAt) && health.Error == result.Error && health.RetryAfter.Std() == result.RetryAfter
	mustBreak, mayBreak := was.Broken || long && health.Failures >= brokenFailures, was.Broken || long
	if !counts || !latest || health.Broken && !mayBreak || mustBreak && !health.Broken {
		c.Fail(OutboxIsTrue, "after the result %+v, the record of %s went from %+v to %+v", result, channel, c.health[channel], health)
	}
}

// noteHealth wants Master Chief told once when a channel breaks, and again when it is mended.
func (c *Checker) noteHealth(batch commit) {
	for _, change := range batch.coopChanges {
		record, isHealth := change.Record.(messages.ChannelHealth)
		if !isHealth {
			continue
		}
		was, health := c.health[record.Channel], c.healthAfter(record.Channel, batch)
		c.health[record.Channel] = health
		told := slices.ContainsFunc(batch.handed, func(h messages.Handover) bool {
			return h.Report != nil && h.Report.Source == record.Channel.Source() || h.Recovery != nil && h.Recovery.Source == record.Channel.Source()
		})
		if told != (was.Broken != health.Broken) {
			c.Fail(ToldOnce, "%s was broken: %t, and is: %t; Master Chief is told: %t", record.Channel, was.Broken, health.Broken, told)
		}
	}
}

func awaitedByOwner(kind messages.NoticeKind) bool {
	return kind == messages.NoticeAnswer || kind == messages.NoticeApproval
}

func ignoresQuietHours(kind messages.NoticeKind) bool {
	return awaitedByOwner(kind) || kind == messages.NoticeReminder
}

// checkSendOrder wants a channel's messages sent in order, answers first. Only one that has had faults may be passed.
func (c *Checker) checkSendOrder(next *delivery) {
	kind := next.Notice.Kind
	for _, other := range c.unended {
		if other.Notice.Channel != next.Notice.Channel || other.Faults > 0 || other.keptFailing {
			continue
		}
		ahead := other.number < next.number
		if awaitedByOwner(other.Notice.Kind) != awaitedByOwner(kind) {
			ahead = !awaitedByOwner(kind)
		}
		mayBeHeld := c.settings().Channels.QuietHours != nil && ignoresQuietHours(kind) && !ignoresQuietHours(other.Notice.Kind)
		if ahead && !mayBeHeld {
			c.Fail(ChannelPace, "%s went out ahead of %s", next.ID, other.ID)
		}
	}
}

// auditOutbox wants no message to wait for a channel that works and is free.
func (c *Checker) auditOutbox() {
	var busy []messages.Channel
	for _, message := range c.unended {
		if message.State == messages.DeliverySending {
			busy = append(busy, message.Notice.Channel)
		}
	}
	now := c.kernel.Now()
	quiet := c.isQuiet(now) || c.isQuiet(now.Add(-lateness)) || c.isQuiet(now.Add(-2*lateness))
	for _, message := range c.unended {
		channel := message.Notice.Channel
		rests := c.health[channel].Failures > 0 || c.kernel.Elapsed() < c.heldUntil[channel].until+lateness
		if !rests && !slices.Contains(busy, channel) && (!quiet || ignoresQuietHours(message.Notice.Kind)) {
			c.Fail(InTime, "%s waits, and %s works and is free", message.ID, channel)
		}
	}
}

func (c *Checker) isQuiet(at time.Time) bool {
	const minutesInDay = 24 * 60
	settings := c.settings()
	quiet := settings.Channels.QuietHours
	if quiet == nil {
		return false
	}
	at = at.In(settings.Zone)
	into := (at.Hour()*60 + at.Minute() - quiet.From + minutesInDay) % minutesInDay
	return into < (quiet.Until-quiet.From+minutesInDay)%minutesInDay
}
