package check

import (
	"maps"
	"slices"
	"time"

	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

type outbox struct {
	deliveries map[messages.DeliveryID]*delivery
	unended    []*delivery
	// notices is all that was ever queued, in order.
	notices  []messages.Notice
	attempts map[messages.Channel]int
	// heldUntil is how long each channel asked to be left alone, and in which upset it asked.
	heldUntil map[messages.Channel]hold
	health    map[messages.Channel]messages.ChannelHealth
	lastError map[messages.Channel]string
	// mention is the latest daily mention, and mentionedAt when it was queued.
	mention     *delivery
	mentionedAt time.Duration
}

type hold struct {
	until  time.Duration
	steady time.Duration
	upsets int
}

type delivery struct {
	messages.Delivery
	born    int
	removed bool
	// arrivals counts how often each part reached the owner.
	arrivals map[int]int
	// confirmed is how many parts the node has been told arrived, and upsets when it last was.
	confirmed, upsets int

	// number is its place among all messages, and text what it says.
	number int
	text   string
	// result is that of its latest attempt, once that has ended, and begunIn the count of upsets when it began.
	result      *messages.SendResult
	begunIn     int
	keptFailing bool
}

func (d *delivery) givenUp() bool { return d.Ended() && d.State != messages.DeliverySent && !d.removed }

func newOutbox() outbox {
	return outbox{
		deliveries: map[messages.DeliveryID]*delivery{}, heldUntil: map[messages.Channel]hold{}, attempts: map[messages.Channel]int{},
		health: map[messages.Channel]messages.ChannelHealth{}, lastError: map[messages.Channel]string{},
	}
}

func (c *Checker) checkDeliveries(batch commit) {
	c.unended = slices.DeleteFunc(c.unended, func(d *delivery) bool { return d.removed })
	owed := 0
	for _, handover := range batch.taken {
		if handover.Notice != nil {
			owed++
		}
	}
	for _, record := range batch.deliveries {
		if c.deliveries[record.ID] == nil && record.Notice.Kind != messages.NoticeMention {
			owed--
		}
		c.takeDelivery(record, batch)
	}
	c.noteHealth(batch)
	// The bot's own answers come with its record, and in no hand-over.
	if owed != 0 && !slices.ContainsFunc(batch.coopChanges, func(change messages.Change) bool { return change.Table == persistence.Bots.Name() }) {
		c.Fail(DeliveredOnce, "the courier took %+d more notices than it put in the outbox", owed)
	}
}

func (c *Checker) takeDelivery(record messages.Delivery, batch commit) {
	known := c.deliveries[record.ID]
	if known == nil {
		known = &delivery{born: c.commits, number: len(c.deliveries), arrivals: map[int]int{}}
		c.deliveries[record.ID], c.unended = known, append(c.unended, known)
		c.noteNotice(record.Notice)
		if record.Notice.Kind == messages.NoticeMention {
			c.checkMention(known, record.Notice)
		}
	}
	c.checkDeliveryRecord(known, record, batch)
	if known.Ended() && !record.Ended() {
		// The owner has asked for another try, so the part that failed counts its arrivals afresh.
		delete(known.arrivals, record.PartsSent)
		known.born, c.unended = c.commits, append(c.unended, known)
	}
	known.Delivery = record
	if !record.Ended() && record.State != messages.DeliverySending {
		c.expectAttempt(known)
	}
	if record.State == messages.DeliverySent && (len(known.arrivals) == 0 || len(known.arrivals) < record.Parts) {
		c.Fail(DeliveredOnce, "%s is marked sent, and %d of its parts arrived", record.ID, len(known.arrivals))
	}
	if record.State == messages.DeliveryUndeliverable && record.Error == "" {
		c.Fail(DeliveredOnce, "%s is undeliverable, and does not say why", record.ID)
	}
	if record.Ended() {
		c.unended = slices.DeleteFunc(c.unended, func(d *delivery) bool { return d == known })
	}
}

// mendedAsAsked reports whether the message, or with no id every message, has stopped being one that was given up on.
func (c *Checker) mendedAsAsked(id messages.DeliveryID) bool {
	if id != "" {
		return !c.deliveries[id].givenUp()
	}
	return !slices.ContainsFunc(slices.Collect(maps.Values(c.deliveries)), (*delivery).givenUp)
}

// noteNotice takes in a notice that was queued, or set aside on its way to the courier.
func (c *Checker) noteNotice(notice messages.Notice) {
	c.notices = append(c.notices, notice)
	cause := c.runs[notice.Run]
	if cause == nil || notice.Returned || notice.Kind == messages.NoticeAnswer || notice.Kind == messages.NoticeApproval || notice.Kind == messages.NoticeMention {
		return
	}
	if slices.Contains(cause.notified, notice.Channel) && cause.Failure != messages.FailBudget {
		c.Fail(DeliveredOnce, "%s of %s sends two messages by %s", cause.ID, cause.Job, notice.Channel)
	}
	cause.notified = append(cause.notified, notice.Channel)
}

// SendStarted checks an attempt as it reaches a channel, and notes whether it will arrive.
func (c *Checker) SendStarted(send messages.Send, arrives bool) {
	message := c.deliveries[send.ID]
	if message == nil || message.State != messages.DeliverySending {
		c.Fail(DeliveredOnce, "%s went out before the attempt was on disk", send.ID)
		return
	}
	switch {
	case send.Notice.Body != message.text || send.Nonce != message.Nonce || send.Part != message.PartsSent:
		c.Fail(DeliveredOnce, "%s went out with another text, nonce or part than its own", send.ID)
	case send.Part > 0 && message.arrivals[send.Part-1] == 0:
		c.Fail(DeliveredOnce, "part %d of %s went out before the one ahead of it arrived", send.Part+1, send.ID)
	case send.Part < message.confirmed && (message.upsets == c.upsets || send.Part+1 < message.confirmed):
		c.Fail(DeliveredOnce, "part %d of %s went out again, and the node knew that it had arrived", send.Part+1, send.ID)
	case message.arrivals[send.Part] >= messages.MaxUncertainSends:
		c.Fail(DeliveredOnce, "part %d of %s has arrived %d times, and went out again", send.Part+1, send.ID, messages.MaxUncertainSends)
	}
	if arrives {
		message.arrivals[send.Part]++
	}
	c.attempts[send.Notice.Channel]++
	c.checkPace(send)
}

func (c *Checker) checkPace(send messages.Send) {
	held := c.heldUntil[send.Notice.Channel]
	if c.kernel.Elapsed() < held.until && held.upsets == c.upsets && held.steady == c.steadySince {
		c.Fail(ChannelPace, "%s went out while %s had asked to be left alone", send.ID, send.Notice.Channel)
	}
	// On a slow machine, an attempt that began just before the quiet hours goes out within them.
	justBegun := c.kernel.Elapsed() < c.steadySince && !c.isQuiet(c.kernel.Now().Add(-time.Minute))
	if send.Part == 0 && !ignoresQuietHours(send.Notice.Kind) && c.isQuiet(c.kernel.Now()) && !justBegun {
		c.Fail(ChannelPace, "%s, a %s, went out in quiet hours", send.ID, send.Notice.Kind)
	}
}

// SendEnded notes the result that the node is given.
func (c *Checker) SendEnded(send messages.Send, result messages.SendResult) {
	if message := c.deliveries[send.ID]; message != nil {
		message.result = &result
		if result.Outcome == messages.SendSent {
			message.confirmed, message.upsets = send.Part+1, c.upsets
		}
	}
	if result.RetryAfter > 0 {
		c.heldUntil[send.Notice.Channel] = hold{c.kernel.Elapsed() + result.RetryAfter, c.steadySince, c.upsets}
	}
}
