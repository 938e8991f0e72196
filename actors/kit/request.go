package kit

import (
	"context"
	"runtime"

	"github.com/pippa-runtime/pippa/messages"
)

// Sender posts messages to the node's long-lived actors. A [System] is one.
type Sender interface {
	Send(to messages.Address, message any)
}

// Request sends a request and waits for its answer. It is for the edges: an
// actor never waits, and uses [Ask].
func Request[T any](ctx context.Context, node Sender, to messages.Address, request messages.Request[T]) (T, error) {
	return await(ctx, node, to, request, func() {})
}

// RequestAhead is [Request] for a sender that waits only to hear that its input is stored. The caller then runs
// on the actor's thread at once, ahead of the work that the input starts. On a busy node that work waits longer.
func RequestAhead[T any](ctx context.Context, node Sender, to messages.Address, request messages.Request[T]) (T, error) {
	return await(ctx, node, to, request, runtime.Gosched)
}

func await[T any](ctx context.Context, node Sender, to messages.Address, request messages.Request[T], afterAnswer func()) (T, error) {
	type answer struct {
		value T
		err   error
	}
	answered := make(chan answer, 1)
	request.OnReply(func(value T, err error) {
		answered <- answer{value, err}
		afterAnswer()
	})
	node.Send(to, request)
	select {
	case got := <-answered:
		return got.value, got.err
	case <-ctx.Done():
		var none T
		return none, messages.Unavailable.Errorf("the node stopped waiting for this request: %v", context.Cause(ctx))
	}
}
