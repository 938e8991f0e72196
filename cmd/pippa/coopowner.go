package main

import (
	"net/http"
	"strings"

	"github.com/pippa-runtime/pippa/internal/client"
	"github.com/pippa-runtime/pippa/internal/rules/wordlist"
	"github.com/pippa-runtime/pippa/messages"
)

type coopReturnCmd struct {
	Item messages.ItemID `arg:""`
	Why  []string        `arg:"" help:"What is wrong. The worker is given these words."`
}

func (c *coopReturnCmd) Run(a *app) error {
	return a.moveOn(client.Path("/v1/coop/items/%s/return", c.Item), map[string]string{"reason": strings.Join(c.Why, " ")})
}

type coopReopenCmd struct {
	Item messages.ItemID `arg:""`
	Why  []string        `arg:"" optional:"" help:"The next worker is given these words."`
}

func (c *coopReopenCmd) Run(a *app) error {
	return a.moveOn(client.Path("/v1/coop/items/%s/reopen", c.Item), map[string]string{"reason": strings.Join(c.Why, " ")})
}

type coopMoveCmd struct {
	Item messages.ItemID `arg:""`
	To   string          `arg:"" help:"A worker or a session, from pippa coop workers."`
	Why  []string        `arg:"" optional:"" help:"That worker is given these words."`
}

func (c *coopMoveCmd) Run(a *app) error {
	return a.moveOn(client.Path("/v1/coop/items/%s/move", c.Item), map[string]string{"to": c.To, "reason": strings.Join(c.Why, " ")})
}

// moveOn posts one of the owner's moves, and says where the item stands after it.
func (a *app) moveOn(path string, body map[string]string) error {
	item, err := call[messages.ItemDetail](a, http.MethodPost, path, body)
	if err != nil {
		return err
	}
	return a.show(item, func() {
		if item.Binding != nil {
			a.printf("%s is with %s (session %s).\n", item.ID, item.Binding.Worker, item.Session)
			return
		}
		a.printf("%s is %s, and waits for %s.\n", item.ID, item.State, waitOf(item))
	})
}

type coopReviewCmd struct {
	Item messages.ItemID `arg:"" optional:"" help:"Default: all that one review takes, whether or not it is due."`
}

func (c *coopReviewCmd) Run(a *app) error {
	asked, err := call[messages.ReviewAsked](a, http.MethodPost, "/v1/coop/review", map[string]messages.ItemID{"item_id": c.Item})
	if err != nil {
		return err
	}
	return a.show(asked, func() {
		if len(asked.Items) == 0 {
			a.printf("No decision is owed, so there is nothing to review.\n")
			return
		}
		a.printf("The Coop chief will review %s now. `pippa coop runs` shows the result.\n", wordlist.Commas(asked.Items))
	})
}
