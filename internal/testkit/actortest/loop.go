// Package actortest runs actors on a test's own goroutine, with a clock that the test moves.
package actortest

import (
	"errors"
	"slices"
	"time"

	"github.com/pippa-runtime/pippa/actors/kit"
	"github.com/pippa-runtime/pippa/messages"
)

// Loop is both the dispatcher and the clock of a [kit.Env].
type Loop struct {
	// Wall is the time of day. Setting it steps the clock, which timers do not notice.
	Wall time.Time

	awake  time.Duration
	timers []*timer
	ready  []func()
}

type timer struct {
	at   time.Duration
	fire func()
}

// Schedule queues a mailbox's run.
func (l *Loop) Schedule(run func()) { l.ready = append(l.ready, run) }

// Throughput is how many messages a mailbox takes in one run.
func (l *Loop) Throughput() int { return 300 }

// Now is the wall clock.
func (l *Loop) Now() time.Time { return l.Wall }

// After sets a timer. Those that are due together fire in the order they were set.
func (l *Loop) After(d time.Duration, fire func()) messages.Cancel {
	set := &timer{l.awake + d, fire}
	place := slices.IndexFunc(l.timers, func(other *timer) bool { return other.at > set.at })
	if place < 0 {
		place = len(l.timers)
	}
	l.timers = slices.Insert(l.timers, place, set)
	return func() { l.timers = slices.DeleteFunc(l.timers, func(other *timer) bool { return other == set }) }
}

// Settle runs everything that can run with no timer firing.
func (l *Loop) Settle() {
	for len(l.ready) > 0 {
		run := l.ready[0]
		l.ready = l.ready[1:]
		run()
	}
}

// Pass runs everything that is due within d.
func (l *Loop) Pass(d time.Duration) {
	moveTo := func(awake time.Duration) { l.Wall, l.awake = l.Wall.Add(awake-l.awake), awake }
	end := l.awake + d
	for l.Settle(); len(l.timers) > 0 && l.timers[0].at <= end; l.Settle() {
		next := l.timers[0]
		l.timers = l.timers[1:]
		moveTo(next.at)
		next.fire()
	}
	moveTo(end)
}

// Kill forgets every timer and every message on its way, as kill -9 would.
func (l *Loop) Kill() { l.timers, l.ready = nil, nil }

// Ask sends a request, and returns the answer that it has once the actors have settled.
func Ask[T any](l *Loop, node kit.Sender, to messages.Address, request messages.Request[T]) (value T, err error) {
	err = errors.New("no answer")
	request.OnReply(func(answer T, refusal error) { value, err = answer, refusal })
	node.Send(to, request)
	l.Settle()
	return value, err
}
