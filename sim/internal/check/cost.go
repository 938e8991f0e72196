package check

import (
	"math"

	"github.com/pippa-runtime/pippa/messages"
)

// AsksBounded is the invariant that no more automated asks run at once than the config allows.
const AsksBounded Invariant = "asks-bounded"

// openCall is a background call to a model that has not ended.
type openCall struct {
	day messages.Day
	// most is all that it can use.
	most int
	// upsets is the checker's count when it began. A call from before a death or a panic is as good as over.
	upsets int
}

// checkCost holds a background call to the budget, as if it and every call under way used all that they can.
func (c *Checker) checkCost(caller *turn, request messages.ModelRequest, promptTokens int) {
	if caller.Origin == messages.FromOwner {
		return
	}
	settings, budget := c.settings(), math.MaxInt
	if settings.BackgroundTokensPerDay != nil {
		budget = *settings.BackgroundTokensPerDay
	}
	today := settings.DayOf(c.kernel.Now())
	c.ceilings[today] = max(c.ceilings[today], budget)
	caller.call = &openCall{day: today, most: promptTokens + request.MaxTokens, upsets: c.upsets}
	most, asks := c.spent(today), 0
	for _, live := range c.liveTurns {
		if live.call == nil || live.call.upsets != c.upsets {
			continue
		}
		if live.call.day == today {
			most += live.call.most
		}
		if live.Origin == messages.FromAsk {
			asks++
		}
	}
	if most > budget {
		c.Fail(BudgetHolds, "with the call of turn %s, the day may use %d of its %d tokens", caller.ID, most, budget)
	}
	if caller.Origin == messages.FromAsk && asks > settings.MaxConcurrentAsks {
		c.Fail(AsksBounded, "%d automated asks are calling the model, and the limit is %d", asks, settings.MaxConcurrentAsks)
	}
}

// ModelCallEnded notes that a call was answered or given up.
func (c *Checker) ModelCallEnded(request messages.ModelRequest) {
	if caller := c.turns[request.Turn]; caller != nil {
		caller.call = nil
	}
}

func (c *Checker) noteUsage(usage messages.Usage) {
	if !usage.Background {
		return
	}
	if c.usage[usage.Day] == nil {
		c.usage[usage.Day] = map[string]int{}
	}
	c.usage[usage.Day][string(usage.Conversation)+" "+usage.Model+" "+usage.Name] = usage.Input + usage.Output
	if spent := c.spent(usage.Day); spent > c.ceilings[usage.Day] {
		c.Fail(BudgetHolds, "%s spent %d of its %d tokens", usage.Day, spent, c.ceilings[usage.Day])
	}
}

func (c *Checker) spent(day messages.Day) int {
	spent := 0
	for _, tokens := range c.usage[day] {
		spent += tokens
	}
	return spent
}
