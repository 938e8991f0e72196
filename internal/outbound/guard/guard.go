// Package guard keeps a panic in a call or a background task from ending the process,
// and has the waits that such work needs.
package guard

import (
	"context"
	"fmt"
	"log/slog"
	"runtime/debug"
	"time"
)

const (
	firstPause   = 100 * time.Millisecond
	longestPause = time.Minute
)

// Call runs call, and turns its panic into an error. What the panic said goes
// only to the log, because the error may be shown to a model or sent to a channel.
func Call(log *slog.Logger, name string, call func()) (err error) {
	defer func() {
		raised := recover()
		if raised != nil {
			log.Error(name+" panicked", "panic", fmt.Sprint(raised), "stack", string(debug.Stack()))
			err = fmt.Errorf("%s panicked, which is a bug in Pippa; the node's log has the details", name)
		}
	}()
	call()
	return nil
}

// Task runs task until it returns or ctx ends. After a panic it starts it again, with a growing pause.
func Task(ctx context.Context, log *slog.Logger, name string, task func(context.Context)) {
	for pause := firstPause; ; pause = min(2*pause, longestPause) {
		err := Call(log, name, func() { task(ctx) })
		if err == nil || !Sleep(ctx, pause) {
			return
		}
	}
}
