package metrics

import "github.com/prometheus/client_golang/prometheus"

// Jobs covers the scheduler.
type Jobs struct {
	Outcomes      *prometheus.CounterVec
	GateDecisions *prometheus.CounterVec
	SchedulerLag  prometheus.Histogram
	SchedulerTick prometheus.Gauge
	JobsDefined   prometheus.Gauge
	JobsUnknown   prometheus.Gauge
	LiveRuns      *prometheus.GaugeVec
	SlotsNotRun   *prometheus.CounterVec
	SecondAsks    *prometheus.CounterVec

	Triggers        *prometheus.CounterVec
	TriggersRefused *prometheus.CounterVec
	TriggersWaiting prometheus.Gauge
}

func newJobs(with factory) Jobs {
	jobs := Jobs{
		Outcomes:      with.counter("outcomes_total", "Runs that ended, by status.", "status"),
		GateDecisions: with.counter("gate_decisions_total", "What the gate said of each outcome.", "reason"),
		SchedulerLag:  with.seconds("scheduler_lag_seconds", "Time from a slot to its claim.", 0.003),
		SchedulerTick: with.gauge("scheduler_last_tick_timestamp_seconds", "When the scheduler last looked at the clock."),
		JobsDefined:   with.gauge("jobs", "Jobs in the file and in the store."),
		JobsUnknown:   with.gauge("jobs_with_unknown_outcomes", "Jobs whose last three or more outcomes were unknown."),
		LiveRuns:      with.gauges("live_runs", "Runs that are waiting or running.", "state"),
		SlotsNotRun:   with.counter("slots_not_run_total", "Slots that were missed or skipped.", "state"),
		SecondAsks:    with.counter("second_asks_total", "Answers with no valid receipt, by what came of asking for one.", "model", "result"),

		Triggers:        with.counter("triggers_total", "Hook deliveries, pings, retries and runs after another job that were taken.", "kind"),
		TriggersRefused: with.counter("triggers_refused_total", "Hook deliveries and pings that were refused.", "reason"),
		TriggersWaiting: with.gauge("triggers_waiting", "Hook deliveries, retries and runs after another job that have no final outcome yet."),
	}
	// A series that starts at zero shows its first increase.
	for _, kind := range []string{"hook", "after", "ping", "retry"} {
		jobs.Triggers.WithLabelValues(kind)
	}
	for _, reason := range []string{"token", "signature", "full"} {
		jobs.TriggersRefused.WithLabelValues(reason)
	}
	return jobs
}
