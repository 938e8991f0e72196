package talk

import (
	"cmp"

	"github.com/pippa-runtime/pippa/messages"
)

// leastOutput is the lowest limit that the budget gives a call.
const leastOutput = 256

type usageKey struct {
	day          messages.Day
	conversation messages.ConversationID
	entry, name  string
	background   bool
}

// owe adds to what the usage records must gain. The day matters only where the budget counts it.
func (t *turn) owe(key usageKey, calls int, used messages.Tokens) {
	if !key.background {
		key.day = ""
	}
	owed := t.unrecorded[key]
	owed.Calls, owed.Tokens = owed.Calls+calls, owed.Plus(used)
	t.unrecorded[key] = owed
	if owed == (messages.Usage{}) {
		delete(t.unrecorded, key)
	}
}

func (j *Judge) noteUsage(total messages.Usage) {
	key := usageKey{total.Day, total.Conversation, total.Model, total.Name, total.Background}
	was := j.usage[key]
	j.usage[key] = total
	if t := j.bookOf(total.Conversation).running; t != nil {
		t.owe(key, was.Calls-total.Calls, messages.Tokens{Input: was.Input - total.Input, Output: was.Output - total.Output, Cached: was.Cached - total.Cached})
	}
}

// count takes a call's tokens from its server or, failing that, at a token for every three bytes. A call that was rejected used none.
func (t *turn) count(call *Call, reply messages.ModelReply) {
	used := reply.Tokens
	if reply.Err == nil || reply.Err.Kind == messages.ModelIncomplete || used.Total() > 0 {
		tokens := func(text string) int { return (len(text) + bytesPerToken - 1) / bytesPerToken }
		written := tokens(reply.Text)
		for _, made := range reply.Calls {
			written += tokens(made.Name + made.Arguments)
		}
		used.Input, used.Output = cmp.Or(used.Input, call.request.Estimate), cmp.Or(used.Output, min(written, call.request.MaxTokens))
		t.owe(usageKey{call.day, t.Conversation, call.request.Model.Entry, call.request.Model.Name, t.background()}, 1, used)
	}
	t.tokens = t.tokens.Plus(used)
	call.hold(used.Total())
}

func (c *Call) hold(tokens int) {
	if c.turn.background() {
		c.judge.held[c.day] += tokens - c.held
		c.held = tokens
	}
}

// hasBudgetFor reports whether the day's budget surely has so many tokens free. After a panic, the node may count a call that it never made.
func (t *turn) hasBudgetFor(tokens int) bool {
	settings := t.judge.Settings()
	limit, today := settings.BackgroundTokensPerDay, settings.DayOf(t.judge.Kernel.Now())
	return !t.background() || limit == nil || !t.judge.Panicked() && t.judge.held[today]+tokens <= *limit
}

// judgeOutputLimit lets only the budget lower a call's output limit, and only as far as it must.
func (t *turn) judgeOutputLimit(call *Call) {
	request, limit := call.request, t.outputLimit()
	if request.MaxTokens > limit || request.MaxTokens < min(limit, leastOutput) || request.MaxTokens < limit && t.hasBudgetFor(request.Estimate+request.MaxTokens+1) {
		t.fail(FitsWindow, "limited its model's output to %d tokens, of %d", request.MaxTokens, limit)
	}
	call.day = t.judge.Settings().DayOf(t.judge.Kernel.Now())
	call.hold(request.Estimate + request.MaxTokens)
}

func (t *turn) judgeUsage(ended messages.Turn) {
	if len(t.unrecorded) > 0 || ended.Tokens != t.tokens {
		t.fail(UsageIsTrue, "used %+v; its record says %+v, and %d usage records are wrong", t.tokens, ended.Tokens, len(t.unrecorded))
	}
}
