// Package capture turns the export of a real node into a scenario.
package capture

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/pippa-runtime/pippa/internal/config/yamlfile"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/sim/internal/script"
)

// grain is how exactly a scenario gives times.
const grain = time.Millisecond

// Options says what to take from an export.
type Options struct {
	// From and To are times as people type them, in the owner's zone. Either may be empty.
	From, To string
	// Jobs, if there are any, leaves out all but these and the jobs that they run after.
	Jobs     []messages.JobID
	KeepText bool
	// Config is the node's pippa.yaml, which an export does not hold. It may be null.
	Config yamlfile.Node
}

type capture struct {
	*export
	Options
	names
	zone       *time.Location
	begin, end time.Time

	// chosen holds the jobs that the scenario has, and defined every definition that it gives them.
	chosen   map[messages.JobID]bool
	defined  []messages.Job
	fileJobs []yamlfile.Node
	// unreadable is the first schedule that could not be understood.
	unreadable error
	// itemIDs gives each Coop item the id that it gets in the replay.
	itemIDs map[messages.ItemID]messages.ItemID
	// appSources gives the sources of reports those that they have in the replay.
	appSources map[messages.Source]messages.Source

	steps   []step
	crashes []time.Time
	history script.History
}

type step struct {
	at time.Time
	script.Step
}

// Scenario reads an export, whose name is for errors, and returns the scenario file.
func Scenario(name string, in io.Reader, options Options) ([]byte, error) {
	read, err := readExport(name, in)
	if err != nil {
		return nil, err
	}
	c := &capture{
		export: read, Options: options, names: names{options.KeepText, map[string]map[string]int{}, map[string]string{}, map[messages.JobID]messages.JobID{}},
		itemIDs: map[messages.ItemID]messages.ItemID{}, appSources: map[messages.Source]messages.Source{},
	}
	c.zone = c.ownerZone()
	if err := cmp.Or(c.setWindow(), c.chooseJobs()); err != nil {
		return nil, err
	}
	if err := c.leadIn(); err != nil {
		return nil, err
	}
	c.addJobs()
	if c.unreadable != nil {
		return nil, c.unreadable
	}
	if len(c.Jobs) == 0 {
		c.addReports()
		c.addTurns()
		c.addCoop()
	}
	c.addAnswers()
	c.addNeedMoves()
	c.addDowns()
	c.addRuns()
	c.addUsage()
	return script.Write(script.Encode(c.file())), nil
}

func (c *capture) clock(at time.Time) string { return at.In(c.zone).Format("2006-01-02T15:04 MST") }

func (c *capture) within(at time.Time) bool { return !at.Before(c.begin) && !at.After(c.end) }

func (c *capture) instant(at time.Time) script.Instant {
	return script.Instant{Time: at.Truncate(grain).In(c.zone)}
}

func earliest(times ...time.Time) time.Time { return slices.MinFunc(times, time.Time.Compare) }
func latest(times ...time.Time) time.Time   { return slices.MaxFunc(times, time.Time.Compare) }

// between is the time from one to the other as the scenario gives them.
func between(from, to time.Time) messages.Duration {
	return messages.Duration(max(to.Truncate(grain).Sub(from.Truncate(grain)), 0))
}

// do adds a step, if its time is in the window.
func (c *capture) do(at time.Time, action script.Action) { c.add(at, script.Step{Action: action}) }

func (c *capture) add(at time.Time, next script.Step) {
	if c.within(at) {
		c.steps = append(c.steps, step{at.Truncate(grain), next})
	}
}

// leaveOut says that the replay lacks something that happened so many times.
func (c *capture) leaveOut(count int, what string) {
	if count > 0 {
		c.history.NotReplayed = append(c.history.NotReplayed, fmt.Sprintf("%s (%d)", what, count))
	}
}

func (c *capture) file() script.File {
	file := script.File{
		About: "Captured from a real node. Its text and names are replaced, in a way that keeps what folds together.",
		Start: script.MomentOf(c.begin.In(c.zone)), Lasts: between(c.begin, c.end),
		Config: c.config(), Expect: c.expect(), History: &c.history,
	}
	if c.KeepText {
		file.About = "Captured from a real node, with the owner's own text and names."
	}
	slices.SortStableFunc(c.steps, func(a, b step) int { return a.at.Compare(b.at) })
	for _, next := range c.steps {
		next.At = script.MomentOf(next.at.In(c.zone))
		file.Steps = append(file.Steps, next.Step)
	}
	return file
}

// source is the source that an item has in the replay. It reports false for one that the scenario leaves out.
func (c *capture) source(need messages.Attention) (messages.Source, bool) {
	if item, ofCoop := need.Source.CoopItem(); ofCoop {
		return c.itemIDs[item].Source(), c.itemIDs[item] != ""
	}
	if entry, ofModel := need.Source.Model(); ofModel {
		return messages.ModelSource(c.aliased(OfModel, entry)), c.chosen[need.Job]
	}
	if _, ofApp := need.Source.Sender(); ofApp {
		return c.appSources[need.Source], c.appSources[need.Source] != ""
	}
	if job, ofJob := strings.CutPrefix(string(need.Source), string(messages.JobID("").Source())); ofJob {
		return c.job(messages.JobID(job)).Source(), c.chosen[messages.JobID(job)]
	}
	if need.Job != "" && need.Source == need.Job.UnknownsSource() {
		return c.job(need.Job).UnknownsSource(), c.chosen[need.Job]
	}
	replayed := need.Source == messages.StormSource || need.Source == coopStalls ||
		need.Source == messages.BudgetSource && c.Config.Entry("budget").Shape != yamlfile.Null
	return need.Source, replayed && len(c.Jobs) == 0
}

func sortedKeys[K cmp.Ordered, V any](entries map[K]V) []K { return slices.Sorted(maps.Keys(entries)) }
