package node

import (
	"context"
	"sync/atomic"
)

const maxIdleWorkers = 4

// workers runs actors and their calls, each on a goroutine of its own. A few are kept
// for the next, because growing a new stack for every step is a tenth of a turn's computing.
type workers struct {
	life context.Context
	next chan func()
	idle atomic.Int32
}

func newWorkers(life context.Context) *workers { return &workers{life: life, next: make(chan func())} }

// Schedule never waits.
func (w *workers) Schedule(run func()) {
	select {
	case w.next <- run:
	default:
		go w.work(run)
	}
}

// Throughput is how many messages an actor takes before it lets other goroutines run.
func (*workers) Throughput() int { return 300 }

func (w *workers) work(run func()) {
	for run != nil {
		run()
		run = w.await()
	}
}

// await returns nil when the worker is not needed.
func (w *workers) await() func() {
	defer w.idle.Add(-1)
	if w.idle.Add(1) > maxIdleWorkers {
		return nil
	}
	select {
	case run := <-w.next:
		return run
	case <-w.life.Done():
		return nil
	}
}
