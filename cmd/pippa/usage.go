package main

import (
	"fmt"
	"net/http"

	"github.com/pippa-runtime/pippa/internal/client"
	"github.com/pippa-runtime/pippa/messages"
)

type usageCmd struct {
	Days int `default:"7" help:"How many days, ending today."`
}

func (c *usageCmd) Run(a *app) error {
	usage, err := call[client.List[messages.Usage]](a, http.MethodGet, fmt.Sprint("/v1/usage?days=", c.Days), nil)
	if err != nil {
		return err
	}
	return a.show(usage, func() {
		if len(usage.Items) == 0 {
			a.printf("No model calls in that time.\n")
			return
		}
		rows := [][]any{{"DAY", "FOR", "MODEL", "CALLS", "INPUT", "CACHED", "OUTPUT", "BUDGET"}}
		var calls, background int
		var tokens messages.Tokens
		for _, entry := range usage.Items {
			counted := 0
			if entry.Background {
				counted = entry.Total()
			}
			rows = append(rows, []any{entry.Day, user(entry), entry.Model, entry.Calls, entry.Input, entry.Cached, entry.Output, counted})
			calls, background, tokens = calls+entry.Calls, background+counted, tokens.Plus(entry.Tokens)
		}
		a.table(append(rows, []any{"total", "", "", calls, tokens.Input, tokens.Cached, tokens.Output, background})...)
	})
}

func user(entry messages.Usage) string {
	if job, ok := entry.Conversation.Job(); ok {
		return "job " + string(job)
	}
	return string(entry.Conversation)
}
