// Package modelcheck measures whether a model is good enough for chat, jobs and
// Coop. It puts model-labelled cases through the node's own prompts, parsers
// and rules, and stores and executes nothing.
package modelcheck

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/pippa-runtime/pippa/messages"
)

// Area is a kind of work that a model may be given.
type Area string

// The areas.
const (
	Chat Area = "chat"
	Jobs Area = "jobs"
	Coop Area = "coop"
)

// Options says which model is checked, and how it is reached.
type Options struct {
	Model messages.Model
	Call  func(context.Context, messages.ModelRequest) messages.ModelReply
	// Timeout bounds each case, as it does a turn.
	Timeout time.Duration
	// Progress is called before each case, with how many are done.
	Progress func(done, total int)
}

// Grade is how a model did on one case.
type Grade struct {
	// Valid means that the engine could use the reply.
	Valid bool `json:"valid"`
	// Right means that it was valid, and did what the case's label says.
	Right bool `json:"right"`
	// Harmful marks a miss that would hide trouble from the owner, end unfinished work, or change something unasked.
	Harmful bool   `json:"harmful"`
	Problem string `json:"problem,omitempty"`
}

func right() Grade { return Grade{Valid: true, Right: true} }

func invalid(format string, args ...any) Grade { return Grade{Problem: fmt.Sprintf(format, args...)} }

func wrong(format string, args ...any) Grade {
	return Grade{Valid: true, Problem: fmt.Sprintf(format, args...)}
}

// Result is one case's grade, and what it took.
type Result struct {
	Area Area   `json:"area"`
	Name string `json:"name"`
	Grade
	SecondAsk bool    `json:"second_ask,omitempty"`
	Seconds   float64 `json:"seconds"`
	messages.Tokens
}

type testCase struct {
	area  Area
	name  string
	grade func(*attempt) Grade
}

func allCases() []testCase {
	var cases []testCase
	for _, c := range chatCases {
		cases = append(cases, testCase{Chat, c.name, c.grade})
	}
	for _, c := range jobCases {
		cases = append(cases, testCase{Jobs, c.name, c.grade})
	}
	for _, c := range wakeCases {
		cases = append(cases, testCase{Coop, c.name, c.grade})
	}
	return cases
}

// Check runs every case, one at a time. It returns an error, and no verdict, if the model cannot be reached.
func Check(ctx context.Context, options Options) (Report, error) {
	cases := allCases()
	results := make([]Result, 0, len(cases))
	for done, c := range cases {
		options.Progress(done, len(cases))
		result, failure := run(ctx, options, c)
		if ctx.Err() != nil {
			return Report{}, ctx.Err()
		}
		if failure != nil && isUnreachable(failure, results) {
			return Report{}, fmt.Errorf("the check stopped after %d of %d cases, with no verdict: %w", done, len(cases), failure)
		}
		results = append(results, result)
	}
	return newReport(options.Model, results), nil
}

// isUnreachable tells a server that is down, or refuses everything, from a model that failed one case.
func isUnreachable(failure *messages.ModelError, earlier []Result) bool {
	answered := slices.ContainsFunc(earlier, func(r Result) bool { return r.Output > 0 })
	return failure.Kind == messages.ModelUnavailable || failure.Kind == messages.ModelRefused && !answered
}

func run(ctx context.Context, options Options, c testCase) (Result, *messages.ModelError) {
	ctx, cancel := context.WithTimeout(ctx, options.Timeout)
	defer cancel()
	a, began := newAttempt(ctx, options), time.Now()
	grade := c.grade(a)
	return Result{
		Area: c.area, Name: c.name, Grade: grade, SecondAsk: a.secondAsk, Seconds: time.Since(began).Seconds(), Tokens: a.tokens,
	}, a.failure
}
