package check

import (
	"reflect"
	"slices"
	"strings"

	"github.com/pippa-runtime/pippa/messages"
)

// briefing is what a run must be told, as things stood when it started.
type briefing struct {
	previous messages.RunID
	// followed means that another job runs after this one.
	followed bool
	// prechecked is what its precheck printed.
	prechecked string
}

// owesReceipt reports whether the run's model must be asked for one.
func (r *run) owesReceipt() bool { return eligible(r.job) || r.followed }

// checkRunRecord wants a run that has a new state to carry what that state means.
func (c *Checker) checkRunRecord(r *run) {
	problem := ""
	switch {
	case r.State == messages.RunWaiting:
		if !r.StartedAt.IsZero() || r.Status != "" || r.ScheduledAt.IsZero() {
			problem = "has a start or a status, or no slot"
		}
	case r.State == messages.RunRunning:
		problem = c.startProblem(r)
	case r.decided != c.commits:
	case !c.about(r.EndedAt, 0):
		problem = "says that it ended at " + stamp(r.EndedAt)
	case r.State == messages.RunReporting:
		problem = outcomeProblem(r)
		if r.Status == "success" {
			c.successes++
		}
	case string(r.Status) != string(r.State) || r.Summary == "":
		problem = "has the status " + string(r.Status) + ", or gives no reason"
	case r.State == messages.RunMissed && (r.Missed < 1 || r.MissedFrom.IsZero() || r.MissedFrom.After(r.ScheduledAt)):
		problem = "does not say which slots it stands for"
	}
	if problem != "" {
		c.Fail(RunRecordTrue, "%s of %s is %s, and %s", r.ID, r.Job, r.State, problem)
	}
}

// startProblem also notes what the run must be told.
func (c *Checker) startProblem(r *run) string {
	kept := c.memories[r.Job]
	switch {
	case kept == nil || kept.away:
		return "its job is gone"
	case !c.about(r.StartedAt, 0):
		return "says that it started at " + stamp(r.StartedAt)
	case !reflect.DeepEqual(r.job, kept.record.Job):
		return "its definition is not the job's"
	}
	r.previous = kept.worked
	r.followed = slices.ContainsFunc(c.jobOrder, func(other *job) bool { return other.After == r.Job })
	return ""
}

func outcomeProblem(r *run) string {
	channel, _ := r.job.Notify.Channel()
	switch {
	case r.Definition == nil || r.StartedAt.IsZero() || r.Gate == "" || r.Status == "":
		return "lacks its definition, start, gate or status"
	case r.Summary == "" && (actionable(r.Status) || r.Receipt == nil):
		return "has no summary"
	case (r.Gate == messages.GateRetrying) == r.RetryAt.IsZero():
		return "its gate and its next try disagree"
	case r.Notified != "" && r.Notified != channel:
		return "notifies " + string(r.Notified)
	case r.Failure != "" && r.Receipt != nil, r.Failure == "" && r.said != nil && r.Receipt == nil:
		return "must have a receipt exactly if its worker finished"
	case r.Receipt != nil && r.Queue == nil && r.Summary != r.Receipt.Summary:
		return "its summary is not its receipt's"
	case r.Queue != nil && r.Queue.After == nil && r.Failure != messages.FailPanic:
		return "did not read its queue after its work"
	case r.Failure == "" && r.job.Queue != "" && r.Queue == nil:
		return "never read its queue"
	}
	return ""
}

// checkPrompt wants a run's turn to be its job's, and to tell of its previous run and of what its precheck printed.
func (c *Checker) checkPrompt(r *run, turn messages.Turn) {
	rest, isPrompt := strings.CutPrefix(turn.Text, r.job.Prompt)
	_, afterPrecheck, _ := strings.Cut(rest, "precheck printed")
	switch previous := c.runs[r.previous]; {
	case !isPrompt || turn.Model != r.job.Model || turn.Timeout != r.job.TimeLimit() || !slices.Equal(turn.Tools, r.job.Tools):
		c.Fail(RunIsTold, "the turn of %s lacks its job's prompt, model, timeout or tools", r.ID)
	case previous != nil && !strings.Contains(rest, "("+string(previous.ID)+","), previous != nil && !strings.Contains(rest, "ended "+string(previous.Status)):
		c.Fail(RunIsTold, "%s is not told that %s ended %s", r.ID, previous.ID, previous.Status)
	case !strings.Contains(afterPrecheck, plainStart(strings.TrimSpace(r.prechecked))):
		c.Fail(RunIsTold, "%s is not told that its precheck printed %.80q", r.ID, r.prechecked)
	}
}
