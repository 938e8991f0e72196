package main

import (
	"fmt"
	"net/http"

	"github.com/pippa-runtime/pippa/internal/client"
	"github.com/pippa-runtime/pippa/internal/rules/attention"
	"github.com/pippa-runtime/pippa/messages"
)

// closedShown is how many of the items that ended last are listed.
const closedShown = 50

type needsCmd struct {
	Closed  bool `xor:"state" help:"List the last 50 items that ended, and how."`
	Snoozed bool `xor:"state" help:"List what you have put off."`
}

func (c *needsCmd) Run(a *app) error {
	if c.Closed {
		return listClosed(a)
	}
	path, none, heading := "/v1/attention", "Nothing needs you.", "SINCE"
	if c.Snoozed {
		path, none, heading = path+"?state=snoozed", "Nothing is snoozed.", "UNTIL"
	}
	needs, err := listAll(a, path, func(need messages.Need) messages.AttentionID { return need.ID })
	if err != nil {
		return err
	}
	return a.show(needs, func() {
		if len(needs.Items) == 0 {
			a.printf("%s\n", none)
			return
		}
		rows := [][]any{{"ID", "STATUS", "COUNT", heading, "RUN", "WHAT"}}
		for _, need := range needs.Items {
			when := need.CreatedAt
			if c.Snoozed {
				when = need.SnoozedUntil
			}
			var what any = need.Name + ": " + need.Words()
			if call := need.Approval; call != nil {
				what = exactCell(call.Tool+": ") + callCell(call.Tool, call.Arguments)
			}
			rows = append(rows, []any{need.ID, labelOf(need.Attention), need.Count, when, need.Run, what})
			rows = append(rows, partsOf(need.Attention)...)
		}
		a.table(rows...)
	})
}

func labelOf(item messages.Attention) string {
	switch {
	case item.Reminder:
		return "reminder"
	case item.Flapping:
		return string(item.Status) + ", flapping"
	default:
		return string(item.Status)
	}
}

// partsOf is a row for each of the different things that an item stands for.
func partsOf(item messages.Attention) (rows [][]any) {
	for _, entry := range item.Overflow {
		rows = append(rows, []any{fmt.Sprint(item.ID, ".", entry.Number), entry.Status, entry.Count, "", entry.Run, "- " + entry.Words()})
	}
	if len(item.Causes) < 2 {
		return rows
	}
	for _, cause := range item.Causes {
		what := cause.Words()
		if cause.Name != "" {
			what = cause.Name + ": " + what
		}
		rows = append(rows, []any{"", "", cause.Count, "", "", "- " + what})
	}
	return rows
}

func listClosed(a *app) error {
	closed, err := call[client.List[messages.Need]](a, http.MethodGet, fmt.Sprint("/v1/attention?state=closed&limit=", closedShown), nil)
	if err != nil {
		return err
	}
	return a.show(closed, func() {
		if len(closed.Items) == 0 {
			a.printf("No item has ended yet.\n")
			return
		}
		rows := [][]any{{"ID", "STATUS", "COUNT", "ENDED", "HOW", "WHAT"}}
		for _, need := range closed.Items {
			how := attention.HowItEnded(need.Closure)
			rows = append(rows, []any{need.ID, labelOf(need.Attention), need.Count, need.UpdatedAt, how, need.Name + ": " + need.Words()})
		}
		a.table(rows...)
	})
}
