package metrics

import "github.com/prometheus/client_golang/prometheus"

// Coop covers the ledger and its reviews.
type Coop struct {
	Wakes     *prometheus.CounterVec
	Decisions *prometheus.CounterVec
}

func newCoop(with factory) Coop {
	return Coop{
		Wakes:     with.counter("coop_wakes_total", "Wakes that ended, by result.", "result"),
		Decisions: with.counter("coop_decisions_total", "Decisions applied, by action.", "action"),
	}
}
