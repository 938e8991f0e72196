package node

import (
	"context"
	"errors"

	"github.com/pippa-runtime/pippa/internal/outbound/command"
	"github.com/pippa-runtime/pippa/internal/outbound/git"
	"github.com/pippa-runtime/pippa/messages"
)

func (n *Node) wireGit(world *messages.World) {
	world.Check = guardedCall(n, "the check", func(ctx context.Context, request messages.CheckRequest) messages.CheckReply {
		checker := git.Checker{DataDir: n.options.DataDir, ConfigFile: n.config.path, Env: command.WithoutSecrets(n.settings.Load())}
		return checker.Check(ctx, request)
	}, func(reason string) messages.CheckReply { return messages.CheckReply{Obstacle: reason} })
	world.Land = guardedCall(n, "the landing", git.Land, func(reason string) messages.LandReply { return messages.LandReply{Obstacle: reason} })
	world.Tidy = guardedCall(n, "the removal of a branch", git.Tidy, errors.New)
}
