package node

import (
	"github.com/pippa-runtime/pippa/internal/ops/forget"
	"github.com/pippa-runtime/pippa/messages"
)

func (n *Node) places() forget.Places {
	return forget.Places{DataDir: n.options.DataDir, Workspace: n.Settings().Workspace, Config: n.ConfigPath()}
}

func (n *Node) restart() error {
	if n.options.Restart == nil {
		return messages.Conflict.Errorf("only a node that `pippa serve` runs can start itself again; stop this one first")
	}
	n.options.Restart()
	return nil
}
