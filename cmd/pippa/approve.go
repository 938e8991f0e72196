package main

import (
	"errors"
	"net/http"

	"github.com/pippa-runtime/pippa/internal/client"
	"github.com/pippa-runtime/pippa/messages"
)

type approveCmd struct {
	ID     messages.AttentionID `arg:"" optional:"" help:"From pippa needs."`
	Always bool                 `xor:"mode" help:"Also allow this exact call from now on."`
	List   bool                 `xor:"mode" help:"List lasting approvals."`
	Revoke messages.GrantID     `xor:"mode" placeholder:"ID" help:"End a lasting approval."`
}

type approveBody struct {
	Always bool `json:"always"`
}

func (c *approveCmd) Run(a *app) error {
	switch {
	case c.List:
		return listGrants(a)
	case c.Revoke != "":
		grant, err := call[messages.Grant](a, http.MethodDelete, client.Path("/v1/approvals/%s", c.Revoke), nil)
		if err != nil {
			return err
		}
		return a.show(grant, func() {
			a.printf("This call needs your approval again: %s %s\n", grant.Tool, callCell(grant.Tool, grant.Arguments))
		})
	case c.ID == "":
		return errors.New("name the call to approve; `pippa needs` lists those that wait")
	}
	need, err := call[messages.Need](a, http.MethodPost, client.Path("/v1/attention/%s/approve", c.ID), approveBody{c.Always})
	if err != nil {
		return err
	}
	return a.show(need, func() { a.printf("Approved: %s %s\n", need.Name, callCell(need.Name, need.Summary)) })
}

func listGrants(a *app) error {
	grants, err := listAll(a, "/v1/approvals", func(grant messages.Grant) messages.GrantID { return grant.ID })
	if err != nil {
		return err
	}
	return a.show(grants, func() {
		if len(grants.Items) == 0 {
			a.printf("No call is approved for good.\n")
			return
		}
		rows := [][]any{{"ID", "SINCE", "TOOL", "CALL"}}
		for _, grant := range grants.Items {
			rows = append(rows, []any{grant.ID, grant.At, grant.Tool, callCell(grant.Tool, grant.Arguments)})
		}
		a.table(rows...)
	})
}
