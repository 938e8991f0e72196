package main

import (
	"net/http"

	"github.com/pippa-runtime/pippa/internal/client"
	"github.com/pippa-runtime/pippa/internal/inbound/api"
	"github.com/pippa-runtime/pippa/messages"
)

type keyCmd struct {
	Create keyCreateCmd `cmd:"" help:"Create a key and print it, once."`
	List   keyListCmd   `cmd:"" help:"List keys."`
	Revoke keyRevokeCmd `cmd:"" help:"Revoke a key."`
}

type keyCreateCmd struct {
	Name           messages.Sender  `arg:"" help:"The app's source, or the worker's identity."`
	Role           messages.KeyRole `required:"" enum:"app,worker,metrics" help:"app, worker or metrics."`
	SpeaksForOwner bool             `help:"Let the app send what you say in it to Master Chief."`
}

func (c *keyCreateCmd) Run(a *app) error {
	key, err := call[api.Key](a, http.MethodPost, "/v1/keys", messages.Caller(*c))
	if err != nil {
		return err
	}
	return a.show(key, func() { a.printf("%s\n", key.Secret) })
}

type keyListCmd struct{}

func (keyListCmd) Run(a *app) error {
	keys, err := listAll(a, "/v1/keys", func(key api.Key) messages.Sender { return key.Name })
	if err != nil {
		return err
	}
	return a.show(keys, func() {
		if len(keys.Items) == 0 {
			a.printf("No keys yet. Make one with `pippa key create NAME --role app`.\n")
			return
		}
		rows := [][]any{{"NAME", "ROLE", "SPEAKS FOR OWNER", "CREATED"}}
		for _, key := range keys.Items {
			rows = append(rows, []any{key.Name, key.Role, key.SpeaksForOwner, key.CreatedAt})
		}
		a.table(rows...)
	})
}

type keyRevokeCmd struct {
	Name messages.Sender `arg:"" help:"From pippa key list."`
}

func (c *keyRevokeCmd) Run(a *app) error {
	key, err := call[api.Key](a, http.MethodDelete, client.Path("/v1/keys/%s", c.Name), nil)
	if err != nil {
		return err
	}
	return a.show(key, func() { a.printf("Revoked %s.\n", key.Name) })
}
