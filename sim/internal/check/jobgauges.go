package check

import (
	dto "github.com/prometheus/client_model/go"

	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/metrics"
)

// GaugesTrue is the invariant that the metrics say what the store holds.
const GaugesTrue Invariant = "gauges-true"

type shownMetric struct {
	what  string
	gauge interface{ Write(*dto.Metric) error }
	want  int
}

// AuditJobGauges is for a node that is steady and has no mail waiting.
func (c *Checker) AuditJobGauges(gauges *metrics.Jobs) {
	defined, unknown := 0, 0
	for _, known := range c.jobOrder {
		if known.defined {
			defined++
		}
		if known.defined && c.memories[known.ID].unknowns >= worryingUnknowns {
			unknown++
		}
	}
	all := []shownMetric{
		{"jobs", gauges.JobsDefined, defined},
		{"jobs with unknown outcomes", gauges.JobsUnknown, unknown},
		{"waiting triggers", gauges.TriggersWaiting, len(c.stillOwed)},
		{"running runs", gauges.LiveRuns.WithLabelValues(string(messages.RunRunning)), c.running()},
	}
	// A step that a death or a panic cuts short may have committed without counting.
	if c.upsets == 0 {
		all = append(all, shownMetric{"successes", gauges.Outcomes.WithLabelValues("success"), c.successes})
	}
	for _, shown := range all {
		var sample dto.Metric
		// Reading a gauge or a counter cannot fail.
		_ = shown.gauge.Write(&sample)
		if got := int(sample.GetGauge().GetValue() + sample.GetCounter().GetValue()); got != shown.want {
			c.Fail(GaugesTrue, "there are %d %s, and the metrics say %d", shown.want, shown.what, got)
		}
	}
}
