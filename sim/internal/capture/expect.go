package capture

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/pippa-runtime/pippa/internal/config/yamlfile"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/sim/internal/script"
)

// A mapping in a YAML file has these limits. The lines of a source that does not fit are still in the total.
const (
	maxSources     = 1000
	maxSourceBytes = 200
)

// engineTopics are the words for the lines that come from parts of the node which a replay does not drive.
var engineTopics = map[string]string{
	"budget":      "the token budget, which only --config brings along",
	"undelivered": "messages that a channel did not take",
	"coop":        "wakes that failed",
	"config":      "the config file",
	"backup":      "backups",
}

// expect is the lines that really reached Master Chief, by source. They include the first of each item that the replay has to open again.
func (c *capture) expect() yamlfile.Node {
	startedBefore := map[messages.RunID]bool{}
	for _, run := range c.runs {
		if run.ScheduledAt.Before(c.begin) {
			startedBefore[run.ID] = true
		}
	}
	total, lines, left := 0, map[string]int{}, map[string]int{}
	reopened := c.reopened()
	for _, row := range c.lines {
		if (!c.within(row.At) || startedBefore[row.Run]) && !reopened[row.Attention] {
			continue
		}
		delete(reopened, row.Attention)
		need := c.needs[row.Attention]
		if source, replayed := c.source(need); replayed {
			total++
			lines[script.LinesKey(source)]++
		} else if len(c.Jobs) == 0 {
			topic, _, _ := strings.Cut(strings.TrimPrefix(string(need.Source), "engine:"), ":")
			left[cmp.Or(engineTopics[topic], "the node's own upkeep")]++
		}
	}
	for _, topic := range sortedKeys(left) {
		c.leaveOut(left[topic], "Lines about "+topic)
	}

	sources := slices.DeleteFunc(sortedKeys(lines), func(source string) bool { return len(source) > maxSourceBytes })
	slices.SortStableFunc(sources, func(a, b string) int { return cmp.Compare(lines[b], lines[a]) })
	bySource := script.Mapping(script.Lines)
	for _, source := range sources[:min(len(sources), maxSources)] {
		bySource.Children = append(bySource.Children, yamlfile.Pair(source, strconv.Itoa(lines[source])))
	}
	expect := script.Mapping("", script.Mapping("master", yamlfile.Pair("report_rows", strconv.Itoa(total))))
	if len(sources) > 0 {
		expect = expect.With(bySource)
	}
	return expect
}

// wasOpenAtStart reports whether the item had opened, and had not yet ended, when the scenario begins.
func (c *capture) wasOpenAtStart(need messages.Attention) bool {
	return need.CreatedAt.Before(c.begin) && (need.State.Live() || need.UpdatedAt.After(c.begin))
}
