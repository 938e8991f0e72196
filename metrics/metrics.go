// Package metrics holds Pippa's Prometheus collectors, in a registry of their
// own. Every label has a bounded set of values: none holds an id or free text.
package metrics

import (
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
)

// Metrics is every collector that the actors update.
type Metrics struct {
	Registry *prometheus.Registry
	Node
	Jobs
	Coop
	Outbox
	Upkeep
}

// New returns a fresh set of collectors.
func New() *Metrics {
	registry := prometheus.NewRegistry()
	with := factory{promauto.With(prometheus.WrapRegistererWithPrefix("pippa_", registry))}
	return &Metrics{
		Registry: registry,
		Node:     newNode(with),
		Jobs:     newJobs(with),
		Coop:     newCoop(with),
		Outbox:   newOutbox(with),
		Upkeep:   newUpkeep(with),
	}
}

type factory struct{ promauto.Factory }

func (f factory) counter(name, help string, labels ...string) *prometheus.CounterVec {
	return f.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, labels)
}

func (f factory) gauge(name, help string) prometheus.Gauge {
	return f.NewGauge(prometheus.GaugeOpts{Name: name, Help: help})
}

func (f factory) gauges(name, help string, labels ...string) *prometheus.GaugeVec {
	return f.NewGaugeVec(prometheus.GaugeOpts{Name: name, Help: help}, labels)
}

// seconds is a histogram whose buckets grow threefold from the smallest.
func (f factory) seconds(name, help string, smallest float64) prometheus.Histogram {
	return f.NewHistogram(prometheus.HistogramOpts{
		Name: name, Help: help, Buckets: prometheus.ExponentialBuckets(smallest, 3, 10),
	})
}
