package metrics

import "github.com/prometheus/client_golang/prometheus"

// Outbox covers the courier.
type Outbox struct {
	Sends *prometheus.CounterVec
}

func newOutbox(with factory) Outbox {
	return Outbox{
		Sends: with.counter("sends_total", "Attempts to send, by channel and result.", "channel", "result"),
	}
}
