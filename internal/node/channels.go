package node

import (
	"os"

	"github.com/pippa-runtime/pippa/internal/outbound/channels"
	"github.com/pippa-runtime/pippa/internal/outbound/channels/channel"
	"github.com/pippa-runtime/pippa/messages"
)

// wireChannels runs before the actors start.
func (n *Node) wireChannels(world *messages.World) {
	n.channels = channels.NewSet(n.settings.Load, channel.Env{Getenv: os.Getenv, Store: n.store}, n.log)
	world.Send = guardedCall(n, "the channel", n.channels.Send, failedSend)
}

// startChannels runs once the actors have started.
func (n *Node) startChannels() {
	follow := func() { n.channels.Follow(n.life, &n.Deps) }
	follow()
	n.onReload(follow)
	n.onStop(n.channels.Close)
}
