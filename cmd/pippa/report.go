package main

import (
	"net/http"

	"github.com/pippa-runtime/pippa/messages"
)

// reportCmd is also the request's body.
type reportCmd struct {
	Name    string          `json:"name" required:"" help:"What the report is from."`
	Status  messages.Status `json:"status" required:"" help:"failed, blocked, question or approval_required make a line; success, noop, skipped and empty are only kept."`
	Summary string          `json:"summary" help:"One line for the owner."`
	Key     string          `json:"key,omitempty" help:"What failed and blocked reports fold by, in place of the summary."`
	Body    string          `json:"body,omitempty" help:"The details; - reads them from standard input."`
	ID      string          `json:"id,omitempty" help:"An id that makes a repeat harmless."`
}

func (c *reportCmd) Run(a *app) (err error) {
	c.Body, err = a.textOrStdin(c.Body)
	if err != nil {
		return err
	}
	posted, err := call[messages.Posted](a, http.MethodPost, "/v1/reports", c)
	if err != nil {
		return err
	}
	return a.show(posted, func() {
		switch {
		case posted.Posted:
			a.printf("Told the owner, as %s.\n", posted.Attention)
		case posted.Attention != "":
			a.printf("Folded into %s, which is still open.\n", posted.Attention)
		default:
			a.printf("Kept, with no line: %s does not need the owner.\n", c.Status)
		}
	})
}
