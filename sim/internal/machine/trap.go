package machine

import (
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
	"github.com/pippa-runtime/pippa/sim/internal/script"
)

const (
	module        = "github.com/pippa-runtime/pippa/"
	injectedPanic = "a panic that the simulator injected"
)

// TrapKind is what a trap does when it springs.
type TrapKind int

// The kinds of trap.
const (
	CrashBefore TrapKind = iota
	CrashAfter
	FailCommit
	// FailSync has the file system fail the sync of a commit.
	FailSync
	// Panic strikes where an actor reads the clock, starts a call, or is about to commit or just has.
	Panic
	// Poison makes one hand-over panic its receiver each time, until it is set aside.
	Poison
)

// Trap is a fault that waits for the node to reach a certain point.
type Trap struct {
	Kind TrapKind
	// On is the table that the commit must write or, for a panic or poison, the package
	// under actors/ that must be running. Empty means any.
	On string
	// Skip is how many such points pass first.
	Skip int
	// Down is how long the node then stays down.
	Down   time.Duration
	Sprung func()
}

// Arm sets a trap. It outlasts restarts.
func (m *Machine) Arm(trap Trap) { m.traps = append(m.traps, &trap) }

// Disarm removes the traps that have not sprung, and ends any slowness.
func (m *Machine) Disarm() { m.traps, m.slowUntil, m.diskSlowUntil = nil, 0, 0 }

func (m *Machine) spring(kind TrapKind, commit *messages.Commit) *Trap {
	return m.springIf(kind, func(table string) bool { return writes(commit, table) })
}

func writes(commit *messages.Commit, table string) bool {
	return slices.ContainsFunc(commit.Changes, func(change messages.Change) bool { return change.Table == table })
}

func (m *Machine) springIf(kind TrapKind, matches func(on string) bool) *Trap {
	for i, trap := range m.traps {
		if trap.Kind != kind || trap.On != "" && !matches(trap.On) {
			continue
		}
		trap.Skip--
		if trap.Skip < 0 {
			m.traps = slices.Delete(m.traps, i, i+1)
			trap.Sprung()
			return trap
		}
	}
	return nil
}

func (l *life) maybePanic(commit *messages.Commit) {
	if l.dead || !slices.ContainsFunc(l.traps, func(trap *Trap) bool { return trap.Kind == Panic }) {
		return
	}
	running := runningActor(commit)
	if running != "" && l.springIf(Panic, func(actor string) bool { return actor == running }) != nil {
		l.Observer.Upset()
		panic(injectedPanic)
	}
}

// maybePoison panics in the commit that takes a poisoned hand-over, whose removal is its first change.
func (l *life) maybePoison(commit *messages.Commit) {
	taken, ok := commit.Changes[0].Record.(messages.Handover)
	if !ok || !commit.Changes[0].Deleted || writes(commit, persistence.SetAside.Name()) {
		return
	}
	again := taken.Panics > 0 && l.poisoned[taken.Serial]
	if again || l.springIf(Poison, func(actor string) bool { return actor == string(taken.To) }) != nil {
		l.poisoned[taken.Serial] = true
		l.Observer.Upset()
		panic(injectedPanic)
	}
}

// runningActor names the actor whose step is under way. It is empty in the
// supervision code, which stands for the runtime and is not made to panic.
func runningActor(commit *messages.Commit) string {
	var callers [48]uintptr
	actor := ""
	for _, caller := range callers[:runtime.Callers(3, callers[:])] {
		function, _ := strings.CutPrefix(runtime.FuncForPC(caller-1).Name(), module+"actors/")
		switch pkg, name, _ := strings.Cut(function, "."); {
		case pkg == "kit" && (name == "(*shell).end" || name == "(*Self).countPanic"):
			return ""
		case pkg == "kit" && name == "(*shell).receiveHandover" && actor == "" && commit != nil:
			if taken, ok := commit.Changes[0].Record.(messages.Handover); ok {
				return string(taken.To)
			}
		case pkg == "kit" && name == "(*shell).step":
			return actor
		case actor == "" && slices.Contains(script.Actors, pkg):
			actor = pkg
		}
	}
	return actor
}
