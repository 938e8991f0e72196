// Package machine is the computer that the simulated node runs on: the
// production actors over Pebble on a disk in memory, which can lose power at
// any commit.
package machine

import (
	"fmt"
	"log/slog"
	"math/rand/v2"
	"reflect"
	"time"

	"github.com/pippa-runtime/pippa/actors"
	"github.com/pippa-runtime/pippa/actors/kit"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/metrics"
	"github.com/pippa-runtime/pippa/persistence"
	"github.com/pippa-runtime/pippa/sim/internal/kernel"
)

const (
	storeDir = "store"
	// drainTime is how long a node that is asked to stop lets its work finish.
	drainTime = 10 * time.Second
)

// Observer is told what the machine does.
type Observer interface {
	// Booted is called with the store as it came off the disk, before any actor runs.
	Booted(store persistence.Reader)
	// Committed is called with each batch that reached the disk.
	Committed(changes []messages.Change)
	// Upset is called when the node stops, however it stops, and for a panic that the simulator injected.
	Upset()
	// ReadFiles is called when an actor reads files within a step.
	ReadFiles(actor string)
	// ScannedWhole is called when an actor starts an unbounded scan of a table or index within a step.
	ScannedWhole(actor, table string)
	// Drained is called when the actors of a node that is stopping say that they have no work under way.
	Drained()
	// NotDrained is called when they do not say so, and have no mail and no call.
	NotDrained()
	// Streamed is called with each text that the node passes to its subscribers.
	Streamed(text messages.Text)
	// Broke is called when the node fails in a way that no fault explains.
	Broke(problem string)
}

// Machine runs one life of the node after another on the same disk.
type Machine struct {
	// World and Observer are set before the first [Machine.Boot].
	World    messages.World
	Observer Observer

	kernel   *kernel.Kernel
	rules    kit.Rules
	settings *messages.Settings
	metrics  *metrics.Metrics
	ids      *rand.Rand
	chance   *rand.Rand

	disk     *disk
	life     *life
	bootedAt time.Duration
	bootsAt  time.Duration
	traps    []*Trap
	poisoned map[uint64]bool
	// slowUntil is for the processor.
	slowUntil, diskSlowUntil time.Duration
}

// New returns a machine that is off, with an empty disk.
func New(k *kernel.Kernel, rules kit.Rules, settings *messages.Settings) *Machine {
	return &Machine{
		kernel: k, rules: rules, settings: settings, metrics: metrics.New(),
		ids: k.Stream("ids"), chance: k.Stream("machine"), disk: newDisk(), poisoned: map[uint64]bool{},
	}
}

// Running reports whether the node is alive, awake or not.
func (m *Machine) Running() bool { return m.life != nil && !m.life.dead }

// Expected reports whether the node is running or will be: its store has always opened.
func (m *Machine) Expected() bool { return m.life != nil }

// Reachable reports whether the node would take a request now.
func (m *Machine) Reachable() bool { return m.Running() && !m.kernel.Asleep() }

// NextTry is the wait of a client that tries every so often, leaving out the tries that could not reach the node.
func (m *Machine) NextTry(every time.Duration) time.Duration {
	away := max(m.kernel.AsleepFor(), m.bootsAt-m.kernel.Elapsed())
	return away.Truncate(every) + every
}

// Store is the store of a node that is [Machine.Running].
func (m *Machine) Store() *persistence.Store { return m.life.store }

// Metrics are those of all its lives.
func (m *Machine) Metrics() *metrics.Metrics { return m.metrics }

// Settings is the config that the node has, or will have when it starts.
func (m *Machine) Settings() *messages.Settings { return m.settings }

// Reconfigure is an edit of the config file.
func (m *Machine) Reconfigure(settings *messages.Settings) {
	m.settings = settings
	if m.Running() {
		m.life.system.Reconfigure()
	}
}

// Boot starts the node on whatever the last life had synced.
func (m *Machine) Boot() {
	m.Close()
	next := &life{Machine: m}
	store, err := persistence.Open(storeDir, persistence.Options{FS: m.disk, Around: next.commit, Scanning: next.scanning})
	if err != nil {
		m.Observer.Broke("the store did not open: " + err.Error())
		return
	}
	next.store, m.life, m.bootedAt = store, next, m.kernel.Elapsed()
	m.metrics.MailboxDepth.Reset()
	m.kernel.Record("boot", nil)
	m.Observer.Booted(store)
	next.system = actors.Start(kit.Env{
		Store: store, Dispatcher: next, Clock: next, World: next.world(), Rules: m.rules, Metrics: m.metrics,
		Log:      slog.New(panicLog{next}),
		Settings: m.Settings,
		Random:   func() string { return fmt.Sprintf("%012x", m.ids.Uint64()>>16) },
		Stream:   m.Observer.Streamed,
		Halt:     next.halt,
	})
}

// Close releases the last life's store, keeping only what it had synced.
func (m *Machine) Close() {
	if m.life == nil {
		return
	}
	failed := m.disk.failing
	m.disk = m.disk.afterPowerCut()
	if err := m.life.store.Abandon(); err != nil && !failed {
		m.Observer.Broke("the store did not close: " + err.Error())
	}
	m.life = nil
}

// Crash cuts the power, and starts the node again after down. It may be called from within an actor's step.
func (m *Machine) Crash(down time.Duration) {
	if m.Running() {
		m.life.die(down)
	}
}

// Stop ends the node as a signal does, and starts it again after down.
func (m *Machine) Stop(down time.Duration) {
	if !m.Running() {
		return
	}
	stopping := m.life
	stopping.system.DrainThen(func() {
		if !stopping.dead && !stopping.outOfTime {
			stopping.checkDrained()
			stopping.system.Stop()
		}
	})
	m.kernel.After(drainTime, func() {
		stopping.outOfTime = true
		stopped := stopping.system.Stop()
		m.slowUntil, m.diskSlowUntil = 0, 0
		m.kernel.After(drainTime, func() {
			stopping.checkStopped(stopped)
			stopping.die(down)
		})
	})
}

// Slow makes mailboxes wait for the processor, for the next d.
func (m *Machine) Slow(d time.Duration) { m.slowUntil = m.kernel.Elapsed() + d }

// SlowDisk makes syncs stall, for the next d.
func (m *Machine) SlowDisk(d time.Duration) { m.diskSlowUntil = m.kernel.Elapsed() + d }

// Request sends a request as the HTTP edge does. The answer comes the moment
// that an actor gives it. If the node cannot be reached, or dies first, it is Unavailable.
func Request[T any](m *Machine, to messages.Address, request messages.Request[T], done func(T, error)) {
	var none T
	fail := func() {
		m.kernel.Outside(0, func() { done(none, messages.Unavailable.Errorf("the node cannot be reached")) })
	}
	if !m.Reachable() {
		fail()
		return
	}
	asked := m.life
	connection := asked.connect(fail)
	request.OnReply(func(value T, err error) {
		if asked.hangUp(connection) && !asked.closing {
			m.kernel.Record("reply", newReply(request, value, err))
			done(value, err)
		}
	})
	asked.system.Send(to, request)
}

// Reply is an actor's answer to a request from outside, as the trace shows it.
type Reply struct {
	// To is the request's type, as in CreateJob.
	To      string               `json:"to"`
	Request any                  `json:"-"`
	Value   any                  `json:"value,omitempty"`
	Refusal messages.RefusalKind `json:"refusal,omitempty"`
	Error   string               `json:"error,omitempty"`
}

func newReply(request, value any, err error) Reply {
	reply := Reply{To: reflect.TypeOf(request).Elem().Name(), Request: request, Value: value}
	if err != nil {
		reply.Value, reply.Refusal, reply.Error = nil, messages.RefusalOf(err), err.Error()
	}
	return reply
}
