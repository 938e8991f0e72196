package api

import (
	"context"
	"net/http"
	"time"

	"github.com/pippa-runtime/pippa/internal/view"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

func (s *server) keyRoutes() {
	register(s, "POST /v1/keys", "Create a key", ownerOnly, s.createKey)
	route(s, "GET /v1/keys", "List keys, without their secrets", ownerOnly, s.listKeys)
	route(s, "DELETE /v1/keys/{name}", "Revoke a key", ownerOnly, s.revokeKey)
	route(s, "GET /v1/caller", "Say whose key this is", roles{messages.RoleOwner, messages.RoleApp, messages.RoleWorker}, getCaller)
	route(s, "POST /v1/sign-in-links", "Make a link that signs a browser in, once", ownerOnly, s.createSignInLink)
}

// Key is a key as the API shows it.
type Key struct {
	messages.Caller
	CreatedAt time.Time `json:"created_at"`
	Secret    string    `json:"key,omitempty" doc:"Shown only when the key is created"`
}

type keyRequest struct {
	Body struct {
		Name           messages.Sender  `json:"name"`
		Role           messages.KeyRole `json:"role" enum:"app,worker,metrics"`
		SpeaksForOwner bool             `json:"speaks_for_owner,omitempty"`
	}
}

func (s *server) createKey(_ context.Context, in *keyRequest) (*answer[Key], error) {
	if err := s.checkKeyName(in.Body.Name); err != nil {
		return nil, err
	}
	key, secret, err := s.Keys.Create(messages.Caller(in.Body))
	return &answer[Key]{http.StatusCreated, Key{key.Caller, key.CreatedAt, secret}}, err
}

func (s *server) listKeys(_ context.Context, in *struct{ Paging }) (list[Key], error) {
	page := view.ListOf(s.Store, persistence.Keys, in.page())
	shown := list[Key]{Items: []Key{}, More: page.More}
	for _, key := range page.Items {
		shown.Items = append(shown.Items, Key{Caller: key.Caller, CreatedAt: key.CreatedAt})
	}
	return shown, nil
}

func getCaller(ctx context.Context, _ *struct{}) (messages.Caller, error) { return callerOf(ctx), nil }

type keyPath struct {
	Name messages.Sender `path:"name"`
}

func (s *server) revokeKey(_ context.Context, in *keyPath) (Key, error) {
	key, err := s.Keys.Revoke(in.Name)
	return Key{Caller: key.Caller, CreatedAt: key.CreatedAt}, err
}

// SignInLink signs a browser in, once.
type SignInLink struct {
	URL string `json:"url"`
}

// NewSignInLink makes a link to the node's sign-in page.
func (d Deps) NewSignInLink() SignInLink {
	return SignInLink{d.Settings().BaseURL + "/sign-in?code=" + d.Keys.NewSignInCode()}
}

func (s *server) createSignInLink(context.Context, *struct{}) (SignInLink, error) {
	return s.NewSignInLink(), nil
}
