package capture

import (
	"maps"
	"slices"
	"time"

	"github.com/pippa-runtime/pippa/internal/rules/schedule"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/sim/internal/script"
)

// A node does not record its stops. One shows as a gap between two signs of life in
// which a run or a turn was cut off, or a slot came and nothing was done about it.

// addDowns takes the node down for each such gap. A stop that cost nothing is not seen, and changes nothing.
func (c *capture) addDowns() {
	signs := slices.Clone(c.signs)
	for _, next := range c.steps {
		signs = append(signs, next.at)
	}
	slices.SortFunc(signs, time.Time.Compare)
	// Each gap is known by the index of the sign that ends it.
	gapAt := func(at time.Time) int {
		index, _ := slices.BinarySearchFunc(signs, at, time.Time.Compare)
		return index
	}
	widest := func(from, to time.Time) int {
		best := gapAt(from.Add(1))
		for i := best + 1; i < len(signs) && !signs[i].After(to); i++ {
			if signs[i].Sub(signs[i-1]) > signs[best].Sub(signs[best-1]) {
				best = i
			}
		}
		return best
	}

	// A gap that a run lived through was no crash. If slots were missed in it, the machine slept.
	faults, livedThrough := map[int]script.Fault{}, map[int]bool{}
	for _, run := range c.runs {
		if run.Failure != messages.FailNodeDeath && !run.StartedAt.IsZero() && run.Trigger != messages.ByPing {
			for i := gapAt(run.StartedAt.Add(1)); i < len(signs) && !signs[i].After(run.EndedAt); i++ {
				livedThrough[i] = true
			}
		}
	}
	for _, run := range c.runs {
		gap := gapAt(run.ScheduledAt)
		switch {
		case run.State == messages.RunMissed && livedThrough[gap]:
			faults[gap] = script.Freeze
		case run.State == messages.RunMissed:
			faults[gap] = script.Crash
		case run.HasSlot() && run.Definition != nil && !run.Definition.Expect && gap < len(signs) && !livedThrough[gap] &&
			(signs[gap].Sub(run.ScheduledAt) > margin || c.runsAtStart(*run.Definition)):
			faults[gap] = script.Crash
		}
		if run.Failure == messages.FailNodeDeath && !run.StartedAt.IsZero() {
			faults[widest(run.StartedAt, run.EndedAt)] = script.Crash
		}
	}
	for _, turn := range c.turns {
		if turn.State == messages.TurnInterrupted && turn.Failure != messages.FailPanic && !turn.StartedAt.IsZero() {
			faults[widest(turn.StartedAt, turn.EndedAt)] = script.Crash
		}
	}
	for _, gap := range slices.Sorted(maps.Keys(faults)) {
		if gap == 0 || gap == len(signs) {
			continue
		}
		from, to := latest(signs[gap-1].Add(grain), c.begin), signs[gap].Add(-grain)
		if length := between(from, to); length > 0 {
			c.add(from, script.Step{Action: script.Action{Fault: faults[gap]}, For: length})
		}
	}
}

func (c *capture) runsAtStart(job messages.Job) bool {
	if job.Schedule == "" || job.Schedule[0] != '@' {
		return false
	}
	slots, err := schedule.Of(job, c.zone)
	return err == nil && slots.AtStart()
}
