package talk

import (
	"cmp"
	"slices"
	"time"

	"github.com/pippa-runtime/pippa/messages"
)

const (
	mostRetries = 3
	firstDelay  = 500 * time.Millisecond
	// longestDelay is the most that a turn waits for a model while another could answer.
	longestDelay = 20 * time.Second
)

// attempts is the model that a turn is on, and what it has tried.
type attempts struct {
	call  *Call
	calls int
	// model has the limits that its server has told of. firstWindow is that of the model which the turn started on.
	model       messages.Model
	firstWindow int
	// halved lists the kinds of request that were too long for this model, and halvedPrompt is the limit since.
	halved       []messages.Purpose
	halvedPrompt int
	toolsLeftOut bool

	tried   []string
	retries int
	failure *failure
}

// failure is a failed call that the turn may try again, or take to its fallback.
type failure struct {
	at, delay time.Duration
	// Where a fault has upset the node's timing, it may retry and need not.
	mayRetry, mustRetry bool
	// otherwise is how the turn ends if it does neither.
	otherwise ending
}

func (t *turn) outputLimit() int {
	const mostByDefault = 8192
	return cmp.Or(t.model.MaxOutputTokens, min(t.model.ContextTokens/4, mostByDefault))
}

// windowLimit is what the window leaves for a prompt, and promptLimit what the turn may send now.
func (t *turn) windowLimit() int { return t.model.ContextTokens - t.outputLimit() }
func (t *turn) promptLimit() int { return cmp.Or(t.halvedPrompt, t.windowLimit()) }

func (t *turn) fallback() (messages.Model, bool) {
	next, named := t.settings.Models[t.model.Fallback]
	return next, named && next.Entry != t.model.Entry && !slices.Contains(t.tried, next.Entry) && (t.answer == "" || !next.NoSecondAsk)
}

// shrink reports whether an overflow leaves a smaller request to try.
func (t *turn) shrink(call *Call) bool {
	refused := call.request
	switch fitted := t.model.Within(call.reply.Limits); {
	case fitted.ContextTokens < t.model.ContextTokens:
		t.model, t.halvedPrompt = fitted, 0
	case slices.Contains(t.halved, refused.Purpose):
		return false
	default:
		t.halved = append(t.halved, refused.Purpose)
		t.halvedPrompt, t.model.MaxOutputTokens = max(refused.Estimate/2, 1), max(t.outputLimit()/2, 1)
	}
	t.condensing = condensing{due: true, since: call.endedAt}
	return true
}

func (t *turn) readError(call *Call, cause *messages.ModelError, partial string) {
	failed := &failure{at: call.endedAt, otherwise: ending{failure: messages.FailModel, reply: partial, cause: cause.Message}}
	if cause.Kind == messages.ModelUnavailable || cause.Kind == messages.ModelRefused && !cause.OfRequest {
		failed.otherwise.down = t.settings.RouteOf(t.TurnSpec)
	}
	_, hasFallback := t.fallback()
	if cause.Kind == messages.ModelUnavailable {
		failed.delay = max(firstDelay<<t.retries, cause.RetryAfter)
		allowed := t.retries < mostRetries && (!hasFallback || failed.delay <= longestDelay)
		inTime := failed.delay <= (t.began+t.timeout-call.endedAt)/2
		failed.mayRetry, failed.mustRetry = allowed && (inTime || !t.steady()), allowed && inTime && t.steady()
	}
	if cause.Kind == messages.ModelIncomplete || !failed.mayRetry && !hasFallback {
		t.must = &failed.otherwise
		return
	}
	t.failure = failed
}

// judgeAttempt wants a call to go to the right model, with the right window, at the right time.
func (t *turn) judgeAttempt(request messages.ModelRequest) {
	failed := t.failure
	t.failure = nil
	switch next, hasFallback := t.fallback(); {
	case failed == nil:
	case request.Model.Entry == t.model.Entry:
		t.retries++
		waited, punctual := t.now()-failed.at, t.steady() && (!t.background() || t.settings.BackgroundTokensPerDay == nil)
		if !failed.mayRetry || waited < failed.delay || punctual && waited > failed.delay {
			t.fail(Attempts, "made retry %d after %s; it may make it: %t, after %s", t.retries, waited, failed.mayRetry, failed.delay)
		}
	case failed.mustRetry || !hasFallback:
		t.fail(Attempts, "went to %s after %d retries of %s", request.Model.Entry, t.retries, t.model.Entry)
	default:
		t.tried = append(t.tried, t.model.Entry)
		t.model, t.retries, t.halved, t.halvedPrompt = next, 0, nil, 0
	}
	if request.Model != t.model {
		t.fail(Attempts, "called %s with a window of %d, and should call %s with one of %d",
			request.Model.Entry, request.Model.ContextTokens, t.model.Entry, t.model.ContextTokens)
	}
}
