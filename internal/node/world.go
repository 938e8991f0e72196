package node

import (
	"context"
	"errors"
	"time"

	"github.com/pippa-runtime/pippa/internal/outbound/guard"
	"github.com/pippa-runtime/pippa/messages"
)

type clock struct{}

func (clock) Now() time.Time { return time.Now().UTC() }

func (clock) After(d time.Duration, fire func()) messages.Cancel {
	timer := time.AfterFunc(d, fire)
	return func() { timer.Stop() }
}

// inGoroutine turns a blocking function into a call that actors can make.
// Unless the function catches its own panics, use [guardedCall].
func inGoroutine[Request, Result any](n *Node, call func(context.Context, Request) Result) messages.Call[Request, Result] {
	return func(request Request, done func(Result)) messages.Cancel {
		ctx, cancel := context.WithCancel(n.life)
		n.tasks.Add(1)
		n.workers.Schedule(func() {
			defer n.tasks.Done()
			defer cancel()
			done(call(ctx, request))
		})
		return messages.Cancel(cancel)
	}
}

// guardedCall is [inGoroutine] for an edge. If it panics, the call's result is what failed makes of the reason.
func guardedCall[Request, Result any](
	n *Node, name string, call func(context.Context, Request) Result, failed func(reason string) Result,
) messages.Call[Request, Result] {
	return inGoroutine(n, func(ctx context.Context, request Request) (result Result) {
		err := guard.Call(n.log, name, func() { result = call(ctx, request) })
		if err != nil {
			return failed(err.Error())
		}
		return result
	})
}

// Part of the answer may have been streamed, so the turn must not try again.
func failedModelCall(reason string) messages.ModelReply {
	return messages.ModelReply{Err: &messages.ModelError{Kind: messages.ModelIncomplete, Message: reason}}
}

func failedToolCall(reason string) messages.ToolResult {
	return messages.ToolResult{Text: reason, Failed: true}
}

func failedQueueRead(reason string) messages.Snapshot { return messages.Snapshot{Error: reason} }

func failedCommand(reason string) messages.CommandResult {
	return messages.CommandResult{Failure: reason}
}

// The message may have left before the panic.
func failedSend(reason string) messages.SendResult {
	return messages.SendResult{Outcome: messages.SendUncertain, Error: reason}
}

func failedWake(reason string) messages.WakeAnswer {
	return messages.WakeAnswer{Err: errors.New(reason)}
}
