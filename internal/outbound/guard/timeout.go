package guard

import (
	"context"
	"errors"
	"time"

	"github.com/pippa-runtime/pippa/internal/rules/deadline"
)

// WithTimeout is [context.WithTimeout], except that an answer which came while the node was
// suspended is still read. The context states no deadline, since a library would enforce that one itself.
func WithTimeout(ctx context.Context, limit time.Duration) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(ctx)
	set := time.Now()
	timer := time.AfterFunc(limit, func() {
		select {
		case <-ctx.Done():
		case <-time.After(deadline.Grace(limit, time.Since(set))):
			cancel(context.DeadlineExceeded)
		}
	})
	return timed{ctx}, func() {
		timer.Stop()
		cancel(nil)
	}
}

// timed tells its timeout from a cancellation, as the standard contexts do.
type timed struct{ context.Context }

func (t timed) Err() error {
	if errors.Is(context.Cause(t.Context), context.DeadlineExceeded) {
		return context.DeadlineExceeded
	}
	return t.Context.Err()
}

// Sleep reports whether the pause ended before ctx did.
func Sleep(ctx context.Context, pause time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(pause):
		return true
	}
}
