package node

import (
	"context"
	"time"

	"github.com/pippa-runtime/pippa/internal/ops/upkeep"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

// longestPause bounds the time between readings of the wall clock, because timers stop while a laptop sleeps.
const longestPause = time.Minute

func (n *Node) keeper() upkeep.Keeper {
	return upkeep.Keeper{
		Store: n.store, Settings: n.settings.Load, Files: n.files, Commit: n.commit, Started: n.Started, Metrics: n.Metrics.Upkeep, Log: n.log,
	}
}

// startUpkeep runs once the node serves.
func (n *Node) startUpkeep() {
	keeper := n.keeper()
	n.repeat("the automatic backup", keeper.BackUpIfDue)
	n.repeat("the store's check", keeper.CheckIfDue)
	n.repeat("the heartbeat", n.heartbeat.CallIfDue)
}

func (n *Node) newHeartbeat() *upkeep.Heartbeat {
	return &upkeep.Heartbeat{Settings: n.settings.Load, Ready: n.Ready, Metrics: n.Metrics.Upkeep, Log: n.log}
}

// repeat calls step at the time that it last returned, if not sooner, and after each reload.
func (n *Node) repeat(name string, step func(ctx context.Context, now time.Time) time.Time) {
	reloaded := make(chan struct{}, 1)
	n.onReload(func() {
		select {
		case reloaded <- struct{}{}:
		default:
		}
	})
	n.background(name, func(ctx context.Context) {
		for ctx.Err() == nil {
			next := step(ctx, time.Now().UTC())
			select {
			case <-ctx.Done():
			case <-reloaded:
			case <-time.After(min(time.Until(next), longestPause)):
			}
		}
	})
}

// commit is for the node's own writes. Hand-overs that are written before the actors start are picked up as they do.
func (n *Node) commit(b *persistence.Batch) error {
	if err := b.Commit(); err != nil || n.System == nil {
		return err
	}
	for _, change := range b.Changes() {
		if handover, ok := change.Record.(messages.Handover); ok {
			n.Send(handover.To, handover)
		}
	}
	return nil
}
