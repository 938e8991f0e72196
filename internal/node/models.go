package node

import (
	"context"
	"maps"

	"github.com/pippa-runtime/pippa/internal/attachments"
	"github.com/pippa-runtime/pippa/messages"
)

func (n *Node) callModel(ctx context.Context, request messages.ModelRequest) messages.ModelReply {
	reply := n.models.Call(ctx, attachments.Workspace(n.settings.Load().Workspace).LoadPictures(request))
	if request.Model.Within(reply.Limits) != request.Model {
		n.fitModels()
	}
	return reply
}

// fitModels lowers each model's window in the settings to what its server has
// stated, so that later turns, runs and wakes are sized for it from the start.
func (n *Node) fitModels() {
	for {
		current := n.settings.Load()
		fitted := *current
		fitted.Models = maps.Clone(current.Models)
		for entry, model := range current.Models {
			fitted.Models[entry] = model.Within(n.models.Limits(model))
		}
		if maps.Equal(fitted.Models, current.Models) || n.settings.CompareAndSwap(current, &fitted) {
			return
		}
	}
}
