package node

import (
	"context"
	"log/slog"
	"strings"
	"testing"

	"github.com/pippa-runtime/pippa/messages"
)

// afterPanic makes a call whose edge panics, and returns its result.
func afterPanic[Result any](t *testing.T, failed func(string) Result) (result Result) {
	n := &Node{life: t.Context(), workers: newWorkers(t.Context()), log: slog.New(slog.DiscardHandler)}
	call := guardedCall(n, "the edge", func(context.Context, struct{}) Result { panic("oops") }, failed)
	call(struct{}{}, func(got Result) { result = got })
	n.tasks.Wait()
	return result
}

func TestAPanicFailsItsCallAndNotTheProcess(t *testing.T) {
	model, tool := afterPanic(t, failedModelCall), afterPanic(t, failedToolCall)
	send, wake := afterPanic(t, failedSend), afterPanic(t, failedWake)
	for _, reason := range []string{
		model.Err.Message, tool.Text, send.Error, wake.Err.Error(),
		afterPanic(t, failedQueueRead).Error, afterPanic(t, failedCommand).Failure,
	} {
		if !strings.HasPrefix(reason, "the edge panicked") {
			t.Errorf("the reason is %q", reason)
		}
	}
	// Any of these calls may have had its effect before the panic.
	if model.Err.Kind != messages.ModelIncomplete || !tool.Failed || send.Outcome != messages.SendUncertain || messages.RefusalOf(wake.Err) != "" {
		t.Errorf("the results are %+v, %+v, %+v and %+v", model.Err, tool, send, wake)
	}
}
