package capture

import (
	"slices"
	"time"

	"github.com/pippa-runtime/pippa/internal/rules/schedule"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/sim/internal/script"
)

// A node does not record its stops. One shows as a gap between two signs of life in
// which a run or a turn was cut off, or a slot came and nothing was done about it.
// A stop that cost nothing is not seen, and changes nothing.

// gaps holds the signs in order. Each gap is known by the index of the sign that ends it.
type gaps []time.Time

func (g gaps) at(moment time.Time) int {
	index, _ := slices.BinarySearchFunc(g, moment, time.Time.Compare)
	return index
}

// widest is among the gaps between two signs.
func (g gaps) widest(from, to time.Time) int {
	best := g.at(from.Add(1))
	for i := best + 1; i < len(g) && !g[i].After(to); i++ {
		if g[i].Sub(g[i-1]) > g[best].Sub(g[best-1]) {
			best = i
		}
	}
	return best
}

func (c *capture) addDowns() {
	signs := gaps(slices.Clone(c.signs))
	for _, next := range c.steps {
		signs = append(signs, next.at)
	}
	slices.SortFunc(signs, time.Time.Compare)
	faults := c.stops(signs)
	for _, gap := range sortedKeys(faults) {
		if gap == 0 || gap == len(signs) {
			continue
		}
		from, to := latest(signs[gap-1].Add(grain), c.begin), signs[gap].Add(-grain)
		if length := between(from, to); length > 0 {
			c.add(from, script.Step{Action: script.Action{Fault: faults[gap]}, For: length})
			c.crashes = append(c.crashes, from)
		}
	}
}

// livedThrough returns the gaps that a command or a turn was under way in, and survived.
func (c *capture) livedThrough(signs gaps) map[int]bool {
	lived := map[int]bool{}
	mark := func(from, to time.Time) {
		for i := signs.at(from.Add(1)); !from.IsZero() && i < len(signs) && !signs[i].After(to); i++ {
			lived[i] = true
		}
	}
	for _, run := range c.runs {
		if run.Failure != messages.FailNodeDeath && run.Definition != nil && run.Definition.Action() == messages.DoCommand {
			mark(run.StartedAt, run.EndedAt)
		}
	}
	for _, turn := range c.turns {
		if turn.State != messages.TurnInterrupted {
			mark(turn.StartedAt, turn.EndedAt)
		}
	}
	return lived
}

func (c *capture) stops(signs gaps) map[int]script.Fault {
	faults, lived := map[int]script.Fault{}, c.livedThrough(signs)
	for _, run := range c.runs {
		switch gap := signs.at(run.ScheduledAt); {
		case run.State == messages.RunMissed && lived[gap]:
			// The machine slept.
			faults[gap] = script.Freeze
		case run.State == messages.RunMissed:
			faults[gap] = script.Crash
		case !run.HasSlot() || run.Definition == nil || run.Definition.Expect || gap == len(signs) || lived[gap]:
		case signs[gap].Sub(run.ScheduledAt) > margin || c.runsAtStart(*run.Definition):
			faults[gap] = script.Crash
		}
	}
	for _, run := range c.runs {
		if run.Failure == messages.FailNodeDeath && !run.StartedAt.IsZero() {
			faults[signs.widest(run.StartedAt, run.EndedAt)] = script.Crash
		}
	}
	for _, turn := range c.turns {
		if turn.State == messages.TurnInterrupted && turn.Failure != messages.FailPanic && !turn.StartedAt.IsZero() {
			faults[signs.widest(turn.StartedAt, turn.EndedAt)] = script.Crash
		}
	}
	return faults
}

func (c *capture) runsAtStart(job messages.Job) bool {
	slots, err := schedule.Of(job, c.zone)
	return err == nil && slots.AtStart()
}
