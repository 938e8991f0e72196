package metrics

import "github.com/prometheus/client_golang/prometheus"

// Upkeep covers the automatic backup, the store's weekly check and the heartbeat.
type Upkeep struct {
	UpkeepFailing   *prometheus.GaugeVec
	UpkeepSucceeded *prometheus.GaugeVec
}

func newUpkeep(with factory) Upkeep {
	return Upkeep{
		UpkeepFailing:   with.gauges("upkeep_failing", "1 while a task's last try is one that failed.", "task"),
		UpkeepSucceeded: with.gauges("upkeep_last_success_timestamp_seconds", "When a task last succeeded.", "task"),
	}
}
