package node

import "github.com/pippa-runtime/pippa/messages"

// edges are the node's ways to models, tools, commands and queues.
type edges struct{}

func (n *Node) wireEdges(world *messages.World) {
	world.Briefing = func() messages.Briefing { return messages.Briefing{} }
}
