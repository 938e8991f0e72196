package machine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/pippa-runtime/pippa/actors/kit"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
	"github.com/pippa-runtime/pippa/sim/internal/kernel"
)

const (
	// MaxStall is the longest that a mailbox waits on a slow machine.
	MaxStall = 3 * time.Second
	// maxOverlap bounds how many commits wait for the disk at once.
	maxOverlap = 3
)

var (
	errPowerLost  = errors.New("the power is off")
	errDiskFull   = errors.New("no space left on device")
	errSyncFailed = errors.New("input/output error")
)

// life is one run of the node's process. It is the actors' dispatcher and
// clock. The step in which it dies still unwinds, but can reach nothing.
type life struct {
	*Machine
	underWay
	store  *persistence.Store
	system *kit.System
	dead   bool
	// outOfTime means that a stop has given up waiting for the actors to drain.
	outOfTime bool
	// restartAfter is how long the node stays down once a failed commit has halted it.
	restartAfter time.Duration
	overlap      int
	// stepping counts the mailboxes that are running. With none, it is the simulator that reads the store.
	stepping int
	// reading means that what runs is a read that an actor asked for, and not a step.
	reading bool

	connections map[int]func()
	connected   int
}

func (l *life) die(down time.Duration) {
	l.dead = true
	l.kernel.Kill()
	l.kernel.Record("down", nil)
	l.Observer.Upset()
	for _, connection := range slices.Sorted(maps.Keys(l.connections)) {
		l.connections[connection]()
	}
	clear(l.connections)
	l.bootsAt = l.kernel.Elapsed() + down
	l.kernel.Outside(down, l.Boot)
}

func (l *life) halt(err error) {
	if l.dead {
		return
	}
	if !l.disk.failing && !strings.Contains(err.Error(), errDiskFull.Error()) {
		l.Observer.Broke("the node halted: " + err.Error())
	}
	l.die(l.restartAfter)
}

func (l *life) connect(broken func()) int {
	if l.connections == nil {
		l.connections = map[int]func(){}
	}
	l.connected++
	l.connections[l.connected] = broken
	return l.connected
}

// hangUp reports whether the connection was still open.
func (l *life) hangUp(connection int) bool {
	_, open := l.connections[connection]
	delete(l.connections, connection)
	return open
}

// Schedule implements Proto.Actor's dispatcher.
func (l *life) Schedule(mailbox func()) {
	run := func() {
		l.stepping++
		mailbox()
		l.stepping--
	}
	switch {
	case l.dead:
	case l.kernel.Elapsed() < l.slowUntil && l.chance.IntN(3) == 0:
		l.kernel.After(kernel.Between(l.chance, 0, MaxStall), run)
	default:
		l.kernel.Ready(run)
	}
}

// Throughput is so high that a mailbox never yields to Go's scheduler.
func (*life) Throughput() int { return math.MaxInt }

// Now implements [kit.Clock].
func (l *life) Now() time.Time {
	l.maybePanic(nil)
	return l.kernel.Now()
}

// After implements [kit.Clock].
func (l *life) After(d time.Duration, fire func()) messages.Cancel {
	if l.dead {
		return func() {}
	}
	return l.countedTimer(d, fire)
}

func (l *life) world() messages.World {
	world := l.countCalls(l.World)
	world.Model, world.Tool = guard(l, world.Model), guard(l, world.Tool)
	world.Command, world.Queue = guard(l, world.Command), guard(l, world.Queue)
	world.Send, world.Wake = guard(l, world.Send), guard(l, world.Wake)
	world.Read = guard(l, counted(&l.underWay, l.read))
	world.Briefing = func() messages.Briefing {
		if !l.reading {
			l.Observer.ReadFiles(runningActor(nil))
		}
		return l.World.Briefing()
	}
	return world
}

func guard[Request, Result any](l *life, call messages.Call[Request, Result]) messages.Call[Request, Result] {
	return func(request Request, done func(Result)) messages.Cancel {
		if l.dead {
			return func() {}
		}
		l.maybePanic(nil)
		return call(request, done)
	}
}

func (l *life) commit(commit *messages.Commit, write func() error) error {
	l.letOthersRun()
	if l.dead {
		return errPowerLost
	}
	l.maybePoison(commit)
	l.maybePanic(commit)
	if trap := l.spring(FailCommit, commit); trap != nil {
		l.restartAfter = trap.Down
		return errDiskFull
	}
	if trap := l.spring(CrashBefore, commit); trap != nil {
		l.die(trap.Down)
		return errPowerLost
	}
	if err := l.sync(commit, write); err != nil {
		return err
	}
	if trap := l.spring(CrashAfter, commit); trap != nil {
		l.die(trap.Down)
	}
	l.letOthersRun()
	if l.dead {
		return errPowerLost
	}
	l.maybePanic(commit)
	return nil
}

// sync writes through Pebble to a disk that may stall or fail. After a failed sync, the commit may be on the disk or not.
func (l *life) sync(commit *messages.Commit, write func() error) (err error) {
	trap, slowness := l.spring(FailSync, commit), time.Duration(0)
	keeps := trap != nil && l.chance.IntN(2) == 0
	if l.kernel.Elapsed() < l.diskSlowUntil {
		slowness = kernel.Between(l.chance, 0, MaxStall)
	}
	var fatal error
	stalled := l.disk.during(func() { fatal = persistence.Catch(func() { err = write() }) }, trap != nil, keeps, slowness)
	if err == nil && fatal == nil || keeps {
		l.kernel.Record("commit", traced(commit.Changes))
		l.Observer.Committed(commit.Changes)
	}
	l.kernel.Stall(stalled)
	if trap != nil {
		l.restartAfter = trap.Down
	}
	if fatal != nil {
		// Where Pebble cannot go on, the node exits.
		l.halt(fatal)
	}
	return cmp.Or(fatal, err)
}

// letOthersRun gives other actors the steps that they would take on other
// cores while this one waits for the disk.
func (l *life) letOthersRun() {
	if l.overlap == maxOverlap {
		return
	}
	l.overlap++
	for more := true; more; {
		more = l.chance.IntN(3) == 0 && l.kernel.RunReady()
	}
	l.overlap--
}

// Write is a change as the trace shows it.
type Write struct {
	Table   string `json:"table"`
	Record  any    `json:"record"`
	Deleted bool   `json:"deleted,omitempty"`
}

func traced(changes []messages.Change) []Write {
	writes := make([]Write, len(changes))
	for i, change := range changes {
		writes[i] = Write(change)
	}
	return writes
}

// panicLog reads the node's log for panics that the simulator did not cause.
type panicLog struct{ life *life }

func (panicLog) Enabled(_ context.Context, level slog.Level) bool { return level >= slog.LevelError }
func (p panicLog) WithAttrs([]slog.Attr) slog.Handler             { return p }
func (p panicLog) WithGroup(string) slog.Handler                  { return p }

func (p panicLog) Handle(_ context.Context, record slog.Record) error {
	fields := map[string]string{}
	for attribute := range record.Attrs {
		fields[attribute.Key] = attribute.Value.String()
	}
	if reason, panicked := fields["panic"]; panicked && reason != injectedPanic && !p.life.dead {
		p.life.Observer.Broke(fmt.Sprintf("the %s actor panicked: %s%s", fields["actor"], reason, origin(fields["stack"])))
	}
	return nil
}

// origin names the function that panicked, without the addresses that differ from run to run.
func origin(stack string) string {
	_, below, _ := strings.Cut(stack, "\npanic(")
	for line := range strings.Lines(below) {
		if function, ours := strings.CutPrefix(line, module); ours && !strings.HasPrefix(function, "actors/kit.") {
			return " in " + function[:max(strings.LastIndex(function, "("), 0)]
		}
	}
	return ""
}
