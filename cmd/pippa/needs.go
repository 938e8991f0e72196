package main

import (
	"net/http"

	"github.com/pippa-runtime/pippa/internal/client"
	"github.com/pippa-runtime/pippa/messages"
)

type needsCmd struct{}

func (needsCmd) Run(a *app) error {
	needs, err := listAll(a, "/v1/attention", func(need messages.Need) messages.AttentionID { return need.ID })
	if err != nil {
		return err
	}
	return a.show(needs, func() {
		if len(needs.Items) == 0 {
			a.printf("Nothing needs you.\n")
			return
		}
		rows := [][]any{{"ID", "STATUS", "COUNT", "SINCE", "RUN", "WHAT"}}
		for _, need := range needs.Items {
			what := need.Name + ": " + need.Summary
			rows = append(rows, []any{need.ID, need.Status, need.Count, need.CreatedAt, need.Run, what})
			for _, entry := range need.Overflow {
				rows = append(rows, []any{"", entry.Status, entry.Count, "", "", "  " + entry.Summary})
			}
		}
		a.table(rows...)
	})
}

type ackCmd struct {
	IDs []messages.AttentionID `arg:"" name:"id" help:"From pippa needs."`
}

func (c *ackCmd) Run(a *app) error {
	for _, id := range c.IDs {
		need, err := call[messages.Need](a, http.MethodPost, client.Path("/v1/attention/%s/ack", id), nil)
		if err != nil {
			return err
		}
		verb := "Acknowledged"
		if need.Approval != nil {
			verb = "Declined"
		}
		if err := a.show(need, func() { a.printf("%s %s: %s\n", verb, need.Name, need.Summary) }); err != nil {
			return err
		}
	}
	return nil
}
