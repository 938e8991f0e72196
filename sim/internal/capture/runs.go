package capture

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/sim/internal/script"
)

// margin is how near to a step a run must come for its exact times to matter.
const margin = time.Second

var exitCause = regexp.MustCompile(`(?s)exit status (\d{1,3})[^:]*(?:: (.*))?`)

// exitOf reads a command's exit status and last words from its run's summary.
func (c *capture) exitOf(run messages.Run) (status int, said string) {
	found := exitCause.FindStringSubmatch(run.Summary)
	if found == nil {
		return 2, c.summary(strings.TrimPrefix(run.Summary, "it reported a failure: "))
	}
	status, _ = strconv.Atoi(found[1])
	return max(status, 1), c.summary(found[2])
}

// addRuns lists each job's runs. Those in a row that came out the same, far from any step, share an entry.
func (c *capture) addRuns() {
	modelDown := map[messages.RunID]bool{}
	for _, turn := range c.turns {
		if turn.ModelDown != "" {
			modelDown[messages.RunID(turn.ID)] = true
		}
	}
	var moments []time.Time
	for _, next := range c.steps {
		moments = append(moments, next.at, next.at.Add(next.For.Std()))
	}
	for _, run := range c.runs {
		if run.State == messages.RunSkipped {
			moments = append(moments, run.ScheduledAt)
		}
	}
	slices.SortFunc(moments, time.Time.Compare)

	byJob, canJoin := map[messages.JobID][]script.PastRun{}, map[messages.JobID]bool{}
	for _, run := range c.runs {
		if !c.chosen[run.Job] || !c.within(run.ScheduledAt) {
			continue
		}
		if passed, near := c.passedSlots(run); near {
			byJob[run.Job], canJoin[run.Job] = append(byJob[run.Job], passed), false
		}
		if !hasWorker(run) {
			continue
		}
		past, listed := c.pastRun(run, modelDown[run.ID]), byJob[run.Job]
		next, _ := slices.BinarySearchFunc(moments, run.ScheduledAt.Add(-margin), time.Time.Compare)
		alone := !run.Manual && !past.Changed && !past.Cut &&
			(next == len(moments) || moments[next].After(run.EndedAt.Add(margin+past.Takes.Std())))
		if last := len(listed) - 1; alone && canJoin[run.Job] && alike(listed[last], past) {
			listed[last].Until, listed[last].Times, listed[last].Waits = past.At, max(listed[last].Times, 1)+1, 0
			continue
		}
		byJob[run.Job], canJoin[run.Job] = append(listed, past), alone
	}
	for _, job := range sortedKeys(byJob) {
		c.history.Runs = append(c.history.Runs, byJob[job]...)
	}
}

// passedSlots reports true for slots that were skipped or missed within moments of a crash, where the replay may be quick enough to run them.
func (c *capture) passedSlots(run messages.Run) (script.PastRun, bool) {
	const moments = 10 * time.Second
	first := cmp.Or(run.MissedFrom, run.ScheduledAt)
	if !run.HasSlot() || !run.StartedAt.IsZero() || run.WhilePaused > 0 || run.EndedAt.Sub(first) > moments {
		return script.PastRun{}, false
	}
	passed := script.PastRun{Job: c.job(run.Job), At: c.instant(first), Passed: true}
	if run.Missed > 1 {
		passed.Until, passed.Times = c.instant(run.ScheduledAt), run.Missed
	}
	next, _ := slices.BinarySearchFunc(c.crashes, first.Add(-moments), time.Time.Compare)
	return passed, next < len(c.crashes) && c.crashes[next].Before(first.Add(moments))
}

// hasWorker reports whether the run started a command or asked a model.
func hasWorker(run messages.Run) bool {
	job := run.Definition
	return job != nil && !run.StartedAt.IsZero() && !job.Expect && run.Failure != messages.FailTrigger &&
		(job.Action() != messages.DoRemind || job.Precheck != "" || job.Watch != "")
}

func alike(first, next script.PastRun) bool {
	similar := (first.Takes - next.Takes).Std().Abs() <= max(margin, min(first.Takes, next.Takes).Std())
	next.At, next.Until, next.Times, next.Waits, next.Takes = first.At, first.Until, first.Times, first.Waits, first.Takes
	return similar && first == next
}

func (c *capture) pastRun(run messages.Run, modelDown bool) script.PastRun {
	past := script.PastRun{
		Job: c.job(run.Job), At: c.instant(run.ScheduledAt), Changed: run.Watch == messages.WatchChanged,
		Waits: between(run.ScheduledAt, run.StartedAt), Takes: between(run.StartedAt, cmp.Or(run.EndedAt, c.end)),
	}
	if run.Queue != nil {
		past.Drafts = run.Queue.NewDrafts
	}
	switch run.Failure {
	case "":
		c.noteOutcome(&past, run)
	case messages.FailExit:
		past.Exit, past.Text = c.exitOf(run)
	case messages.FailPrecheck, messages.FailWatch:
		past.Exit, past.Text = c.exitOf(run)
		past.In, past.Text = script.Stage(run.Failure), cmp.Or(past.Text, "It failed.")
	case messages.FailTimeout:
		past.Hangs = true
	case messages.FailModel, messages.FailNoModel, messages.FailLimit, messages.FailSkill:
		past.Fault = script.ModelCut
		if modelDown {
			past.Fault = script.ModelError
		}
	case messages.FailNodeDeath, messages.FailPanic, messages.FailCancelled, messages.FailBudget, messages.FailLate, messages.FailTrigger:
		past.Cut = true
	}
	if job := run.Definition; job != nil && !past.Hangs && !past.Cut && past.Takes >= job.TimeLimit() {
		// It did not time out, so the machine slept for most of that.
		past.Takes = job.TimeLimit() / 2
	}
	if past.Cut || run.Telling == messages.HeldBack {
		// It must end after what cut it, or after the failures of the same moment that made the storm.
		past.Takes += messages.Duration(2 * grain)
	}
	return past
}

func (c *capture) noteOutcome(past *script.PastRun, run messages.Run) {
	switch receipt := run.Receipt; {
	case run.State.Live():
		past.Cut = true
	case receipt == nil:
		past.Idle = run.Definition.Action() != messages.DoRemind || run.Status != messages.Question
	case receipt.State == messages.ReceiptMalformed:
		past.Text = "CRON_OUTCOME: malformed"
	case receipt.State == messages.ReceiptValid && receipt.Status.Claimable():
		past.Receipt = receipt.Status
		// A quiet run's words bear on nothing, and would keep its like from sharing an entry.
		if receipt.Status.Actionable() || c.keep {
			past.Summary, past.Key = c.summary(receipt.Summary), c.receiptKey(receipt.Key)
		}
	}
}

// addPings adds the calls that a run of a job which expects pings stands for.
func (c *capture) addPings(job messages.JobID, run messages.Run) {
	if run.State == messages.RunMissed {
		return
	}
	neverEnded := run.Failure == messages.FailLate || run.Definition == nil
	if neverEnded || run.StartedAt.Before(run.ScheduledAt) {
		c.do(cmp.Or(run.StartedAt, run.ScheduledAt), script.Action{Ping: &script.Ping{Job: job, Signal: messages.PingStart}})
	}
	if neverEnded {
		return
	}
	past := c.pastRun(run, false)
	ping := script.Ping{Job: job, Body: past.Text}
	switch {
	case run.Failure != "" && strings.HasPrefix(run.Summary, "exit status "):
		ping.Exit = past.Exit
	case run.Failure != "":
		ping.Signal = messages.PingFail
	case past.Receipt != "":
		receipt, _ := json.Marshal(messages.Receipt{Status: past.Receipt, Summary: past.Summary, Key: past.Key})
		ping.Body = "CRON_OUTCOME: " + string(receipt)
	}
	c.do(run.EndedAt, script.Action{Ping: &ping})
}
