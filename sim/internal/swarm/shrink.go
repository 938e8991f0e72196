package swarm

import (
	"slices"
	"time"

	"github.com/pippa-runtime/pippa/internal/config"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/sim/internal/script"
)

// Shrink takes out of a scenario whatever it still fails without: entries of
// lists, keys of mappings, and time at its end. A candidate need not be valid.
func Shrink(scenario config.Node, fails func(config.Node) bool) config.Node {
	for size := -1; size != weight(scenario); {
		size = weight(scenario)
		scenario = prune(shorten(scenario, fails), fails)
	}
	return scenario
}

func weight(node config.Node) int {
	total := 1
	for _, child := range node.Children {
		total += weight(child)
	}
	return total
}

func shorten(scenario config.Node, fails func(config.Node) bool) config.Node {
	lasts, _ := messages.ParseDuration(script.Entry(scenario, "lasts").Text)
	for cut := lasts.Std() / 2; cut >= time.Minute; cut /= 2 {
		shorter := lasts - messages.Duration(cut.Truncate(time.Minute))
		if candidate := script.With(scenario, script.Text("lasts", shorter.String())); fails(candidate) {
			scenario, lasts = candidate, shorter
		}
	}
	return scenario
}

// prune tries without each child, from the last, before it looks inside those that must stay.
func prune(node config.Node, fails func(config.Node) bool) config.Node {
	for i := len(node.Children) - 1; i >= 0; i-- {
		candidate := node
		candidate.Children = slices.Delete(slices.Clone(node.Children), i, i+1)
		if node.Children[i].Key != "seed" && fails(candidate) {
			node = candidate
		}
	}
	for i := range node.Children {
		with := func(child config.Node) config.Node {
			candidate := node
			candidate.Children = slices.Clone(node.Children)
			candidate.Children[i] = child
			return candidate
		}
		node = with(prune(node.Children[i], func(child config.Node) bool { return fails(with(child)) }))
	}
	return node
}
