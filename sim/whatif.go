package sim

import (
	"cmp"
	"io"
	"maps"
	"slices"

	"github.com/pippa-runtime/pippa/internal/config/yamlfile"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/sim/internal/capture"
	"github.com/pippa-runtime/pippa/sim/internal/script"
	"github.com/pippa-runtime/pippa/sim/internal/story"
)

// WhatIf is a scenario with its own config, and the same with another in its place.
type WhatIf struct {
	Before, After *Scenario
	// Assumptions says what had to be made up for the other config.
	Assumptions []string
}

// WithConfig puts a pippa.yaml in place of the scenario's config. Names that a
// capture replaced are put back, in both scenarios, as far as that file has them.
func (s *Scenario) WithConfig(path string) (WhatIf, error) {
	other, err := readConfig(path)
	if err != nil {
		return WhatIf{}, err
	}
	source := withNames(s.script.Source, realNames(other.Settings))
	before, err := checked(script.FromNode(s.script.Path, source))
	if err != nil {
		return WhatIf{}, err
	}
	steps := source.Entry("steps")
	steps.Children = nil
	for i, step := range source.Entry("steps").Children {
		if outlives(before.script.Steps[i], before.script.Settings, other.Settings) {
			steps.Children = append(steps.Children, step)
		}
	}
	config := script.Keyed("config", inherit(other.Config, source.Entry("config")))
	after, err := checked(script.FromNode(s.script.Path, source.With(config, steps, yamlfile.Node{Key: "expect"})))
	if err != nil {
		return WhatIf{}, err
	}
	return WhatIf{before, after, assumed(before.script, other)}, nil
}

func realNames(settings *messages.Settings) map[string]string {
	names := map[string]string{}
	for _, job := range settings.Jobs {
		names[capture.Alias(capture.OfJob, string(job.ID))] = string(job.ID)
	}
	for name := range settings.Queues {
		names[capture.Alias(capture.OfQueue, name)] = name
	}
	for name := range settings.Models {
		names[capture.Alias(capture.OfModel, name)] = name
	}
	return names
}

func withNames(node yamlfile.Node, names map[string]string) yamlfile.Node {
	node.Key, node.Text = capture.Restore(node.Key, names), capture.Restore(node.Text, names)
	node.Children = slices.Clone(node.Children)
	for i, child := range node.Children {
		node.Children[i] = withNames(child, names)
	}
	return node
}

// inherit fills in what a real node would have from its machine and its flags, and how often Coop looks for work.
func inherit(config, own yamlfile.Node) yamlfile.Node {
	if !config.Has("timezone") {
		config = config.With(own.Entry("timezone"))
	}
	if !config.Has("models") {
		config = config.With(own.Entry("models"), own.Entry("routing"))
	}
	if coop := config.Entry("coop"); !coop.Has("tick") {
		config = config.With(coop.With(own.Entry("coop").Entry("tick")))
	}
	return config.With()
}

func jobIn(settings *messages.Settings, id messages.JobID) (messages.Job, bool) {
	at := slices.IndexFunc(settings.Jobs, func(job messages.Job) bool { return job.ID == id })
	if at < 0 {
		return messages.Job{}, false
	}
	return settings.Jobs[at], true
}

// outlives reports whether a step still happens under the other config, which stays as it is and has the last word on its jobs.
func outlives(step script.Step, own, other *messages.Settings) bool {
	defines := messages.JobID(cmp.Or(step.AddJob.Entry("id").Text, step.EditJob.Entry("id").Text, string(step.RemoveJob)))
	id := cmp.Or(defines, step.PauseJob, step.ResumeJob, step.Slot)
	was, inOwn := jobIn(own, id)
	job, inOther := jobIn(other, id)
	switch {
	case step.EditConfig.Shape != yamlfile.Null:
		return false
	case defines != "":
		return !inOwn && !inOther
	case step.Slot != "" && inOther:
		return !job.Paused && job.Schedule == was.Schedule
	default:
		return !job.Paused
	}
}

func assumed(own, other *script.Scenario) []string {
	stated := []string{}
	known := map[messages.JobID]bool{}
	for _, job := range own.Settings.Jobs {
		known[job.ID] = true
		if _, kept := jobIn(other.Settings, job.ID); !kept {
			stated = append(stated, string(job.ID)+" is not in the other config, so it does not run.")
		}
	}
	for _, step := range own.Steps {
		known[messages.JobID(step.AddJob.Entry("id").Text)] = true
	}
	for _, job := range other.Settings.Jobs {
		if !known[job.ID] {
			stated = append(stated, string(job.ID)+" is not in the scenario, so each of its runs succeeds.")
		}
	}
	if own.Config.Has("channels") && !other.Config.Has("channels") {
		stated = append(stated, "The other config has no channels, so no message is sent.")
	}
	if own.History != nil {
		stated = append(stated, "A run comes out as the real one nearest in time did, a model call uses its job's average tokens, and you act when you really did.")
	}
	return append(stated, other.Warnings...)
}

// Totals are what something cost the owner, in attention and in money.
type Totals = story.Totals

// Change is totals before and after.
type Change struct {
	Source string `json:"source,omitempty"`
	Before Totals `json:"before"`
	After  Totals `json:"after"`
}

// Compare returns the totals of two runs with [Options.Story], and the sources that differ, the most changed first.
func Compare(before, after Result) (total Change, sources []Change) {
	names := maps.Clone(before.story.Sources)
	maps.Copy(names, after.story.Sources)
	sources = []Change{}
	for _, name := range slices.Sorted(maps.Keys(names)) {
		if change := (Change{name, before.story.Sources[name], after.story.Sources[name]}); change.Before != change.After {
			sources = append(sources, change)
		}
	}
	size := func(c Change) int {
		moved := c.After.Lines + c.After.Messages - c.Before.Lines - c.Before.Messages
		return max(moved, -moved)
	}
	slices.SortStableFunc(sources, func(a, b Change) int { return cmp.Compare(size(b), size(a)) })
	return Change{Before: before.story.Total, After: after.story.Total}, sources
}

// Panel is a run with [Options.Story], under its title on a page.
type Panel struct {
	Title  string
	Result Result
}

// WritePage draws one or more runs side by side, as a page that needs no other file.
func WritePage(out io.Writer, panels ...Panel) error {
	drawn := make([]story.Panel, len(panels))
	for i, panel := range panels {
		drawn[i] = story.Panel{Title: panel.Title, Story: panel.Result.story, Violations: panel.Result.Violations}
	}
	return story.WritePage(out, drawn...)
}
