package ledger

import (
	"fmt"
	"slices"

	"github.com/pippa-runtime/pippa/actors/kit"
	"github.com/pippa-runtime/pippa/internal/rules/coop"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

const (
	// ticksBeforeRetry is how long a verification rests after an obstacle.
	ticksBeforeRetry = 6
	// maxQueued is how much of the queue one step looks at.
	maxQueued = 200
)

// gitWork is the calls under way. All that is still to do is in the store, so a restart picks it up.
type gitWork struct {
	// calls has at most one for each project.
	calls   []gitCall
	resting map[messages.VerificationID]bool
	tidying bool
}

type gitCall struct {
	about  messages.Verification
	cancel messages.Cancel
}

func concernsGit(change messages.Change) bool {
	switch change.Record.(type) {
	case messages.Verification, messages.Checkout:
		return true
	default:
		return false
	}
}

// startGitWork gives each project that has no call under way its next one.
func (l *ledger) startGitWork() {
	l.git.calls = slices.DeleteFunc(l.git.calls, func(call gitCall) bool {
		outdated := l.stored(call.about).Outdated
		if outdated {
			call.cancel()
		}
		return outdated
	})
	unfinished := slices.Collect(persistence.UnfinishedVerifications.Scan(l.Store, persistence.Range{Limit: maxQueued}))
	l.Metrics.Unlanded.Set(float64(len(unfinished)))
	if l.Draining() {
		return
	}
	l.tidy()
	for _, v := range unfinished {
		if !l.git.resting[v.ID] && !slices.ContainsFunc(l.git.calls, func(call gitCall) bool { return call.about.Project == v.Project }) {
			l.git.calls = append(l.git.calls, gitCall{v, l.callGit(v)})
		}
	}
}

func (l *ledger) stored(v messages.Verification) messages.Verification {
	return persistence.Verifications.MustGet(l.Store, v.Item, v.ID)
}

func (l *ledger) callGit(v messages.Verification) messages.Cancel {
	b := l.Batch()
	check, land := l.World.Check, l.World.Land
	if _, known := l.Settings().Projects[v.Project]; !known {
		obstacle := fmt.Sprintf("coop.projects in the config lacks %s", v.Project)
		check = answerWith[messages.CheckRequest](messages.CheckReply{Obstacle: obstacle})
		land = answerWith[messages.LandRequest](messages.LandReply{Obstacle: obstacle})
	}
	if v.Result == messages.CheckPending {
		request := l.rulesOn(b).CheckRequest(v)
		return kit.Call(l.Self, check, request, func(reply messages.CheckReply) {
			l.endCall(v, reply.Obstacle, func(rules coop.Ledger) { rules.Checked(l.stored(v), request.Project, reply) })
			l.Metrics.Verifications.WithLabelValues(checkLabel(reply)).Inc()
		})
	}
	// A landing that had started may be on the branch already, so git must still be asked about it.
	if v.Landing == messages.LandingWanted && l.rulesOn(b).TermsChanged(v) {
		// As after a tip that has moved, the work is checked again.
		land = answerWith[messages.LandRequest](messages.LandReply{})
	}
	request := l.rulesOn(b).StartLanding(v)
	l.Commit(b)
	return kit.Call(l.Self, land, request, func(reply messages.LandReply) {
		l.endCall(v, reply.Obstacle, func(rules coop.Ledger) { rules.LandingEnded(l.stored(v), reply) })
		l.Metrics.Landings.WithLabelValues(landLabel(reply)).Inc()
	})
}

func answerWith[Request, Reply any](reply Reply) messages.Call[Request, Reply] {
	return func(_ Request, done func(Reply)) messages.Cancel {
		done(reply)
		return func() {}
	}
}

func (l *ledger) endCall(v messages.Verification, obstacle string, record func(coop.Ledger)) {
	l.git.calls = slices.DeleteFunc(l.git.calls, func(call gitCall) bool { return call.about.ID == v.ID })
	if !l.stored(v).Unfinished() {
		l.startGitWork()
		return
	}
	if obstacle != "" {
		// The stop itself may be the obstacle, and the next start tries again.
		if l.Draining() {
			return
		}
		l.git.resting[v.ID] = true
		l.After(ticksBeforeRetry*l.Settings().Coop.Tick.Std(), func() {
			delete(l.git.resting, v.ID)
			l.startGitWork()
		})
	}
	b := l.Batch()
	record(l.rulesOn(b))
	l.followUp(b)
	l.Commit(b)
}

// tidy removes what one ended hold left. A failure costs only a stale branch, so it is not tried again.
func (l *ledger) tidy() {
	hold, found := persistence.First(persistence.Leftovers.Scan(l.Store, persistence.Range{Limit: 1}))
	if !found || l.git.tidying {
		return
	}
	l.git.tidying = true
	kit.Call(l.Self, l.World.Tidy, hold, func(err error) {
		l.git.tidying = false
		if err != nil && l.Draining() {
			return
		}
		if err != nil {
			l.Log.Warn("a hold's branch was not removed", "repo", hold.Repo, "branch", hold.Branch, "error", err)
		}
		b := l.Batch()
		persistence.Leftovers.Delete(b, hold.Branch)
		l.Commit(b)
		l.startGitWork()
	})
}

// obstacleLabel counts a call that git or the machine kept from having a result.
const obstacleLabel = "obstacle"

// checkLabel is the result under which a verification is counted.
func checkLabel(reply messages.CheckReply) string {
	if reply.Obstacle != "" {
		return obstacleLabel
	}
	return string(reply.Result)
}

// landLabel is the result under which an attempt to land is counted.
func landLabel(reply messages.LandReply) string {
	switch {
	case reply.Obstacle != "":
		return obstacleLabel
	case reply.Landed:
		return "landed"
	default:
		return "tip_moved"
	}
}
