package machine

import (
	"bytes"
	"runtime/debug"

	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

// read stands for the goroutine that the node would start: it competes with the mailboxes.
func (l *life) read(read func(), done func(struct{})) messages.Cancel {
	l.Schedule(func() {
		l.reading = true
		read()
		l.reading = false
		done(struct{}{})
	})
	return func() {}
}

func (l *life) scanning(table string, r persistence.Range) {
	if l.reading || r.Limit > 0 || len(r.Prefix)+len(r.From)+len(r.After)+len(r.Through)+len(r.Before) > 0 {
		return
	}
	if actor := runningActor(nil); actor != "" {
		l.Observer.ScannedWhole(actor, table)
	} else if bytes.Contains(debug.Stack(), []byte(module+"actors/conversations/turn.")) {
		// runningActor names only the actors that a scenario can make panic.
		l.Observer.ScannedWhole("turn", table)
	}
}
