package messages

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// ProjectName is a key of coop.projects.
type ProjectName string

// Project is an entry of coop.projects: a git repository whose items are checked and landed.
type Project struct {
	Name ProjectName
	// Repo is an absolute path.
	Repo   string
	Branch string
	// Check is a shell command, which passes by exiting 0 within Timeout.
	Check   string
	Timeout Duration
	Workers []Sender
	// Protect has patterns of the paths that only the owner lets change.
	Protect []string
}

// Admits reports whether the worker may take the project's items.
func (p Project) Admits(worker Sender) bool { return slices.Contains(p.Workers, worker) }

// Terms is a digest of all that a verification's result depends on.
func (p Project) Terms() string {
	return Digest(append([]string{p.Repo, p.Branch, p.Check}, p.Protect...)...)
}

// CommitID is a git commit's full name, in lower-case hexadecimal.
type CommitID string

// Valid reports whether the id is a full SHA-1 or SHA-256 name, which git cannot take for an option or a ref.
func (id CommitID) Valid() bool {
	return (len(id) == 40 || len(id) == 64) && strings.Trim(string(id), "0123456789abcdef") == ""
}

// Short is the id as people read it.
func (id CommitID) Short() string { return string(id[:min(len(id), 10)]) }

// Checkout tells the holder of a project's item where to work.
type Checkout struct {
	Project ProjectName `json:"project"`
	Repo    string      `json:"repo" doc:"The repository's path on the node's machine"`
	Base    string      `json:"base" doc:"The project's branch: start from its tip, and never commit to it"`
	Branch  string      `json:"branch" doc:"The branch for this hold's commits. It is deleted when the hold ends"`
}

// HoldBranch is the branch of one hold on an item.
func HoldBranch(item ItemID, generation int) string {
	return fmt.Sprintf("pippa/%s-%d", item, generation)
}

// WorktreeName is the last part of the path of the hold's worktree. The engine
// removes a worktree that a dead worker left only if it has this name.
func (c Checkout) WorktreeName() string { return strings.ReplaceAll(c.Branch, "/", "-") }

// VerificationID names a verification.
type VerificationID string

// CheckResult is what the engine found of a commit.
type CheckResult string

// The results.
const (
	CheckPending CheckResult = "pending"
	CheckPassed  CheckResult = "passed"
	CheckFailed  CheckResult = "failed"
	// CheckConflict means that the commit does not merge onto the tip.
	CheckConflict CheckResult = "conflict"
	// CheckUnusable means that the repository lacks the commit, or that it changes nothing.
	CheckUnusable CheckResult = "unusable"
	// CheckDropped means that the hold ended, or the work changed, before there was a result.
	CheckDropped CheckResult = "dropped"
)

// LandingState is how far a verification's merge is on its way to the branch.
type LandingState string

// The states. It is empty until the item is closed.
const (
	LandingWanted LandingState = "wanted"
	// LandingStarted is recorded before git is asked to move the branch. From then on the item cannot change until git has answered.
	LandingStarted LandingState = "started"
	Landed         LandingState = "landed"
)

// Verification is the engine's own record of merging a commit onto the tip and running the check.
type Verification struct {
	ID      VerificationID `json:"id"`
	Item    ItemID         `json:"item_id,omitempty"`
	Project ProjectName    `json:"project,omitempty"`
	Report  SourceID       `json:"report_id" doc:"The final report that named the commit"`
	Commit  CommitID       `json:"commit"`
	Finding
	MoreFiles int    `json:"more_files,omitempty" doc:"How many changed files are not listed"`
	Terms     string `json:"terms,omitempty" doc:"A digest of the project's repo, branch, check and protect when the check began"`

	Protected  []string     `json:"protected,omitempty" doc:"The changed files that the project protects"`
	Accepted   bool         `json:"accepted,omitempty" doc:"The owner accepted the change to the protected files"`
	Overridden bool         `json:"overridden,omitempty" doc:"The owner closed the item whatever the check says"`
	Landing    LandingState `json:"landing,omitempty" doc:"wanted, started or landed"`
	Outdated   bool         `json:"outdated,omitempty" doc:"The work, the hold or the tip has changed since, so nothing rests on it"`
	// Obstacle is not the worker's fault, so the engine keeps trying.
	Obstacle string    `json:"obstacle,omitempty" doc:"What keeps the engine from checking or landing it"`
	At       time.Time `json:"at,omitzero"`
}

// Finding is what came of one merge and check.
type Finding struct {
	Result CheckResult `json:"result" doc:"pending, passed, failed, conflict, unusable or dropped"`
	Tip    CommitID    `json:"tip,omitempty" doc:"Where the project's branch was"`
	Merge  CommitID    `json:"merge,omitempty" doc:"The merge that was checked, and that a landing moves the branch to"`
	Output string      `json:"output,omitempty"`
	Files  []string    `json:"files,omitempty" doc:"What the merge changes"`
	Diff   string      `json:"diff,omitempty" doc:"The start of the merge's diff"`
}

// AwaitsOwner reports whether the check passed on a change to protected files that the owner has yet to accept.
func (v Verification) AwaitsOwner() bool {
	return v.Result == CheckPassed && len(v.Protected) > 0 && !v.Accepted && !v.Overridden && !v.Outdated
}

// Passed reports whether the work may be closed as done.
func (v Verification) Passed() bool {
	return v.Result == CheckPassed && !v.AwaitsOwner() && !v.Outdated
}

// Unfinished reports whether the engine has yet to check or to land it.
func (v Verification) Unfinished() bool {
	return v.Result == CheckPending || v.Landing == LandingWanted || v.Landing == LandingStarted
}

// Lapsed is the verification once nothing may rest on it.
func (v Verification) Lapsed() Verification {
	if v.Result == CheckPending {
		v.Result = CheckDropped
	}
	v.Outdated, v.Landing, v.Obstacle = true, "", ""
	return v
}

// Standing is the result and what has come of it, in words.
func (v Verification) Standing() string {
	text := string(v.Result)
	if v.Overridden {
		text += ", overridden by the owner"
	}
	switch {
	case v.Landing == Landed:
		text += ", landed"
	case v.Landing != "":
		text += ", to be landed"
	case v.AwaitsOwner():
		text += ", but it changes protected files"
	case v.Outdated && v.Result == CheckPassed:
		text += ", outdated"
	}
	return text
}

// NewestVerification is nil if the detail shows none.
func (d ItemDetail) NewestVerification() *Verification {
	if len(d.Verifications) == 0 {
		return nil
	}
	return &d.Verifications[len(d.Verifications)-1]
}

// SeenCommit is what the owner may send with an acceptance.
type SeenCommit struct {
	Commit CommitID `json:"commit,omitempty" doc:"The commit that you looked at, or the start of its name. If another waits, that is a conflict"`
}

// AcceptChange tells the [Ledger] that the owner accepts an item's change to protected files.
type AcceptChange struct {
	Reply[Verification]
	Item ItemID
	// Commit, if it is set, is the one that the owner looked at, or the start of its name.
	Commit CommitID
}

// CheckRequest asks for a commit to be merged onto the project's tip, away from the branch, and checked there.
type CheckRequest struct {
	Project Project
	Commit  CommitID
	// Message is that of the merge commit.
	Message string
	// MayBeEmpty is set for work that is closed, since the same change may have reached the branch another way.
	MayBeEmpty bool
}

// CheckReply answers a [CheckRequest]. With an Obstacle, nothing was found out about the commit.
type CheckReply struct {
	Finding
	Obstacle string
}

// LandRequest asks for the project's branch to move from Tip to Merge. Asking again is harmless.
type LandRequest struct {
	Project    Project
	Tip, Merge CommitID
}

// LandReply answers a [LandRequest]. If the merge has not landed and there is no Obstacle, the tip has moved.
type LandReply struct {
	Landed   bool
	Obstacle string
}
