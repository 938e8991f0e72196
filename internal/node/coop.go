package node

import "github.com/pippa-runtime/pippa/messages"

func (n *Node) wireCoop(*messages.World) {}
