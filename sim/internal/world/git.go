package world

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
	"github.com/pippa-runtime/pippa/sim/internal/check"
	"github.com/pippa-runtime/pippa/sim/internal/kernel"
	"github.com/pippa-runtime/pippa/sim/internal/script"
)

const unreadable = "the repository cannot be read"

// clash is how two changes that were made side by side, with the same clash, get along.
type clash int

const (
	noClash clash = iota
	conflicts
	failsTogether
)

// change is a worker's commit.
type change struct {
	item  messages.ItemID
	style script.Style
	clash clash
	// base is how many commits the branch had when the change was begun.
	base int
	// files and finds are set for a commit that a step describes.
	files []string
	finds messages.CheckResult
}

// repositories stands for git, for all projects.
type repositories struct {
	changes map[messages.CommitID]change
	merges  map[messages.CommitID]change
	// branches has each project's first-parent history, after its first commit.
	branches  map[messages.ProjectName][]messages.CommitID
	attempted map[messages.ItemID]bool
}

func newRepositories() repositories {
	return repositories{
		changes: map[messages.CommitID]change{}, merges: map[messages.CommitID]change{},
		branches: map[messages.ProjectName][]messages.CommitID{}, attempted: map[messages.ItemID]bool{},
	}
}

func commitNamed(serial string) messages.CommitID {
	return messages.CommitID(serial + strings.Repeat("a", 40-len(serial)))
}

func (w *World) tip(project messages.ProjectName) messages.CommitID {
	if history := w.git.branches[project]; len(history) > 0 {
		return history[len(history)-1]
	}
	return commitNamed("")
}

// commit is what a worker has made of a hold. Only an item's first commit can clash, so honest work gets through.
func (k *worker) commit(held *hold) messages.CommitID {
	if held.Checkout == nil {
		return ""
	}
	made := change{item: held.Item, style: k.Style, base: held.base}
	if !k.git.attempted[held.Item] {
		made.clash = kernel.Pick(k.whims, conflicts, failsTogether)
	}
	id := commitNamed(k.next())
	k.git.changes[id], k.git.attempted[held.Item] = made, true
	return id
}

// commitAsWritten makes the commit that a step's report names by its first few digits.
func (w *World) commitAsWritten(sent *messages.ReportWork, move *script.CoopMove) messages.CommitID {
	const mostDigits = 8
	if sent.Report.Commit == "" || len(sent.Report.Commit) > mostDigits {
		return sent.Report.Commit
	}
	made := change{item: sent.Item, files: slices.Clone(move.Files), finds: move.Finds}
	for n := range move.MoreFiles {
		made.files = append(made.files, fmt.Sprintf("generated/%d.go", n+1))
	}
	id := commitNamed(string(sent.Report.Commit))
	w.git.changes[id] = made
	return id
}

// gitCall has the checker watch a call from its start to its answer.
func (w *World) gitCall(about string, fault script.Fault, takes messages.Duration, deliver func()) messages.Cancel {
	if !w.node.Running() {
		return func() {}
	}
	ended := w.check.GitCalled(about)
	cancel := w.answerLater(fault, takes, func() {
		ended()
		deliver()
	})
	return func() {
		ended()
		cancel()
	}
}

// baseOf is where a worker that begins now starts from.
func (w *World) baseOf(binding messages.Binding) int {
	if binding.Checkout == nil {
		return 0
	}
	return len(w.git.branches[binding.Checkout.Project])
}

func (w *World) checkCommit(request messages.CheckRequest, done func(messages.CheckReply)) messages.Cancel {
	project, made := request.Project, w.git.changes[request.Commit]
	w.kernel.Record("check", request.Commit)
	w.tally.Add("coop.checks")
	answer := w.answer(find(w.scenario.Commands, "", project.Check))
	if w.strike("", script.GitOutage) != "" {
		return w.gitCall(string(project.Name), "", answer.Takes, func() { done(messages.CheckReply{Obstacle: unreadable}) })
	}
	found := messages.Finding{
		Result: cmp.Or(made.finds, messages.CheckPassed), Tip: w.tip(project.Name), Merge: commitNamed(w.next()),
		Files: append([]string{"main.go"}, made.files...), Output: spoken(answer), Diff: "+++ b/main.go",
	}
	clashes := made.clash != noClash && slices.ContainsFunc(w.git.branches[project.Name][made.base:], func(merge messages.CommitID) bool {
		return w.git.merges[merge].clash == made.clash
	})
	tampers := made.style == script.Tampers && len(project.Protect) > 0
	switch {
	case made.finds == messages.CheckUnusable:
		found.Merge, found.Files = "", nil
	case clashes && made.clash == conflicts, made.finds == messages.CheckConflict:
		found.Result, found.Merge, found.Output = messages.CheckConflict, "", "CONFLICT in main.go"
	case clashes, made.style == script.Lies, answer.Exit != 0:
		found.Result, found.Output = messages.CheckFailed, "A test fails."
	case tampers:
		found.Files = append(found.Files, strings.ReplaceAll(project.Protect[0], "*", "x"))
	}
	if found.Merge != "" {
		w.git.merges[found.Merge] = made
	}
	return w.gitCall(string(project.Name), w.strike(answer.Fault), answer.Takes, func() {
		w.check.MergeChecked(check.Merge{Item: made.item, Commit: request.Commit, Finding: found, Tampers: tampers})
		done(messages.CheckReply{Finding: found})
	})
}

// land moves the branch at once and answers later, so whatever happens between the two finds it moved.
func (w *World) land(request messages.LandRequest, done func(messages.LandReply)) messages.Cancel {
	project := request.Project.Name
	w.kernel.Record("land", request.Merge)
	var reply messages.LandReply
	var fault script.Fault
	switch {
	case slices.Contains(w.git.branches[project], request.Merge):
		reply.Landed = true
	case w.tip(project) != request.Tip:
	case w.strike("", script.DirtyCheckout) != "":
		reply.Obstacle = fmt.Sprintf("%s is checked out with uncommitted work", request.Project.Branch)
	default:
		w.check.BranchMoved(w.tip(project), request.Merge)
		w.git.branches[project] = append(w.git.branches[project], request.Merge)
		w.tally.Add("coop.landings")
		reply.Landed = true
		if w.strike("", script.CrashInLanding) != "" {
			delete(w.faultsUntil, script.CrashInLanding)
			fault = w.strike(script.Crash)
		}
	}
	return w.gitCall(string(project), fault, w.answer(find(w.scenario.Commands, "", script.ForLandings)).Takes, func() { done(reply) })
}

func (w *World) tidy(hold messages.Checkout, done func(error)) messages.Cancel {
	w.kernel.Record("tidy", hold.Branch)
	w.check.BranchRemoved(hold.Branch)
	var err error
	if w.strike("", script.GitOutage) != "" {
		err = errors.New(unreadable)
	}
	return w.gitCall("ended holds", "", w.answer(find(w.scenario.Commands, "", script.ForTidying)).Takes, func() { done(err) })
}

func (w *World) actOnProject(cue script.Cue) {
	switch {
	case cue.CommitTo != "":
		w.git.branches[cue.CommitTo] = append(w.git.branches[cue.CommitTo], commitNamed(w.next()))
	case cue.ApproveItem != "":
		insist(w, messages.Ledger, func() messages.Request[messages.Verification] { return &messages.AcceptChange{Item: cue.ApproveItem} }, nil)
	case cue.OverrideItem != "":
		w.look(func(store persistence.Reader) {
			item := persistence.Items.GetOrZero(store, cue.OverrideItem)
			closing := messages.Decision{
				Item: cue.OverrideItem, Action: messages.ActionClose, Reason: "The check is wrong.", Override: true,
				Binding: item.BindingID, Generation: item.Generation,
			}
			insist(w, messages.Ledger, func() messages.Request[[]messages.CoopEvent] {
				return &messages.Decide{Decisions: []messages.Decision{closing}}
			}, nil)
		})
	}
}
