package main

import (
	"context"
	"net/http"
	"time"

	"github.com/pippa-runtime/pippa/internal/inbound/api"
	"github.com/pippa-runtime/pippa/messages"
)

// startTimeout is how long a node that hangs may hold up the command's start.
const startTimeout = 3 * time.Second

// callWithin posts to the node even after a signal, since the one that ended the command must not cancel the word of it.
func callWithin[T any](a *app, limit time.Duration, path string, body any) (T, error) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(a.ctx), limit)
	defer cancel()
	calling := *a
	calling.ctx = ctx
	return call[T](&calling, http.MethodPost, path, body)
}

// ping reports whether a job of the command's name expects pings, and has had this one.
func (c *runCmd) ping(a *app, limit time.Duration, ping messages.Ping) (bool, error) {
	answer, err := callWithin[api.Pinged](a, limit, "/v1/pings", api.NamedPing{Name: c.Name, Ping: ping})
	return answer.Job != "", err
}
