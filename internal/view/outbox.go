package view

import (
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

// Channel is how a channel is doing.
type Channel struct {
	Channel    messages.Channel        `json:"channel"`
	Configured bool                    `json:"configured"`
	Waiting    int                     `json:"waiting" doc:"Messages that are still being tried"`
	GivenUp    int                     `json:"given_up" doc:"Messages that ended uncertain or undeliverable"`
	Health     *messages.ChannelHealth `json:"failing,omitempty" doc:"Set while the last attempt is one that failed"`
}

// Channels lists the channels that are configured or hold unsent messages.
func Channels(r persistence.Reader, settings *messages.Settings) []Channel {
	var channels []Channel
	for _, name := range messages.AllChannels() {
		count := func(state messages.DeliveryState) int {
			return persistence.DeliveriesByState.Count(r, persistence.Under(state, name))
		}
		channel := Channel{
			Channel: name, Configured: settings.Channels.Has(name),
			Waiting: count(messages.DeliveryWaiting) + count(messages.DeliverySending),
			GivenUp: count(messages.DeliveryUndeliverable),
		}
		for d := range persistence.DeliveriesByState.Scan(r, persistence.Under(messages.DeliveryUncertain, name)) {
			if d.Ended() {
				channel.GivenUp++
			} else {
				channel.Waiting++
			}
		}
		if health, failing := persistence.ChannelHealth.Get(r, name); failing {
			channel.Health = &health
		}
		if channel.Configured || channel.Waiting+channel.GivenUp > 0 {
			channels = append(channels, channel)
		}
	}
	return channels
}

// Message is a message of the outbox, with its text if it has not been sent.
type Message struct {
	messages.Delivery
	Text string `json:"text"`
}

// OutboxMessage returns one message.
func OutboxMessage(r persistence.Reader, id messages.DeliveryID) (Message, bool) {
	d, found := persistence.Outbox.Get(r, id)
	return Message{d, persistence.DeliveryBodies.GetOrZero(r, id).Text}, found
}

// NoSuchMessage is the refusal for an id that names nothing in the outbox.
func NoSuchMessage(id messages.DeliveryID) error {
	return messages.NotFound.Errorf("the outbox has no message %q; pippa outbox lists them", id)
}
