package turn

import (
	"cmp"
	"strings"
	"sync"
	"time"

	"github.com/pippa-runtime/pippa/actors/kit"
	"github.com/pippa-runtime/pippa/internal/rules/replay"
	"github.com/pippa-runtime/pippa/messages"
)

// modelCall is a call that is under way.
type modelCall struct {
	request messages.ModelRequest
	began   time.Time

	// The text arrives on the caller's goroutine.
	mu     sync.Mutex
	text   strings.Builder
	closed bool
}

func (c *modelCall) close() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.closed = true
	return c.text.String()
}

// callModel makes one call to a model. If the budget is spent, it ends the turn instead.
func (t *turn) callModel(request messages.ModelRequest, done func(messages.ModelReply)) {
	if t.refusedByBudget() {
		return
	}
	call := &modelCall{request: request, began: t.Now()}
	if request.Purpose == messages.ForAnswer {
		request.OnText = func(text string) {
			call.mu.Lock()
			defer call.mu.Unlock()
			if !call.closed && call.text.Len()+len(text) <= messages.MaxReplyBytes {
				call.text.WriteString(text)
				t.Stream(messages.Text{Conversation: request.Conversation, Turn: request.Turn, Text: text})
			}
		}
	}
	if t.secondAsk != nil {
		t.secondAsk.Unsent = false
	}
	t.inFlight = call
	t.cancelWait = kit.Call(t.Self, t.World.Model, request, func(reply messages.ModelReply) {
		call.close()
		t.inFlight = nil
		result := "ok"
		if reply.Err != nil {
			result = string(reply.Err.Kind)
		}
		t.countUsage(call, reply, result)
		done(reply)
	})
}

func (t *turn) background() bool { return t.task.Spec.Origin != messages.FromOwner }

func (t *turn) refusedByBudget() bool {
	if !t.background() {
		return false
	}
	today, spent := t.Budget.Spent()
	if spent {
		t.end(Ending{
			State: messages.TurnFailed, Failure: messages.FailBudget, Report: new(messages.BudgetReport(today)),
			Error: "the daily background token budget is spent; raise budget.background_tokens_per_day, or wait for tomorrow",
		})
	}
	return spent
}

// abandonCall counts the usage of the call under way, if any, and returns the text that it had streamed.
func (t *turn) abandonCall() string {
	call := t.inFlight
	if call == nil {
		return ""
	}
	t.inFlight = nil
	partial := call.close()
	t.countUsage(call, messages.ModelReply{Text: partial}, "abandoned")
	return strings.TrimSpace(partial)
}

// countUsage notes a call's tokens, and estimates those that the server did not report.
// A call that the server rejected counts as none.
func (t *turn) countUsage(call *modelCall, reply messages.ModelReply, result string) {
	model, now := call.request.Model.Entry, t.Now()
	t.Metrics.ModelCalls.WithLabelValues(model, result).Inc()
	t.Metrics.ModelLatency.Observe(max(now.Sub(call.began), 0).Seconds())
	if reply.Err != nil && reply.Err.Kind != messages.ModelIncomplete && reply.Tokens.Total() == 0 {
		return
	}
	written := replay.Estimate(reply.Text)
	for _, made := range reply.Calls {
		written += replay.Estimate(made.Name + made.Arguments)
	}
	used := reply.Tokens
	used.Input, used.Output = cmp.Or(max(used.Input, 0), call.request.Estimate), cmp.Or(max(used.Output, 0), written)
	t.Metrics.ModelTokens.WithLabelValues(model, "input").Add(float64(used.Input))
	t.Metrics.ModelTokens.WithLabelValues(model, "output").Add(float64(used.Output))
	usage := messages.Usage{
		Day: t.input.Settings.DayOf(now), Conversation: call.request.Conversation, Model: model,
		Background: t.background(), Calls: 1, Tokens: used,
	}
	if usage.Background {
		t.Budget.Spend(usage.Day, used.Total())
	}
	t.unrecorded = append(t.unrecorded, usage)
}
