package modelcheck

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/pippa-runtime/pippa/internal/outbound/guard"
	"github.com/pippa-runtime/pippa/internal/rules/fence"
	"github.com/pippa-runtime/pippa/internal/rules/replay"
	"github.com/pippa-runtime/pippa/messages"
)

const (
	// maxSteps is far more than any case needs.
	maxSteps = 6

	maxRetries      = 3
	firstRetryDelay = 500 * time.Millisecond
)

// now is when every case takes place, so that two checks can be compared. It is a Monday.
var now = time.Date(2027, time.March, 1, 10, 0, 0, 0, time.UTC)

// attempt is a model's try at one case.
type attempt struct {
	Options
	ctx context.Context
	// settings hold nothing of the owner's but the model.
	settings *messages.Settings
	input    replay.Input

	tokens    messages.Tokens
	secondAsk bool
	// failure is the error of the last call, if the server gave one.
	failure *messages.ModelError
}

func newAttempt(ctx context.Context, options Options) *attempt {
	settings := &messages.Settings{
		Owner: "the owner", Zone: time.UTC, Models: map[string]messages.Model{messages.DefaultModel: options.Model},
		Coop: messages.CoopSettings{
			Silence: messages.Duration(30 * time.Minute), EnvelopeTTL: messages.Duration(10 * time.Minute), WakesPerDay: 1,
		},
	}
	return &attempt{Options: options, ctx: ctx, settings: settings, input: replay.Input{Settings: settings, Model: options.Model}}
}

// lookup is what a tool that only reads returns, when its arguments mention the text.
type lookup struct{ tool, mention, result string }

// ending is how a turn ended: with an answer, or with calls that would have changed something.
type ending struct {
	answer string
	calls  []messages.ToolCall
}

// takeTurn plays a turn. A call that only reads is answered from the lookups, and any other ends the turn unexecuted.
func (a *attempt) takeTurn(turn messages.TurnSpec, lookups []lookup) (ending, error) {
	a.input.Turn, a.input.Rows = turn, []messages.Row{turn.UserRow(now)}
	for range maxSteps {
		reply, err := a.ask()
		if err != nil {
			return ending{}, err
		}
		text := strings.TrimSpace(reply.Text)
		if len(reply.Calls) == 0 && text == "" {
			return ending{}, errors.New("the reply was empty")
		}
		for _, call := range reply.Calls {
			if _, err := fence.Check(turn, a.settings, nil, fence.Known{}, call); err != nil {
				return ending{}, fmt.Errorf("its call of %.40s: %w", call.Name, err)
			}
		}
		changes := slices.DeleteFunc(slices.Clone(reply.Calls), onlyReads)
		if len(reply.Calls) == 0 || len(changes) > 0 {
			return ending{text, changes}, nil
		}
		a.addStep(reply, lookups)
	}
	return ending{}, fmt.Errorf("it was still calling tools after %d steps", maxSteps)
}

func onlyReads(call messages.ToolCall) bool {
	return call.Name == messages.ToolRead || call.Name == messages.ToolSearch || call.Name == messages.ToolStatus
}

func (a *attempt) addStep(reply messages.ModelReply, lookups []lookup) {
	rows := replay.StepRows(reply)
	for _, call := range reply.Calls {
		result := "Nothing was found."
		at := slices.IndexFunc(lookups, func(l lookup) bool { return l.tool == call.Name && mentions(call.Arguments, l.mention) })
		if at >= 0 {
			result = lookups[at].result
		}
		rows = append(rows, messages.Row{Kind: messages.RowToolResult, Tool: call.Name, CallID: call.ID, Text: result})
	}
	a.input.Rows = append(a.input.Rows, rows...)
}

func mentions(text, part string) bool {
	return strings.Contains(strings.ToLower(text), strings.ToLower(part))
}

// ask makes the turn's next request, and repeats it while the server is only busy.
func (a *attempt) ask() (messages.ModelReply, error) {
	request := replay.Request(a.input)
	for retries := 0; a.ctx.Err() == nil; retries++ {
		reply := a.Call(a.ctx, request)
		a.tokens = a.tokens.Plus(replay.Used(request, reply))
		switch {
		case reply.Err == nil:
			return reply, nil
		case a.ctx.Err() != nil:
		case reply.Err.Kind != messages.ModelUnavailable || retries == maxRetries:
			a.failure = reply.Err
			return reply, reply.Err
		default:
			guard.Sleep(a.ctx, cmp.Or(reply.Err.RetryAfter, firstRetryDelay<<retries))
		}
	}
	return messages.ModelReply{}, fmt.Errorf("it did not finish within turn_timeout, which is %s", messages.Duration(a.Timeout))
}
