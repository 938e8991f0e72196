// Package kernel is the simulator's only thread: virtual time, the seeded
// choice of what runs next, and the trace of what ran.
package kernel

import (
	"math"
	"math/rand/v2"
	"time"

	"github.com/pippa-runtime/pippa/messages"
)

// Kernel keeps three times apart, as a laptop does. Elapsed time is the
// truth. The wall clock follows it but can be stepped. The node's timers
// count only the time for which the machine is awake.
type Kernel struct {
	seed    uint64
	choices *rand.Rand

	elapsed time.Duration
	// wallZero is what the wall clock would show with no time elapsed.
	wallZero time.Time
	behind   time.Duration
	// slept includes the whole of a sleep that is still under way.
	slept   time.Duration
	wakesAt time.Duration
	// thawsAt is the end of the last freeze.
	thawsAt time.Duration

	outside agenda
	timers  agenda
	ready   []func()
	events  int

	trace *Trace
}

// New returns a kernel whose wall clock shows start.
func New(seed uint64, start time.Time, trace *Trace) *Kernel {
	k := &Kernel{seed: seed, wallZero: start.UTC(), trace: trace}
	k.choices = k.Stream("dispatcher")
	return k
}

// Stream returns the random numbers for one purpose. Purposes do not share a
// stream, so that taking a step out of a scenario disturbs little else.
func (k *Kernel) Stream(purpose string) *rand.Rand { return Stream(k.seed, purpose) }

// Now is the wall clock.
func (k *Kernel) Now() time.Time { return k.wallZero.Add(k.elapsed) }

// Elapsed is the true time since the start.
func (k *Kernel) Elapsed() time.Duration { return k.elapsed }

// Events counts the timers, outside events and mailbox runs so far.
func (k *Kernel) Events() int { return k.events }

// StepClock moves the wall clock and nothing else.
func (k *Kernel) StepClock(by time.Duration) {
	k.wallZero, k.behind = k.wallZero.Add(by), max(k.behind-by, 0)
}

// Behind is how far the wall clock has been stepped back from its furthest.
func (k *Kernel) Behind() time.Duration { return k.behind }

// Sleep stops the node's timers and mailboxes while the world goes on.
func (k *Kernel) Sleep(d time.Duration) {
	from := max(k.wakesAt, k.elapsed)
	if until := k.elapsed + d; until > from {
		k.slept += until - from
		k.wakesAt = until
	}
}

// Freeze stops the node's process while its timers count on, as SIGSTOP or a paused container does.
func (k *Kernel) Freeze(d time.Duration) {
	k.wakesAt = max(k.wakesAt, k.elapsed+d)
	k.thawsAt = k.wakesAt
}

// Stall lets time pass within the step that is under way. What falls due meanwhile comes late.
func (k *Kernel) Stall(d time.Duration) { k.elapsed += d }

// Thawing reports whether a freeze ends at this instant, when all the timers that it held back fire.
func (k *Kernel) Thawing() bool { return k.thawsAt > 0 && k.elapsed == k.thawsAt }

// Asleep reports whether the machine is sleeping.
func (k *Kernel) Asleep() bool { return k.elapsed < k.wakesAt }

// AsleepFor is how much longer the machine sleeps.
func (k *Kernel) AsleepFor() time.Duration { return max(k.wakesAt-k.elapsed, 0) }

// Outside has something happen in the world after d, whatever becomes of the node.
func (k *Kernel) Outside(d time.Duration, happen func()) { k.outside.add(k.elapsed+d, happen) }

// After runs fire once the machine has been awake for d, unless the node dies first.
func (k *Kernel) After(d time.Duration, fire func()) messages.Cancel {
	awake := max(k.elapsed, k.wakesAt) - k.slept
	timer := k.timers.add(awake+min(max(d, 0), math.MaxInt64/2), fire)
	return func() { k.timers.remove(timer) }
}

// Timers counts those of [Kernel.After] that are set.
func (k *Kernel) Timers() int { return len(k.timers.queue) }

// Ready queues a mailbox that has work.
func (k *Kernel) Ready(run func()) { k.ready = append(k.ready, run) }

// Kill forgets the node's timers and mailboxes.
func (k *Kernel) Kill() {
	k.timers.clear()
	k.ready = nil
}

// RunReady runs one of the mailboxes that have work, chosen by the seed.
func (k *Kernel) RunReady() bool {
	if len(k.ready) == 0 || k.Asleep() {
		return false
	}
	last := len(k.ready) - 1
	chosen := k.choices.IntN(last + 1)
	run := k.ready[chosen]
	k.ready[chosen], k.ready[last] = k.ready[last], nil
	k.ready = k.ready[:last]
	k.happen(run)
	return true
}

// Step runs the next event. It reports false, with time moved on to until, when none comes by then.
func (k *Kernel) Step(until time.Duration) bool {
	source, at := k.next()
	// Whatever is due at this very instant competes with the mailboxes.
	if due := at <= k.elapsed; (!due || k.choices.IntN(len(k.ready)+1) > 0) && k.RunReady() {
		return true
	}
	if len(k.ready) > 0 && k.Asleep() && k.wakesAt <= min(at, until) {
		k.elapsed = k.wakesAt
		return true
	}
	if at > until {
		k.elapsed = max(k.elapsed, until)
		return false
	}
	k.elapsed = max(k.elapsed, at)
	k.happen(source.pop())
	return true
}

func (k *Kernel) next() (*agenda, time.Duration) {
	outside, timer := k.outside.first(), k.timers.first()
	if timer != never {
		timer = max(timer+k.slept, k.wakesAt)
	}
	if outside <= timer {
		return &k.outside, outside
	}
	return &k.timers, timer
}

func (k *Kernel) happen(run func()) {
	k.events++
	k.trace.tick(k.elapsed)
	run()
}

// Record adds an entry to the trace. The detail is encoded as JSON.
func (k *Kernel) Record(kind string, detail any) {
	k.trace.record(Entry{Elapsed: k.elapsed.Seconds(), Wall: k.Now(), Kind: kind, Detail: detail})
}
