package turn

import (
	"slices"
	"strings"
	"time"

	"github.com/pippa-runtime/pippa/internal/rules/replay"
	"github.com/pippa-runtime/pippa/messages"
)

const (
	maxRetries      = 3
	firstRetryDelay = 500 * time.Millisecond
	// longestWaitWithFallback is the most that a server may ask the turn to wait while another model could answer.
	longestWaitWithFallback = 20 * time.Second
)

// modelAttempts is the model call under way, and what the turn has tried after errors.
type modelAttempts struct {
	inFlight *modelCall
	retries  int
	// shrunk lists the kinds of request that have been halved for this model.
	shrunk []messages.Purpose
	// tried lists the models that the turn has fallen back from.
	tried []string
	// answerThinking came with the final answer, and goes on its row.
	answerThinking string
	// notice is for Master Chief, when the turn ends.
	notice *messages.Report
}

// askModel asks for the next reply, given the rows stored so far.
func (t *turn) askModel() {
	request := replay.Request(t.input)
	t.callModel(request, func(reply messages.ModelReply) {
		if reply.Err != nil {
			t.handleModelError(request, reply)
			return
		}
		t.retries = 0
		t.noteLimits(request, reply.Limits)
		t.handleReply(request, reply)
	})
}

func (t *turn) handleReply(request messages.ModelRequest, reply messages.ModelReply) {
	text := strings.TrimSpace(reply.Text)
	switch {
	case t.secondAsk != nil:
		t.takeReceipt(text)
	case len(text) > messages.MaxReplyBytes:
		t.end(Ending{
			State: messages.TurnFailed, Failure: messages.FailLimit, Error: "the model's reply is over the limit of 4 MiB",
			Reply: strings.ToValidUTF8(text[:messages.MaxReplyBytes], ""),
		})
	case len(reply.Calls) > 0:
		t.beginStep(text, reply)
	case text == "":
		t.fail(messages.FailModel, "the model's reply was empty")
	default:
		t.answerThinking = string(reply.Thinking)
		t.finishAnswer(text + replay.AttachmentNotes(t.task.Spec.Attachments.List(), request, reply))
	}
}

func (t *turn) handleModelError(request messages.ModelRequest, reply messages.ModelReply) {
	var continues bool
	switch reply.Err.Kind {
	case messages.ModelUnavailable:
		continues = t.retry(reply.Err.RetryAfter) || t.fallBack(reply.Err)
	case messages.ModelRefused:
		continues = t.fallBack(reply.Err)
	case messages.ModelOverflow:
		continues = t.shrink(request, reply.Limits, t.askModel) || t.fallBack(reply.Err)
	case messages.ModelIncomplete:
	}
	if continues {
		return
	}
	ending := Ending{State: messages.TurnFailed, Failure: messages.FailModel, Error: reply.Err.Message, Reply: strings.TrimSpace(reply.Text)}
	if reply.Err.Kind == messages.ModelUnavailable || reply.Err.Kind == messages.ModelRefused && !reply.Err.OfRequest {
		ending.ModelDown = t.input.Settings.RouteOf(t.task.Spec)
	}
	t.end(ending)
}

// retry asks again after a delay, unless that would take over half of the turn's remaining time.
func (t *turn) retry(asked time.Duration) bool {
	delay, longest := max(firstRetryDelay<<t.retries, asked), t.deadline.Sub(t.Now())/2
	if _, found := t.nextModel(); found {
		longest = min(longest, longestWaitWithFallback)
	}
	if t.retries == maxRetries || delay > longest {
		return false
	}
	t.retries++
	t.cancelWait = t.After(delay, t.askModel)
	return true
}

func (t *turn) nextModel() (messages.Model, bool) {
	current := t.input.Model
	fallback, found := t.input.Settings.Models[current.Fallback]
	if t.secondAsk != nil && fallback.NoSecondAsk {
		return fallback, false
	}
	return fallback, found && fallback.Entry != current.Entry && !slices.Contains(t.tried, fallback.Entry)
}

func (t *turn) fallBack(cause *messages.ModelError) bool {
	fallback, found := t.nextModel()
	if !found {
		return false
	}
	t.Log.Warn("a model failed, and its fallback takes over the turn", "model", t.input.Model.Entry, "fallback", fallback.Entry, "cause", cause.Message)
	t.tried = append(t.tried, t.input.Model.Entry)
	t.input.Model, t.input.Budget, t.retries, t.shrunk = fallback, 0, 0, nil
	t.askModel()
	return true
}
