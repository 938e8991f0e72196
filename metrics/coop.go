package metrics

import "github.com/prometheus/client_golang/prometheus"

// WakeResult is how a wake ended.
type WakeResult string

// The results. A changed wake moved work or told the owner something.
const (
	WakeChanged   WakeResult = "changed"
	WakeUnchanged WakeResult = "unchanged"
	WakeConflict  WakeResult = "conflict"
	WakeFailed    WakeResult = "failed"
)

// Coop covers the ledger and its reviews.
type Coop struct {
	Wakes        *prometheus.CounterVec
	Decisions    *prometheus.CounterVec
	ChangedShare prometheus.Gauge
	OldestDue    prometheus.Gauge

	Verifications *prometheus.CounterVec
	Landings      *prometheus.CounterVec
	Unlanded      prometheus.Gauge
}

func newCoop(with factory) Coop {
	coop := Coop{
		Wakes:        with.counter("coop_wakes_total", "Wakes that ended, by result.", "result"),
		Decisions:    with.counter("coop_decisions_total", "Decisions applied, by action.", "action"),
		ChangedShare: with.gauge("coop_wakes_changed_ratio", "The share of all wakes so far that changed anything."),
		OldestDue:    with.gauge("coop_oldest_due_seconds", "How long the oldest due obligation has waited."),

		Verifications: with.counter("coop_verifications_total", "Commits merged and checked, by result.", "result"),
		Landings:      with.counter("coop_landings_total", "Attempts to move a project's branch, by result.", "result"),
		Unlanded:      with.gauge("coop_verifications_waiting", "Commits that wait for their check or their landing."),
	}
	// An alert on wakes that change nothing needs the zeros, and so does a graph of the first landing.
	for _, result := range []WakeResult{WakeChanged, WakeUnchanged, WakeConflict, WakeFailed} {
		coop.Wakes.WithLabelValues(string(result))
	}
	coop.Verifications.WithLabelValues("passed")
	coop.Landings.WithLabelValues("landed")
	return coop
}
