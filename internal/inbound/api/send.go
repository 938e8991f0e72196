package api

import (
	"os"

	"github.com/pippa-runtime/pippa/internal/rules/mask"
	"github.com/pippa-runtime/pippa/messages"
)

// Send passes a request from outside to an actor, with the node's secrets masked in its text.
func (d Deps) Send(to messages.Address, request any) {
	mask.Of(d.Settings(), os.Getenv).In(request)
	d.System.Send(to, request)
}
