package doctor

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/pippa-runtime/pippa/internal/outbound/confine"
	"github.com/pippa-runtime/pippa/internal/outbound/git"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

func (e *exam) projects(ctx context.Context) {
	for _, name := range slices.Sorted(maps.Keys(e.Settings.Projects)) {
		project := e.Settings.Projects[name]
		tip, err := git.Tip(ctx, project)
		if err != nil {
			e.add(Problem, topicCoop, fmt.Sprintf("project %s: %v", name, err), "correct its repo and branch under coop.projects; git 2.31 or later must be on the PATH")
		} else {
			e.fine(topicCoop, "project %s: %s is at %s", name, project.Branch, tip.Short())
		}
		for _, worker := range project.Workers {
			if e.Store != nil && !persistence.Keys.Has(e.Store, worker) {
				e.add(Warning, topicCoop, fmt.Sprintf("project %s: its worker %s has no key", name, worker),
					fmt.Sprintf("run `pippa key create %s --role worker`", worker))
			}
		}
	}
	if len(e.Settings.Projects) > 0 && !confine.Available() {
		e.add(Warning, topicCoop, "this system has no Landlock, so a check can read and write the data directory",
			"have each project's check start a container, or run as another user")
	}
	if e.Store == nil {
		return
	}
	e.unknownProjects()
	for v := range persistence.UnfinishedVerifications.Scan(e.Store, persistence.Range{}) {
		if v.Obstacle != "" {
			e.add(Problem, topicCoop, fmt.Sprintf("%s is held up: %s", v.Item, v.Obstacle), "put that right; the engine keeps trying")
		}
	}
}

// unknownProjects names the first open item of each project that the config lacks. No worker may take those.
func (e *exam) unknownProjects() {
	named := map[messages.ProjectName]bool{"": true}
	for item := range persistence.ItemsByState.Scan(e.Store, persistence.Under(messages.ItemOpen)) {
		if _, known := e.Settings.Projects[item.Project]; !known && !named[item.Project] {
			named[item.Project] = true
			e.add(Problem, topicCoop, fmt.Sprintf("%s belongs to the project %s, which the config lacks", item.ID, item.Project),
				"put it back under coop.projects, or change the project of its items with `pippa coop edit ITEM --project NAME`")
		}
	}
}
