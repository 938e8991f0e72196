package metrics

import "github.com/prometheus/client_golang/prometheus"

// Outbox covers the courier.
type Outbox struct {
	Sends         *prometheus.CounterVec
	OutboxDepth   *prometheus.GaugeVec
	OutboxAge     *prometheus.GaugeVec
	OutboxGivenUp *prometheus.GaugeVec
	ChannelBroken *prometheus.GaugeVec
}

func newOutbox(with factory) Outbox {
	return Outbox{
		Sends:       with.counter("sends_total", "Attempts to send, by channel and result.", "channel", "result"),
		OutboxDepth: with.gauges("outbox_depth", "Messages that wait to be sent.", "channel"),
		OutboxAge: with.gauges("outbox_oldest_age_seconds",
			"Age of the oldest waiting message that quiet hours do not hold.", "channel"),
		OutboxGivenUp: with.gauges("outbox_given_up",
			"Messages that ended uncertain or undeliverable, and wait for the owner.", "channel"),
		ChannelBroken: with.gauges("channel_broken", "1 while a channel keeps failing.", "channel"),
	}
}
