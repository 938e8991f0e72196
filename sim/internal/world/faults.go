package world

import (
	"cmp"
	"time"

	"github.com/pippa-runtime/pippa/sim/internal/machine"
	"github.com/pippa-runtime/pippa/sim/internal/script"
)

// restartDelay is how long the node is down when a scenario does not say.
const restartDelay = 2 * time.Second

var traps = map[script.Fault]machine.TrapKind{
	script.CrashBeforeCommit: machine.CrashBefore,
	script.CrashAfterCommit:  machine.CrashAfter,
	script.FailedCommit:      machine.FailCommit,
	script.FailedSync:        machine.FailSync,
	script.Panic:             machine.Panic,
	script.PoisonedHandover:  machine.Poison,
}

// struck counts a fault when it has an effect, and not when it is set up.
func (w *World) struck(fault script.Fault) {
	w.kernel.Record("fault", fault)
	w.tally.Add("faults." + string(fault))
}

func (w *World) inject(step *script.Step) {
	fault, lasts := step.Fault, step.For.Std()
	down := cmp.Or(lasts, restartDelay)
	if kind, waits := traps[fault]; waits {
		w.node.Arm(machine.Trap{Kind: kind, On: step.On, Skip: step.Skip, Down: down, Sprung: func() { w.struck(fault) }})
		return
	}
	switch fault { //nolint:exhaustive // The others last for a time, and strike the calls in it.
	case script.Crash, script.Stop:
		w.takeDown(fault, down)
	case script.SlowActors:
		w.struck(fault)
		w.node.Slow(lasts)
		w.check.Disturbed(lasts + machine.MaxStall)
	case script.SlowDisk:
		w.struck(fault)
		w.node.SlowDisk(lasts)
		w.check.Disturbed(lasts + time.Minute)
	case script.Sleep:
		w.struck(fault)
		w.check.Deaf(lasts)
		w.kernel.Sleep(lasts)
		w.check.Disturbed(lasts)
	case script.Freeze:
		w.struck(fault)
		w.check.Deaf(lasts)
		w.kernel.Freeze(lasts)
		w.check.Disturbed(lasts)
	case script.ClockForward:
		w.stepClock(fault, lasts)
	case script.ClockBack:
		w.stepClock(fault, -lasts)
	default:
		w.faultsUntil[fault] = max(w.faultsUntil[fault], w.kernel.Elapsed()+lasts)
	}
}

func (w *World) takeDown(fault script.Fault, down time.Duration) {
	if !w.node.Running() {
		return
	}
	w.struck(fault)
	if fault == script.Stop {
		w.check.Disturbed(time.Minute)
		w.node.Stop(down)
	} else {
		w.node.Crash(down)
	}
}

func (w *World) stepClock(fault script.Fault, by time.Duration) {
	w.struck(fault)
	w.kernel.StepClock(by)
	w.check.ClockStepped()
	w.check.Disturbed(0)
}

// strike returns the fault that befalls a call: its answer's own, or else the
// first of these that is under way. An answer's crash kills the node here.
func (w *World) strike(scripted script.Fault, possible ...script.Fault) script.Fault {
	if scripted == script.Crash {
		w.takeDown(scripted, restartDelay)
		return scripted
	}
	for _, fault := range possible {
		if scripted == "" && w.kernel.Elapsed() < w.faultsUntil[fault] {
			scripted = fault
		}
	}
	if scripted != "" {
		w.struck(scripted)
	}
	return scripted
}
