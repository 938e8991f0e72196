package node

import (
	"github.com/pippa-runtime/pippa/internal/api"
	"github.com/pippa-runtime/pippa/messages"
)

// channelEdges are the node's ways to the owner's phone and inbox.
type channelEdges struct{}

// wireChannels runs before the actors start.
func (n *Node) wireChannels(*messages.World) {}

// startChannels runs once the actors take mail.
func (n *Node) startChannels() {}

func (n *Node) outboxDeps() api.OutboxDeps { return api.OutboxDeps{} }
