package machine

import (
	"fmt"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	dto "github.com/prometheus/client_model/go"

	"github.com/pippa-runtime/pippa/messages"
)

// underWay counts what the actors of one life have started, and neither seen the end of nor cancelled.
type underWay struct {
	timers, calls int
	// closing means that the run is over, so the world hears nothing more.
	closing bool
}

func (u *underWay) countCalls(world messages.World) messages.World {
	world.Model, world.Tool = counted(u, world.Model), counted(u, world.Tool)
	world.Command, world.Queue = counted(u, world.Command), counted(u, world.Queue)
	world.Send, world.Wake = counted(u, world.Send), counted(u, world.Wake)
	world.Check, world.Land, world.Tidy = counted(u, world.Check), counted(u, world.Land), counted(u, world.Tidy)
	return world
}

// track adds one to a count, and returns what takes it off again, once.
func track(count *int) func() {
	*count++
	ended := false
	return func() {
		if !ended {
			ended = true
			*count--
		}
	}
}

func counted[Request, Result any](u *underWay, call messages.Call[Request, Result]) messages.Call[Request, Result] {
	return func(request Request, done func(Result)) messages.Cancel {
		end := track(&u.calls)
		if u.closing {
			return end
		}
		cancel := call(request, func(result Result) {
			end()
			done(result)
		})
		return func() {
			end()
			if !u.closing {
				cancel()
			}
		}
	}
}

func (l *life) countedTimer(d time.Duration, fire func()) messages.Cancel {
	end := track(&l.timers)
	cancel := l.kernel.After(d, func() {
		end()
		fire()
	})
	return func() {
		end()
		cancel()
	}
}

// Uptime is how long ago the node last started.
func (m *Machine) Uptime() time.Duration { return m.kernel.Elapsed() - m.bootedAt }

// Finish stops the actors of a node that has settled, with no time passing, and looks for what they leave behind.
func (m *Machine) Finish() {
	l, drained := m.life, false
	l.closing = true
	m.checkMailboxes("at rest")
	l.system.DrainThen(func() { drained = true })
	if !drained && l.calls == 0 {
		m.Observer.NotDrained()
	}
	stopped := l.system.Stop()
	for more := true; more; {
		more = m.kernel.RunReady()
	}
	l.checkStopped(stopped)
}

func (l *life) checkDrained() {
	if l.calls > 0 {
		l.Observer.Broke(fmt.Sprintf("the actors said that they had drained, with %d calls under way", l.calls))
	}
	l.Observer.Drained()
}

func (l *life) checkStopped(stopped <-chan struct{}) {
	select {
	case <-stopped:
	default:
		l.Observer.Broke("the actors did not stop when asked to")
		return
	}
	if l.timers+l.calls+len(l.connections) > 0 {
		l.Observer.Broke(fmt.Sprintf("the actors have stopped, and left %d timers, %d calls and %d unanswered requests", l.timers, l.calls, len(l.connections)))
	}
	l.checkMailboxes("once the actors have stopped")
}

func (m *Machine) checkMailboxes(when string) {
	const mostKinds = 64
	gauges := make(chan prometheus.Metric, mostKinds)
	m.metrics.MailboxDepth.Collect(gauges)
	close(gauges)
	astray := 0
	for gauge := range gauges {
		var read dto.Metric
		if gauge.Write(&read) != nil || read.GetGauge().GetValue() != 0 {
			astray++
		}
	}
	if astray > 0 {
		m.Observer.Broke(fmt.Sprintf("%d gauges of mailboxes are not zero %s", astray, when))
	}
}
