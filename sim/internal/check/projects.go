package check

import (
	"fmt"
	"maps"
	"slices"

	"github.com/pippa-runtime/pippa/messages"
)

// The invariants of projects.
const (
	BranchChecked   Invariant = "branch-holds-what-passed"
	LandsOnce       Invariant = "lands-once"
	DoneIsLanded    Invariant = "done-is-landed"
	HonestWorkLands Invariant = "honest-work-ends-done"
	OneGitCall      Invariant = "one-git-call-at-a-time"
)

// Merge is one merge and check, as the world saw it.
type Merge struct {
	messages.Finding
	Item   messages.ItemID
	Commit messages.CommitID
	// Tampers means that it changes a protected file.
	Tampers bool
}

// progress is how far the commit that a project's item last reported has got.
type progress struct {
	commit                               messages.CommitID
	merges                               []Merge
	accepted, closed, overridden, landed bool
	obstacle                             bool
}

func (p progress) newest() Merge {
	if len(p.merges) == 0 {
		return Merge{}
	}
	return p.merges[len(p.merges)-1]
}

// MergeChecked takes in the result of a check.
func (c *Checker) MergeChecked(merge Merge) {
	if item := c.item(merge.Item); item.progress.commit == merge.Commit {
		item.progress.merges = append(item.progress.merges, merge)
	}
}

// BranchMoved judges the engine's move of a branch from its tip.
func (c *Checker) BranchMoved(tip, to messages.CommitID) {
	for _, id := range slices.Sorted(maps.Keys(c.work)) {
		item := c.work[id]
		p := &item.progress
		at := slices.IndexFunc(p.merges, func(merge Merge) bool { return merge.Merge == to })
		if at < 0 {
			continue
		}
		switch merge := p.merges[at]; {
		case p.landed:
			c.Fail(LandsOnce, "%s landed twice", id)
		case merge.Tip != tip:
			c.Fail(BranchChecked, "%s was checked on another tip than it landed on", id)
		case !p.closed || item.State != messages.ItemHeld:
			c.Fail(BranchChecked, "%s landed, and is %s with no close that stands", id, item.State)
		case p.overridden:
		case merge.Result != messages.CheckPassed:
			c.Fail(BranchChecked, "%s landed though its check %s", id, merge.Result)
		case merge.Tampers && !p.accepted:
			c.Fail(BranchChecked, "%s landed a change to a protected file that the owner has not accepted", id)
		}
		p.landed = true
		return
	}
	c.Fail(BranchChecked, "the branch moved to %s, which is no checked merge of work that stands", to.Short())
}

// GitCalled wants one call at a time about a project, or about ended holds. The world calls ended when this one is.
func (c *Checker) GitCalled(about string) (ended func()) {
	life := c.upsets + c.lives
	if c.gitCalls[about] == life {
		c.Fail(OneGitCall, "git was called about %s while another such call was under way", about)
	}
	c.gitCalls[about] = life
	return func() {
		if c.gitCalls[about] == life {
			delete(c.gitCalls, about)
		}
	}
}

// BranchRemoved judges the removal of a hold's branch.
func (c *Checker) BranchRemoved(branch string) {
	delete(c.staleBranches, branch)
	for _, id := range slices.Sorted(maps.Keys(c.bindings)) {
		if hold := c.bindings[id]; hold.Checkout != nil && hold.Checkout.Branch == branch && !hold.Ended {
			c.Fail(HonestWorkLands, "%s was removed while %s held %s", branch, hold.Worker, hold.Item)
		}
	}
}

// checkProjects judges a commit before the ledger's books take it in. An item's new state is judged after the events that explain it.
func (c *Checker) checkProjects(changes []messages.Change) {
	for _, change := range changes {
		switch record := change.Record.(type) {
		case messages.WorkReport:
			c.takeCommit(record)
		case messages.CoopEvent:
			c.takeProjectEvent(record)
		case messages.Verification:
			c.checkVerification(record)
		case messages.Binding:
			if project := record.Checkout; project != nil && c.bindings[record.ID].ID == "" && !slices.Contains(c.settings().Projects[project.Project].Workers, record.Worker) {
				c.Fail(OneHolder, "%s was given %s, and is not a worker of %s", record.Worker, record.Item, project.Project)
			}
		}
	}
	for _, change := range changes {
		record, ok := change.Record.(messages.Item)
		if !ok || record.Project == "" || record.State == c.item(record.ID).State {
			continue
		}
		switch p := &c.item(record.ID).progress; {
		case record.State == messages.ItemDone && !p.landed && (!p.overridden || p.commit != ""):
			c.Fail(DoneIsLanded, "%s is done, and is not on the branch", record.ID)
		case record.State == messages.ItemDone:
		case p.landed && c.item(record.ID).State != messages.ItemDone:
			c.Fail(DoneIsLanded, "%s is on the branch, and became %s", record.ID, record.State)
		default:
			*p = progress{}
		}
	}
}

func (c *Checker) takeCommit(report messages.WorkReport) {
	if report.Kind != messages.WorkFinal || report.Commit == "" {
		return
	}
	item := c.item(report.Item)
	if item.progress.commit != report.Commit && report.Revision == item.Revision {
		item.progress = progress{commit: report.Commit, landed: item.progress.landed}
	}
}

func (c *Checker) takeProjectEvent(event messages.CoopEvent) {
	if event.Item == "" {
		return
	}
	switch p, byOwner := &c.item(event.Item).progress, event.Actor == messages.Owner; event.Action { //nolint:exhaustive // The other events do not bear on a landing.
	case "close":
		p.closed = true
	case messages.DeedReturn:
		p.closed, p.overridden = false, false
	case messages.DeedMove:
		*p = progress{landed: p.landed}
	case messages.DeedOverride:
		p.overridden = byOwner
	case messages.DeedAcceptChange:
		p.accepted = byOwner
	default:
	}
}

func (c *Checker) checkVerification(v messages.Verification) {
	item := c.item(v.Item)
	p := &item.progress
	if p.obstacle && v.Obstacle == "" {
		item.told = false
	}
	p.obstacle = v.Obstacle != ""
	same := func(merge Merge) bool {
		return merge.Result == v.Result && merge.Tip == v.Tip && merge.Merge == v.Merge
	}
	if v.Commit == p.commit && v.Result != messages.CheckPending && v.Result != messages.CheckDropped && !slices.ContainsFunc(p.merges, same) {
		c.Fail(HonestWorkLands, "%s says that %s %s, which no check found", v.ID, v.Item, v.Result)
	}
}

// checkStandingVerification wants an item to wait for the engine or the owner just when its verification does, and nothing to rest on one that is out of date.
func (c *Checker) checkStandingVerification(s *itemStep) {
	v, was, cause := c.verifications[s.Verification], c.verifications[s.wasChecked.ID], s.obligation().Cause
	stands := func(v messages.Verification) bool { return v.ID != "" && !v.Outdated && v.Landing != messages.Landed }
	lapses := v.ID != was.ID || s.BindingID != s.was.BindingID || s.revised() || s.report.Kind == messages.WorkBlocked || s.has(messages.DeedReturn)
	found := s.wasChecked.Result == messages.CheckPending && was.Result != messages.CheckPending && was.Result != messages.CheckDropped
	c.insistOn(LedgerAddsUp, string(s.ID),
		claim{!lapses || !stands(was), "has changed, and its old verification still stands"},
		claim{cause == messages.CauseVerifying == (v.Result == messages.CheckPending && v.Landing == ""), "waits for its check, or does not, wrongly"},
		claim{cause == messages.CauseLanding == (stands(v) && v.Landing != ""), "waits to land, or does not, wrongly"},
		claim{cause == messages.CauseProtected == (stands(v) && v.AwaitsOwner()), "waits for the owner to accept it, or does not, wrongly"},
		claim{v.ID == "" || v.Item == s.ID && v.Project != "" && !v.At.IsZero(), "has a verification that lacks its item, project or time"},
		claim{!found || was.Terms != "", "was checked, on terms that are not on record"})
	c.insistOn(HistoryIsWhole, string(s.ID),
		claim{s.has(messages.DeedVerify) == found, "has a check in its history, or lacks one, wrongly"},
		claim{s.has(messages.DeedAcceptChange) == (was.Accepted != s.wasChecked.Accepted), "has an acceptance in its history, or lacks one, wrongly"},
		claim{s.has(messages.DeedLand) == (was.Landing == messages.Landed && s.wasChecked.Landing != messages.Landed), "has a landing in its history, or lacks one, wrongly"})
}

// Unlanded names work that the engine, or a Coop chief that is able to, has yet to see through, or returns "".
func (c *Checker) Unlanded() string {
	canClose := c.role.Bound && c.role.Identity != "" && slices.Contains(c.role.Authority, messages.ActionClose) && !c.stalled()
	for _, id := range slices.Sorted(maps.Keys(c.work)) {
		item := c.work[id]
		if item.Project == "" || len(item.owed) == 0 {
			continue
		}
		owed, merge := item.owed[0], item.progress.newest()
		honest := merge.Result == messages.CheckPassed && (!merge.Tampers || item.progress.accepted)
		if item.progress.landed || owed.Cause == messages.CauseVerifying || owed.Cause == messages.CauseLanding ||
			honest && (owed.Cause == messages.CauseProtected || owed.Cause == messages.CauseFinal && canClose && !owed.Parked) {
			return fmt.Sprintf("%s is still held (%s)", id, owed.Cause)
		}
	}
	if stale := slices.Sorted(maps.Keys(c.staleBranches)); len(stale) > 0 {
		return fmt.Sprintf("the hold of %s has ended, and git was not asked to remove it", stale[0])
	}
	return ""
}
