package node

import (
	"context"

	"github.com/pippa-runtime/pippa/internal/outbound/channels"
	"github.com/pippa-runtime/pippa/internal/outbound/command"
	"github.com/pippa-runtime/pippa/internal/outbound/fetch"
	"github.com/pippa-runtime/pippa/internal/outbound/model"
	"github.com/pippa-runtime/pippa/internal/outbound/queue"
	"github.com/pippa-runtime/pippa/internal/outbound/tools"
	"github.com/pippa-runtime/pippa/messages"
)

// edges are the node's ways to models, tools, commands and channels.
type edges struct {
	models   *model.Client
	toolbox  *tools.Toolbox
	commands command.Live
	channels *channels.Set
}

func (n *Node) wireEdges(world *messages.World) {
	n.models = model.NewClient(n.log)
	n.toolbox = tools.New(n.settings.Load, n.store, n.log)
	n.onReload(n.toolbox.Reload)
	n.onReload(n.fitModels)
	n.onStop(n.toolbox.Close)

	n.LiveOutput = n.commands.Output

	world.Model = guardedCall(n, "the model client", n.callModel, failedModelCall)
	world.Tool = guardedCall(n, "the tool", n.toolbox.Run, failedToolCall)
	world.Read = inGoroutine(n, func(_ context.Context, read func()) struct{} {
		read()
		return struct{}{}
	})
	world.Briefing, world.Starting = n.toolbox.Briefing, n.toolbox.Starting
	world.Queue = guardedCall(n, "the queue reader", queue.Read, failedQueueRead)
	world.Command = guardedCall(n, "the command runner", func(ctx context.Context, line messages.Command) messages.CommandResult {
		if line.Fetch {
			return fetch.Watch(ctx, n.settings.Load(), line.Line)
		}
		return n.commands.Run(ctx, n.settings.Load(), line)
	}, failedCommand)
}

// endLeftovers runs before any job does, so that none starts beside its last run.
func (n *Node) endLeftovers() {
	ended, err := command.EndLeftovers(n.options.DataDir)
	if ended > 0 {
		n.log.Warn("ended the commands that were running when the node died", "commands", ended)
	}
	if err != nil {
		n.log.Warn("the notes of running commands could not be cleared", "error", err)
	}
}
