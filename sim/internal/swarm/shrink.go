package swarm

import (
	"slices"
	"time"

	"github.com/pippa-runtime/pippa/internal/config/yamlfile"
	"github.com/pippa-runtime/pippa/messages"
)

// Shrink takes out of a scenario whatever it still fails without: entries of
// lists, keys of mappings, and time at its end. A candidate need not be valid.
func Shrink(scenario yamlfile.Node, fails func(yamlfile.Node) bool) yamlfile.Node {
	for size := -1; size != weight(scenario); {
		size = weight(scenario)
		scenario = prune(shorten(scenario, fails), fails)
	}
	return scenario
}

func weight(node yamlfile.Node) int {
	total := 1
	for _, child := range node.Children {
		total += weight(child)
	}
	return total
}

func shorten(scenario yamlfile.Node, fails func(yamlfile.Node) bool) yamlfile.Node {
	lasts, _ := messages.ParseDuration(scenario.Entry("lasts").Text)
	for cut := lasts.Std() / 2; cut >= time.Minute; cut /= 2 {
		shorter := lasts - messages.Duration(cut.Truncate(time.Minute))
		if candidate := scenario.With(yamlfile.Pair("lasts", shorter.String())); fails(candidate) {
			scenario, lasts = candidate, shorter
		}
	}
	return scenario
}

// prune tries without each child, from the last, before it looks inside those that must stay.
func prune(node yamlfile.Node, fails func(yamlfile.Node) bool) yamlfile.Node {
	for i := len(node.Children) - 1; i >= 0; i-- {
		candidate := node
		candidate.Children = slices.Delete(slices.Clone(node.Children), i, i+1)
		if node.Children[i].Key != "seed" && fails(candidate) {
			node = candidate
		}
	}
	for i := range node.Children {
		with := func(child yamlfile.Node) yamlfile.Node {
			candidate := node
			candidate.Children = slices.Clone(node.Children)
			candidate.Children[i] = child
			return candidate
		}
		node = with(prune(node.Children[i], func(child yamlfile.Node) bool { return fails(with(child)) }))
	}
	return node
}
