package capture

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/pippa-runtime/pippa/internal/config/yamlfile"
	"github.com/pippa-runtime/pippa/internal/rules/schedule"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/sim/internal/script"
)

// ownerZone is the config's, or else the one that the jobs' timings name, or else UTC.
func (c *capture) ownerZone() *time.Location {
	candidates := []string{c.Config.Entry("timezone").Text}
	for _, id := range sortedKeys(c.jobs) {
		if record := c.jobs[id]; record.Job.Timezone == "" {
			candidates = append(candidates, record.Timing[strings.LastIndex(record.Timing, " ")+1:])
		}
	}
	for _, name := range candidates {
		if name == time.Local.String() {
			return localZone(c.signs[len(c.signs)-1])
		}
		if zone, err := schedule.Zone(name); err == nil && name != "" {
			return zone
		}
	}
	return time.UTC
}

// localZone stands in for a machine's zone that has no name, with this machine's offset at that time.
func localZone(at time.Time) *time.Location {
	_, offset := at.Local().Zone()
	// The signs of these names are the other way round.
	if zone, err := schedule.Zone(fmt.Sprintf("Etc/GMT%+d", -offset/3600)); err == nil && offset != 0 {
		return zone
	}
	return time.UTC
}

// config is the node's, as far as its history shows it. Of the real file it takes only keys that hold no text.
func (c *capture) config() yamlfile.Node {
	config := script.Mapping("", yamlfile.Pair("timezone", c.zone.String()))
	config = config.With(c.shownLimits()...).With(only(c.Config, "storm_lines", "max_concurrent_runs", "max_concurrent_asks", "turn_timeout")...)
	queues := script.Mapping("queues")
	for _, job := range c.defined {
		if job.Queue != "" {
			queues = queues.With(script.Mapping(job.Queue, yamlfile.Pair("url", "http://queue.invalid/")))
		}
	}
	models, routing := c.models()
	for _, section := range []yamlfile.Node{
		script.Mapping("budget", only(c.Config.Entry("budget"), "background_tokens_per_day")...),
		c.coopSettings(), models, routing, c.channels(), queues,
		{Shape: yamlfile.List, Key: "jobs", Children: c.fileJobs},
	} {
		if len(section.Children) > 0 {
			config = config.With(section)
		}
	}
	return config
}

// shownLimits are those that the history gives away: by a storm's own words, and by more runs at once than the default allows.
func (c *capture) shownLimits() (limits []yamlfile.Node) {
	const usualRunsAtOnce = 4
	for _, id := range sortedKeys(c.needs) {
		if need := c.needs[id]; need.Source == messages.StormSource && c.within(need.CreatedAt) {
			limits = []yamlfile.Node{yamlfile.Pair("storm_lines", cmp.Or(firstNumber.FindString(need.Summary), "0"))}
		}
	}
	var starts, ends []time.Time
	for _, run := range c.runs {
		if hasWorker(run) && run.EndedAt.After(run.StartedAt) {
			starts, ends = append(starts, run.StartedAt), append(ends, run.EndedAt)
		}
	}
	slices.SortFunc(starts, time.Time.Compare)
	slices.SortFunc(ends, time.Time.Compare)
	most, ended := 0, 0
	for i, start := range starts {
		for !ends[ended].After(start) {
			ended++
		}
		most = max(most, i+1-ended)
	}
	if most > usualRunsAtOnce {
		limits = append(limits, yamlfile.Pair("max_concurrent_runs", fmt.Sprint(most)))
	}
	return limits
}

var firstNumber = regexp.MustCompile(`\d+`)

func only(section yamlfile.Node, keys ...string) []yamlfile.Node {
	return slices.DeleteFunc(slices.Clone(section.Children), func(entry yamlfile.Node) bool {
		return entry.Shape != yamlfile.Scalar || !slices.Contains(keys, entry.Key)
	})
}

func (c *capture) coopSettings() yamlfile.Node {
	const usualTick, shortestTick, leastTicks = 5 * time.Second, 20 * time.Millisecond, 5000
	// A short history needs a finer tick, for its last reports to be reviewed before it ends.
	tick := min(max(c.end.Sub(c.begin)/leastTicks, shortestTick), usualTick).Truncate(grain)
	coop := script.Mapping("coop", yamlfile.Pair("tick", messages.Duration(tick).String()))
	coop = coop.With(only(c.Config.Entry("coop"), "tick", "silence", "envelope_ttl", "wakes_per_day")...)
	if len(c.itemIDs) == 0 {
		// Idle ticks would be most of the replay's work.
		return script.Mapping("coop", yamlfile.Pair("tick", "1h"))
	}
	return coop
}

// channels has each that a job or a message named, with its example's address.
func (c *capture) channels() yamlfile.Node {
	var push messages.Channel
	used := map[messages.Channel]bool{}
	for _, job := range c.defined {
		used[messages.Channel(job.Notify)] = true
	}
	for _, delivery := range c.deliveries {
		used[delivery.Notice.Channel] = true
		if delivery.Notice.Kind == messages.NoticeLine && !delivery.Notice.Returned && !delivery.QueuedAt.After(c.end) {
			push = delivery.Notice.Channel
		}
	}
	if given := c.Config.Entry("channels"); given.Has("push") {
		push = messages.Channel(strings.ToLower(given.Entry("push").Text))
	}
	channels := script.Mapping("channels", only(c.Config.Entry("channels"), "quiet_hours")...)
	if push.Known() {
		channels, used[push] = channels.With(yamlfile.Pair("push", string(push))), true
	}
	for _, channel := range messages.AllChannels() {
		if !used[channel] {
			continue
		}
		// The examples are valid YAML.
		example, _ := yamlfile.Parse(string(channel), []byte(channel.Info().Example))
		if channel == messages.Telegram {
			example = example.With(yamlfile.Pair("chat_id", "1"))
		}
		channels = channels.With(script.Keyed(string(channel), example))
	}
	return channels
}

// models has each entry that a job named or a call went to, at its last price.
func (c *capture) models() (models, routing yamlfile.Node) {
	prices := map[string]messages.Price{messages.DefaultModel: {}}
	for _, job := range c.defined {
		prices[cmp.Or(job.Model, messages.DefaultModel)] = messages.Price{}
	}
	calls := map[string]map[string]int{"master": {}, "jobs": {}, "coop": {}}
	for _, usage := range c.usage {
		entry := c.aliased(OfModel, cmp.Or(usage.Model, messages.DefaultModel))
		prices[entry] = cmp.Or(usage.Price, prices[entry])
		switch job, _ := usage.Conversation.Job(); {
		case usage.Conversation == messages.CoopChief:
			calls["coop"][entry] += usage.Calls
		case !usage.Background:
			calls["master"][entry] += usage.Calls
		case c.jobs[job].Job.Model == "":
			calls["jobs"][entry] += usage.Calls
		}
	}
	models, routing = script.Mapping("models"), script.Mapping("routing")
	for _, entry := range sortedKeys(prices) {
		model := script.Mapping(entry, yamlfile.Pair("api", "ollama"), yamlfile.Pair("name", "recorded"))
		if price := prices[entry]; price != (messages.Price{}) {
			model = model.With(script.Mapping("price", yamlfile.Pair("input", fmt.Sprint(price.Input)),
				yamlfile.Pair("output", fmt.Sprint(price.Output)), yamlfile.Pair("cached", fmt.Sprint(price.Cached))))
		}
		models = models.With(model)
	}
	for _, role := range sortedKeys(calls) {
		entries := append([]string{messages.DefaultModel}, sortedKeys(calls[role])...)
		if most := slices.MaxFunc(entries, func(a, b string) int { return cmp.Compare(calls[role][a], calls[role][b]) }); most != messages.DefaultModel {
			routing = routing.With(yamlfile.Pair(role, most))
		}
	}
	return models, routing
}

// addUsage gives the averages of the whole export, since a node totals its calls by the day.
func (c *capture) addUsage() {
	type total struct {
		turns, calls int
		// vain counts second asks that brought no receipt. A replay makes those by itself.
		vain int
		messages.Tokens
	}
	totals := map[string]*total{}
	key := func(conversation messages.ConversationID) string {
		if job, ofJob := conversation.Job(); ofJob {
			conversation = c.job(job).Conversation()
		}
		return script.UsageKey(conversation)
	}
	for _, usage := range c.usage {
		if job, ofJob := usage.Conversation.Job(); usage.Calls == 0 || !c.chosen[job] && (ofJob || len(c.Jobs) > 0) {
			continue
		}
		sum := cmp.Or(totals[key(usage.Conversation)], &total{})
		sum.calls, sum.Tokens, totals[key(usage.Conversation)] = sum.calls+usage.Calls, sum.Plus(usage.Tokens), sum
	}
	for _, turn := range c.turns {
		if sum := totals[key(turn.Conversation)]; sum != nil && turn.State == messages.TurnDone {
			sum.turns++
			if ask := turn.SecondAsk; ask != nil && ask.Receipt == nil && !ask.Unsent {
				sum.vain++
			}
		}
	}
	for _, name := range sortedKeys(totals) {
		sum := totals[name]
		c.history.Usage = append(c.history.Usage, script.Usage{
			For: name, Turns: sum.turns, Calls: max(sum.calls-sum.vain, 1), Input: sum.Input / sum.calls, Output: sum.Output / sum.calls, Cached: sum.Cached / sum.calls,
		})
	}
}
