package main

import (
	"net/http"
	"strings"

	"github.com/pippa-runtime/pippa/internal/client"
	"github.com/pippa-runtime/pippa/internal/rules/answer"
	"github.com/pippa-runtime/pippa/messages"
)

type answerCmd struct {
	ID   messages.AttentionID `arg:"" help:"From pippa needs."`
	Text []string             `arg:"" help:"The answer."`
	Now  bool                 `help:"Run the job now, and not at its next slot."`
}

func (c *answerCmd) Run(a *app) error {
	answered, err := call[messages.AnsweredNeed](a, http.MethodPost, client.Path("/v1/attention/%s/answer", c.ID),
		map[string]any{"text": strings.Join(c.Text, " "), "now": c.Now, "doorway": messages.ViaCLI})
	if err != nil {
		return err
	}
	return a.show(answered, func() { a.printf("%s: %s\n", answered.Name, answer.Confirm(answered)) })
}
