// Package courier is the actor that drains the outbox. Each channel has a sender
// of its own with one attempt at a time, so a dead channel holds up no other.
package courier

import (
	"github.com/pippa-runtime/pippa/actors/kit"
	"github.com/pippa-runtime/pippa/internal/rules/delivery"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

type courier struct {
	*kit.Self
	// senders has one for each channel that is configured or has had messages.
	senders   []*sender
	ticking   bool
	noMention idlePeriod
}

// New returns the courier.
func New(self *kit.Self) kit.Actor { return &courier{Self: self} }

func (c *courier) Start() {
	c.step(func(b *persistence.Batch) {
		for health := range persistence.ChannelHealth.Scan(c.Store, persistence.Range{}) {
			c.sender(health.Channel).restoreHealth(health)
		}
		for d := range persistence.UnsentDeliveries.Scan(c.Store, persistence.Range{}) {
			c.sender(d.Notice.Channel).restore(b, d)
		}
		c.applySettings()
	})
}

func (c *courier) Inbox() messages.Inbox { return messages.Inbox{To: messages.Courier} }

func (c *courier) Take(b *persistence.Batch, handover messages.Handover) {
	c.enqueue(b, *handover.Notice)
	c.advance(b)
}

func (c *courier) Receive(message any) {
	c.step(func(b *persistence.Batch) {
		switch message := message.(type) {
		case messages.SettingsChanged:
			c.applySettings()
		case messages.ChannelWorks:
			c.sender(message.Channel).recordSuccess(b)
		case *messages.RetryDeliveries:
			c.retry(b, message)
		case *messages.DropDeliveries:
			c.drop(b, message)
		case *messages.AnswerUpdate:
			c.answerUpdate(b, message)
		}
	})
}

// step commits a change together with the marks of the attempts that it makes
// possible, so a drain costs one sync a message.
func (c *courier) step(change func(*persistence.Batch)) {
	b := c.Batch()
	change(b)
	c.advance(b)
	c.Commit(b)
}

func (c *courier) advance(b *persistence.Batch) {
	quiet := delivery.Quiet(c.Settings(), c.Now())
	for _, sender := range c.senders {
		sender.advance(b, quiet)
		sender.updateMetrics(quiet)
	}
	if !c.ticking && len(c.senders) > 0 {
		c.ticking = true
		c.After(tickEvery, c.tick)
	}
}

// applySettings ends every back-off, since the new settings may mend a channel.
func (c *courier) applySettings() {
	for _, channel := range messages.AllChannels() {
		if c.Settings().Channels.Has(channel) {
			c.sender(channel).backoff.stop()
		}
	}
}

func (c *courier) sender(channel messages.Channel) *sender {
	for _, sender := range c.senders {
		if sender.channel == channel {
			return sender
		}
	}
	added := newSender(c, channel)
	c.senders = append(c.senders, added)
	return added
}

func (c *courier) enqueue(b *persistence.Batch, notice messages.Notice) messages.DeliveryID {
	d := delivery.New(persistence.NextID[messages.DeliveryID](b, "msg"), c.Random(), notice, c.Now())
	persistence.DeliveryBodies.Insert(b, messages.DeliveryBody{ID: d.ID, Text: notice.Body})
	c.sender(notice.Channel).add(b, d)
	return d.ID
}
