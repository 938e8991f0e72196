package view

import (
	"slices"
	"time"

	"github.com/pippa-runtime/pippa/internal/rules/attention"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

// Storm is the open items that a storm of failures stands for.
type Storm struct {
	// Notices are the node's own items that say that there is a storm.
	Notices []messages.Attention
	// Failures are those whose lines led to it, and then those that it held back.
	Failures []messages.Attention
}

// OpenStorm is empty unless an item that was held back is open.
func OpenStorm(r persistence.Reader) Storm {
	held := openOnly(slices.Collect(persistence.HeldBackAttention.Scan(r, persistence.Range{})))
	if len(held) == 0 {
		return Storm{}
	}
	storm := Storm{Notices: openOnly(slices.Collect(persistence.OpenAttentionBySource.Scan(r, persistence.Under(messages.StormSource))))}
	during := persistence.Range{
		From: persistence.Key{held[0].CreatedAt.Add(-attention.StormWindow)}, Through: persistence.Key{held[len(held)-1].CreatedAt},
	}
	for _, line := range openOnly(slices.Collect(persistence.FailureLines.Scan(r, during))) {
		next, _ := slices.BinarySearchFunc(held, line.CreatedAt, func(item messages.Attention, at time.Time) int { return item.CreatedAt.Compare(at) })
		// An item that jobs share is a group of its own.
		if !line.Shared && next < len(held) && held[next].CreatedAt.Sub(line.CreatedAt) <= attention.StormWindow {
			storm.Failures = append(storm.Failures, line)
		}
	}
	storm.Failures = append(storm.Failures, held...)
	return storm
}

func openOnly(items []messages.Attention) []messages.Attention {
	return slices.DeleteFunc(items, func(item messages.Attention) bool { return item.State != messages.AttentionOpen })
}
