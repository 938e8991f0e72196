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

// calling is where the turn stands with its models.
type calling struct {
	inFlight *modelCall
	retries  int
	shrunk   bool
	// tried lists the models that the turn has fallen back from.
	tried []string
}

// ask has the model carry on from the stored rows.
func (t *turn) ask() {
	request := replay.Request(t.input)
	t.call(request, func(reply messages.ModelReply) {
		if reply.Err != nil {
			t.recoverFrom(request, reply)
			return
		}
		t.retries = 0
		t.take(reply)
	})
}

func (t *turn) take(reply messages.ModelReply) {
	text := strings.TrimSpace(reply.Text)
	switch {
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
		t.end(Ending{State: messages.TurnDone, Reply: text})
	}
}

func (t *turn) recoverFrom(request messages.ModelRequest, reply messages.ModelReply) {
	var carriesOn bool
	switch reply.Err.Kind {
	case messages.ModelUnavailable:
		carriesOn = t.retry(reply.Err.RetryAfter) || t.fallBack()
	case messages.ModelRefused:
		carriesOn = t.fallBack()
	case messages.ModelOverflow:
		carriesOn = t.shrink(request)
	case messages.ModelIncomplete:
	}
	if !carriesOn {
		t.end(Ending{State: messages.TurnFailed, Failure: messages.FailModel, Error: reply.Err.Message, Reply: strings.TrimSpace(reply.Text)})
	}
}

// retry leaves half of the time that remains for the answer itself.
func (t *turn) retry(asked time.Duration) bool {
	delay, longest := max(firstRetryDelay<<t.retries, asked), t.deadline.Sub(t.Now())/2
	if _, spare := t.fallback(); spare {
		longest = min(longest, longestWaitWithFallback)
	}
	if t.retries == maxRetries || delay > longest {
		return false
	}
	t.retries++
	t.abandon = t.After(delay, t.ask)
	return true
}

func (t *turn) fallback() (messages.Model, bool) {
	current := t.input.Model
	spare, found := t.input.Settings.Models[current.Fallback]
	return spare, found && spare.Entry != current.Entry && !slices.Contains(t.tried, spare.Entry)
}

func (t *turn) fallBack() bool {
	spare, found := t.fallback()
	if !found {
		return false
	}
	t.Log.Warn("a model failed, and its fallback takes over the turn", "model", t.input.Model.Entry, "fallback", spare.Entry)
	t.tried = append(t.tried, t.input.Model.Entry)
	t.input.Model, t.input.Budget, t.retries = spare, 0, 0
	t.ask()
	return true
}

// shrink answers a server's overflow error with a request of half the size, once.
func (t *turn) shrink(refused messages.ModelRequest) bool {
	t.input.Budget = max(refused.Estimate/2, 1)
	if t.shrunk || replay.Request(t.input).Estimate >= refused.Estimate {
		return false
	}
	t.shrunk = true
	t.Log.Warn("a model's server found a request too long; set context_tokens to its real window",
		"model", t.input.Model.Entry, "estimated_tokens", refused.Estimate)
	t.ask()
	return true
}
