package main

import (
	"fmt"
	"net/http"

	"github.com/pippa-runtime/pippa/internal/client"
	"github.com/pippa-runtime/pippa/internal/view"
	"github.com/pippa-runtime/pippa/messages"
)

type usageCmd struct {
	Days int `default:"7" help:"How many days, ending today."`
}

func (c *usageCmd) Run(a *app) error {
	usage, err := call[client.List[view.PricedUsage]](a, http.MethodGet, fmt.Sprint("/v1/usage?days=", c.Days), nil)
	if err != nil {
		return err
	}
	return a.show(usage, func() {
		if len(usage.Items) == 0 {
			a.printf("No model calls in that time.\n")
			return
		}
		a.printUsage(usage.Items)
	})
}

func (a *app) printUsage(totals []view.PricedUsage) {
	rows := [][]any{{"DAY", "FOR", "MODEL", "CALLS", "INPUT", "CACHED", "OUTPUT", "BUDGET", "COST"}}
	var calls, background, priced int
	var tokens messages.Tokens
	var cost float64
	for _, entry := range totals {
		counted, shownCost := 0, "-"
		if entry.Background {
			counted = entry.Total()
		}
		if entry.Cost != nil {
			priced, cost, shownCost = priced+1, cost+*entry.Cost, money(*entry.Cost)
		}
		rows = append(rows, []any{
			entry.Day, user(entry.Usage), modelName(entry.Model, entry.Name), entry.Calls, entry.Input, entry.Cached, entry.Output, counted, shownCost,
		})
		calls, background, tokens = calls+entry.Calls, background+counted, tokens.Plus(entry.Tokens)
	}
	totalCost := "-"
	if priced > 0 {
		totalCost = money(cost)
	}
	a.table(append(rows, []any{"total", "", "", calls, tokens.Input, tokens.Cached, tokens.Output, background, totalCost})...)
	if priced < len(totals) {
		a.printf("\nCOST leaves out models with no price. In pippa.yaml, give one as price: {input: 1.25, output: 10} for a million tokens.\n")
	}
}

// money has no sign: the currency is whichever the price was written in.
func money(amount float64) string { return fmt.Sprintf("%.4f", amount) }

// modelName is a model's own name with its entry. Old usage records have only the entry.
func modelName(entry, name string) string {
	if name == "" || name == entry {
		return entry
	}
	return name + " (" + entry + ")"
}

func user(entry messages.Usage) string {
	if job, ok := entry.Conversation.Job(); ok {
		return "job " + string(job)
	}
	return string(entry.Conversation)
}
