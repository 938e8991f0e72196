package sim_test

import (
	"strings"
	"testing"

	"github.com/pippa-runtime/pippa/sim"
)

// BenchmarkIncident runs a week of each incident, with Coop's tick at its default, which the shipped files slow down.
func BenchmarkIncident(b *testing.B) {
	fullWeek := strings.NewReplacer("coop: {tick: 1h}", "", "lasts: 6h10m", "lasts: 7d")
	for _, incident := range incidents {
		scenario := parse(b, fullWeek.Replace(string(load(b, incident.name).File())))
		for _, asItHappened := range []bool{false, true} {
			name := incident.name + map[bool]string{false: "/today", true: "/as-it-happened"}[asItHappened]
			b.Run(name, func(b *testing.B) {
				var result sim.Result
				for b.Loop() {
					result = run(b, scenario, sim.Options{Seed: 1, AsItHappened: asItHappened})
				}
				const secondsInWeek = 7 * 24 * 60 * 60
				b.ReportMetric(b.Elapsed().Seconds()/float64(b.N)*secondsInWeek/float64(result.SimulatedSeconds), "s/week")
				b.ReportMetric(float64(result.Events*b.N)/b.Elapsed().Seconds(), "events/s")
			})
		}
	}
}

// BenchmarkFortySeeds explores on as many cores as -cpu gives it.
func BenchmarkFortySeeds(b *testing.B) {
	events := 0
	for b.Loop() {
		found, err := sim.Explore(b.Context(), sim.Search{From: 1, Seeds: 40})
		if err != nil || len(found.Failures) > 0 {
			b.Fatal(err, found.Failures)
		}
		events += found.Events
	}
	b.ReportMetric(float64(events)/b.Elapsed().Seconds(), "events/s")
}
