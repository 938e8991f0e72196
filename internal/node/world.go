package node

import (
	"context"
	"time"

	"github.com/pippa-runtime/pippa/messages"
)

type clock struct{}

func (clock) Now() time.Time { return time.Now().UTC() }

func (clock) After(d time.Duration, fire func()) messages.Cancel {
	timer := time.AfterFunc(d, fire)
	return func() { timer.Stop() }
}

// dispatcher gives a busy actor a goroutine of its own.
type dispatcher struct{}

func (dispatcher) Schedule(run func()) { go run() }

func (dispatcher) Throughput() int { return 300 }

// inGoroutine turns a blocking function into a call that actors can make. A
// graceful stop gives such calls time to finish.
func inGoroutine[Request, Result any](n *Node, call func(context.Context, Request) Result) messages.Call[Request, Result] {
	return func(request Request, done func(Result)) messages.Cancel {
		ctx, cancel := context.WithCancel(n.life)
		n.calls.Add(1)
		n.tasks.Go(func() {
			defer n.calls.Add(-1)
			defer cancel()
			done(call(ctx, request))
		})
		return messages.Cancel(cancel)
	}
}
