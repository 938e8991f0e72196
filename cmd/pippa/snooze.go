package main

import (
	"net/http"
	"strings"

	"github.com/pippa-runtime/pippa/internal/client"
	"github.com/pippa-runtime/pippa/messages"
)

type snoozeCmd struct {
	ID   messages.AttentionID `arg:"" help:"From pippa needs."`
	When []string             `arg:"" help:"For how long (2h, 3d), or until when (tomorrow, monday, 18:00, friday 18:00, 2027-03-01)."`
}

func (c *snoozeCmd) Run(a *app) error {
	when := map[string]string{"until": strings.Join(c.When, " ")}
	need, err := call[messages.Need](a, http.MethodPost, client.Path("/v1/attention/%s/snooze", c.ID), when)
	if err != nil {
		return err
	}
	return a.show(need, func() { a.printf("Snoozed %s until %s\n", need.Name, a.when(need.SnoozedUntil)) })
}

type reopenCmd struct {
	ID messages.AttentionID `arg:"" help:"From pippa needs --closed or --snoozed."`
}

func (c *reopenCmd) Run(a *app) error {
	need, err := call[messages.Need](a, http.MethodPost, client.Path("/v1/attention/%s/reopen", c.ID), nil)
	if err != nil {
		return err
	}
	return a.show(need, func() { a.printf("Reopened %s: %s\n", need.Name, oneLine(need.Words())) })
}
