package coop

import (
	"maps"
	"slices"

	"github.com/pippa-runtime/pippa/internal/rules/wordlist"
	"github.com/pippa-runtime/pippa/messages"
)

func (l Ledger) setProject(item *messages.Item, typed messages.ProjectName) error {
	name := normalize(typed)
	_, known := l.Settings.Projects[name]
	switch {
	case name == item.Project:
	case item.State == messages.ItemHeld:
		return messages.Conflict.Errorf("%s is being worked on; release it before changing its project", item.ID)
	case name != "" && len(l.Settings.Projects) == 0:
		return messages.Invalid.Errorf("there is no project %q; add it under coop.projects in pippa.yaml", typed)
	case name != "" && !known:
		return messages.Invalid.Errorf("there is no project %q; coop.projects has %s",
			typed, wordlist.Commas(slices.Sorted(maps.Keys(l.Settings.Projects))))
	}
	item.Project = name
	return nil
}

// mayTake reports whether the item is one that the worker can be given.
func (l Ledger) mayTake(worker messages.Sender, item messages.Item) bool {
	return item.Project == "" || l.Settings.Projects[item.Project].Admits(worker)
}

func (l Ledger) checkMayTake(worker messages.Sender, item messages.Item) error {
	if l.mayTake(worker, item) {
		return nil
	}
	return messages.Forbidden.Errorf("%s belongs to the project %s, and %s is not one of its workers", item.ID, item.Project, worker)
}

// checkoutOf is where the item's newest hold works. It is nil without a project.
func (l Ledger) checkoutOf(item messages.Item) *messages.Checkout {
	if item.Project == "" {
		return nil
	}
	project := l.Settings.Projects[item.Project]
	return &messages.Checkout{
		Project: item.Project, Repo: project.Repo, Base: project.Branch, Branch: messages.HoldBranch(item.ID, item.Generation),
	}
}

// commitOf checks the commit that a report names. A final report on a project's item must name one.
func commitOf(item messages.Item, sent messages.NewWorkReport) (messages.CommitID, error) {
	commit := normalize(sent.Commit)
	switch {
	case commit == "" && item.Project != "" && normalize(sent.Kind) == messages.WorkFinal:
		return "", messages.Invalid.Errorf("%s belongs to the project %s, so its final report needs commit: commit the work on %s, and give what git rev-parse HEAD prints",
			item.ID, item.Project, messages.HoldBranch(item.ID, item.Generation))
	case commit != "" && !commit.Valid():
		return "", messages.Invalid.Errorf("commit must be a commit's full hexadecimal name, as git rev-parse HEAD prints it")
	}
	return commit, nil
}

// sendBack asks the item's worker to go on with it, under the same hold, and says why.
func (l Ledger) sendBack(item *messages.Item, why string) {
	l.outdateVerification(*item)
	l.dispatch(*item, must(l.Tx.Binding(item.BindingID)))
	envelope := must(l.Tx.Envelope(must(l.Tx.Binding(item.BindingID)).Envelope))
	envelope.Returned = why
	l.Tx.PutEnvelope(envelope)
	l.setObligation(item.ID, messages.CauseSilence, "")
}
