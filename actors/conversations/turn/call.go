package turn

import (
	"strings"
	"sync"
	"time"

	"github.com/pippa-runtime/pippa/actors/kit"
	"github.com/pippa-runtime/pippa/internal/rules/replay"
	"github.com/pippa-runtime/pippa/messages"
)

// modelCall is a call that is under way, or that waits for the budget.
type modelCall struct {
	request messages.ModelRequest
	done    func(messages.ModelReply)
	// began is zero until the call is sent.
	began time.Time
	budgetShare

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

// callModel makes one call to a model. If the budget cannot cover it, it ends the turn instead.
func (t *turn) callModel(request messages.ModelRequest, done func(messages.ModelReply)) {
	t.inFlight = &modelCall{request: request, done: done}
	if t.background() {
		t.reserve(t.inFlight)
		return
	}
	t.send(t.inFlight)
}

func (t *turn) send(call *modelCall) {
	request := call.request
	call.began = t.Now()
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
	t.cancelWait = kit.Call(t.Self, t.World.Model, request, func(reply messages.ModelReply) {
		call.close()
		t.inFlight = nil
		result := "ok"
		if reply.Err != nil {
			result = string(reply.Err.Kind)
		}
		t.countUsage(call, reply, result)
		if call.wasCutByBudget(reply) {
			t.endOverBudget(call.reservation.Day, "ran out in the middle of the reply", strings.TrimSpace(reply.Text))
			return
		}
		call.done(reply)
	})
}

// abandonCall counts the usage of the call under way, if any, and returns the text that it had streamed.
func (t *turn) abandonCall() string {
	call := t.inFlight
	if call == nil {
		return ""
	}
	t.inFlight = nil
	if call.began.IsZero() {
		return ""
	}
	partial := call.close()
	t.countUsage(call, messages.ModelReply{Text: partial}, "abandoned")
	return strings.TrimSpace(partial)
}

// countUsage notes a call's tokens for the next commit, and ends its reservation.
func (t *turn) countUsage(call *modelCall, reply messages.ModelReply, result string) {
	model, now := call.request.Model, t.Now()
	t.Metrics.ModelCalls.WithLabelValues(model.Entry, result).Inc()
	t.Metrics.ModelLatency.Observe(max(now.Sub(call.began), 0).Seconds())
	usage := messages.Usage{
		Day: t.input.Settings.DayOf(now), Conversation: call.request.Conversation, Model: model.Entry, Name: model.Name, Price: model.Price,
		Background: t.background(), Calls: 1, Tokens: replay.Used(call.request, reply),
	}
	if usage.Background {
		usage.Day = call.reservation.Day
		t.Budget.Spend(usage.Day, usage.Total())
		t.Budget.Release(call.reservation)
	}
	if usage.Total() == 0 {
		return
	}
	t.Metrics.ModelTokens.WithLabelValues(model.Entry, "input").Add(float64(usage.Input))
	t.Metrics.ModelTokens.WithLabelValues(model.Entry, "output").Add(float64(usage.Output))
	t.unrecorded = append(t.unrecorded, usage)
}
