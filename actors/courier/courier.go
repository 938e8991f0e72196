// Package courier is the actor that drains the outbox. Each channel has a lane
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
	// lanes holds the channels that are configured or have had messages.
	lanes   []*lane
	ticking bool
}

// New builds one life of the courier.
func New(self *kit.Self) kit.Actor { return &courier{Self: self} }

func (c *courier) Start() {
	c.step(func(b *persistence.Batch) {
		for health := range persistence.ChannelHealth.Scan(c.Store, persistence.Range{}) {
			c.lane(health.Channel).resume(health)
		}
		for d := range persistence.UnsentDeliveries.Scan(c.Store, persistence.Range{}) {
			c.lane(d.Notice.Channel).adopt(b, d)
		}
		c.followSettings()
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
			c.followSettings()
		case messages.ChannelWorks:
			c.lane(message.Channel).works(b)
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
	for _, lane := range c.lanes {
		lane.advance(b, quiet)
		lane.measure(quiet)
	}
	if !c.ticking && len(c.lanes) > 0 {
		c.ticking = true
		c.After(tickEvery, c.tick)
	}
}

// followSettings ends every back-off, since the new settings may be the cure.
func (c *courier) followSettings() {
	for _, channel := range messages.AllChannels() {
		if c.Settings().Channels.Has(channel) {
			c.lane(channel).backoff.stop()
		}
	}
}

func (c *courier) lane(channel messages.Channel) *lane {
	for _, lane := range c.lanes {
		if lane.channel == channel {
			return lane
		}
	}
	added := newLane(c, channel)
	c.lanes = append(c.lanes, added)
	return added
}

func (c *courier) enqueue(b *persistence.Batch, notice messages.Notice) messages.DeliveryID {
	d := delivery.New(persistence.NextID[messages.DeliveryID](b, "msg"), c.Random(), notice, c.Now())
	persistence.DeliveryBodies.Insert(b, messages.DeliveryBody{ID: d.ID, Text: notice.Body})
	c.lane(notice.Channel).add(b, d)
	return d.ID
}
