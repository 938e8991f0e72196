package persistence

import "github.com/pippa-runtime/pippa/messages"

// Tables that the courier writes.
var (
	// Outbox is keyed by id, which is oldest first.
	Outbox = newTable("delivery", byCourier, func(d messages.Delivery) Key { return Key{d.ID} })
	// UnsentDeliveries lists by id all that waits, is uncertain or is undeliverable.
	UnsentDeliveries = newIndex(Outbox, "unsent", func(d messages.Delivery) (Key, bool) {
		return nil, d.State != messages.DeliverySent
	})
	// DeliveriesByState lists messages by state, then channel.
	DeliveriesByState = newIndex(Outbox, "state", func(d messages.Delivery) (Key, bool) {
		return Key{d.State, d.Notice.Channel}, true
	})

	// DeliveryBodies is keyed by id. Every message that is not sent has one, and no other.
	DeliveryBodies = newTable("delivery_body", byCourier, func(b messages.DeliveryBody) Key { return Key{b.ID} })
	// DeliveryRefs is keyed by channel and ref.
	DeliveryRefs = newTable("delivery_ref", byCourier, func(r messages.DeliveryRef) Key { return Key{r.Channel, r.Ref} })

	// ChannelHealth is keyed by channel, and holds only those that are failing.
	ChannelHealth = newTable("channel_health", byCourier, func(h messages.ChannelHealth) Key { return Key{h.Channel} })
	// LastMention has one record, under the empty key.
	LastMention = newTable("mention", byCourier, func(messages.Mention) Key { return nil })
	// Bots is keyed by the bot's id.
	Bots = newTable("telegram_bot", byCourier, func(b messages.Bot) Key { return Key{b.ID} })
)
