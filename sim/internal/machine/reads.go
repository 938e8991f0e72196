package machine

import (
	"runtime"
	"strings"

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
	if l.stepping == 0 || l.reading || r.Limit > 0 || len(r.Prefix)+len(r.From)+len(r.After)+len(r.Through)+len(r.Before) > 0 {
		return
	}
	if actor := scanningActor(); actor != "" {
		l.Observer.ScannedWhole(actor, table)
	}
}

// scanningActor names the package under actors that is nearest on the stack, apart from the kit that they share.
func scanningActor() string {
	var callers [48]uintptr
	for _, caller := range callers[:runtime.Callers(5, callers[:])] {
		function, found := strings.CutPrefix(runtime.FuncForPC(caller-1).Name(), module+"actors/")
		pkg, name, _ := strings.Cut(function, ".")
		switch {
		case found && pkg != "kit":
			return strings.TrimPrefix(pkg, "conversations/")
		case found && name == "(*shell).step":
			return ""
		}
	}
	return ""
}
