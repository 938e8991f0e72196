package node

import (
	"context"
	"time"

	"github.com/pippa-runtime/pippa/internal/client"
	"github.com/pippa-runtime/pippa/internal/inbound/api"
	"github.com/pippa-runtime/pippa/messages"
)

const wakeDoorTimeout = 10 * time.Second

func (n *Node) wireCoop(world *messages.World) {
	door := &client.Client{URL: n.URL, Key: n.Keys.Coop}
	world.Wake = guardedCall(n, "the wake call", func(ctx context.Context, call messages.WakeCall) (answer messages.WakeAnswer) {
		ctx, cancel := context.WithTimeout(ctx, wakeDoorTimeout)
		defer cancel()
		if call.StatusOnly {
			answer.Wake, answer.Err = client.Get[messages.Wake](ctx, door, client.Path("/v1/coop/wakes/%s", call.Request.Run))
		} else {
			answer.Wake, answer.Err = client.Post[messages.Wake](ctx, door, "/v1/coop/wakes", call.Request)
		}
		if kind := api.RefusalFor(client.StatusOf(answer.Err)); kind != "" {
			answer.Err = kind.Errorf("%v", answer.Err)
		}
		return answer
	}, failedWake)
}
