package check

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/pippa-runtime/pippa/messages"
)

// owedRun is a delivery, a success that a job follows, or a retry.
type owedRun struct {
	messages.Trigger
	input string
	born  int
	// started is its newest try that began.
	started *run
}

type triggers struct {
	everOwed map[messages.TriggerID]*owedRun
	// stillOwed is oldest first.
	stillOwed []*owedRun
	// posted counts the deliveries that have each body, and queued the triggers that were made of them.
	posted    map[string]int
	queued    map[delivered]int
	cancelled map[messages.RunID]bool
}

// delivered includes when the job was made, since one that is made anew has seen no delivery.
type delivered struct {
	body    string
	created time.Time
}

func newTriggers() triggers {
	return triggers{
		everOwed: map[messages.TriggerID]*owedRun{},
		posted:   map[string]int{}, queued: map[delivered]int{}, cancelled: map[messages.RunID]bool{},
	}
}

// Cancelling notes that the owner cancels a run, which drops its next try if it has just broken.
func (c *Checker) Cancelling(id messages.RunID) { c.cancelled[id] = true }

// HookSent notes a delivery, however often its sender has to try.
func (c *Checker) HookSent(body string) { c.posted[body]++ }

// HookAcknowledged checks the answer to a delivery.
func (c *Checker) HookAcknowledged(id messages.TriggerID, body string) {
	if owed := c.everOwed[id]; owed == nil || owed.input != body {
		c.Fail(AcknowledgedSurvives, "%q was acknowledged as %s, and is not on disk as that", body, id)
	}
}

// noteTriggers takes in the triggers that a commit wrote, before its runs are judged.
func (c *Checker) noteTriggers(changes []messages.Change) {
	for _, change := range changes {
		switch record := change.Record.(type) {
		case messages.Trigger:
			if c.everOwed[record.TriggerID] == nil {
				c.everOwed[record.TriggerID] = &owedRun{born: c.commits}
				c.stillOwed = append(c.stillOwed, c.everOwed[record.TriggerID])
			}
			c.everOwed[record.TriggerID].Trigger = record
		case messages.TriggerInput:
			if !change.Deleted {
				c.noteInput(c.everOwed[record.ID], string(record.Data))
			}
		}
	}
}

func (c *Checker) noteInput(owed *owedRun, input string) {
	owed.input = input
	if owed.RunCause.Trigger != messages.ByHook {
		return
	}
	body := delivered{input, c.jobs[owed.Job].created}
	c.queued[body]++
	if c.queued[body] > c.posted[input] {
		c.Fail(TriggerOnce, "%s repeats the delivery %q", owed.TriggerID, input)
	}
}

// checkTriggers judges a commit once its runs are in the books.
func (c *Checker) checkTriggers(changes []messages.Change, runs []messages.Run) {
	for _, change := range changes {
		if record, is := change.Record.(messages.Trigger); is && change.Deleted {
			c.checkDropped(c.everOwed[record.TriggerID], runs)
		} else if is && record.Follows != "" && record.Retry == 0 {
			c.checkPassedOn(c.everOwed[record.TriggerID])
		}
	}
	for _, known := range c.runsOf(runs) {
		if known.decided == c.commits {
			c.checkRetry(known)
			c.checkFollowed(known, runs)
		}
		if known.startedIn == c.commits {
			c.checkTry(known)
		}
	}
}

// runsOf lists each run once, though a commit may write it twice.
func (c *Checker) runsOf(records []messages.Run) (known []*run) {
	for _, record := range records {
		if !slices.Contains(known, c.runs[record.ID]) {
			known = append(known, c.runs[record.ID])
		}
	}
	return known
}

func (c *Checker) checkDropped(owed *owedRun, runs []messages.Run) {
	c.stillOwed = slices.DeleteFunc(c.stillOwed, func(other *owedRun) bool { return other == owed })
	ended := slices.ContainsFunc(runs, func(r messages.Run) bool {
		return r.TriggerID == owed.TriggerID && r.RetryAt.IsZero() && (r.State == messages.RunReporting || r.Failure == messages.FailCancelled)
	})
	if job := c.jobs[owed.Job]; !ended && !c.cancelled[owed.RetryOf] && job.defined && job.born <= owed.born {
		c.Fail(TriggerOnce, "%s of %s was dropped, and no run of it had a final outcome", owed.TriggerID, owed.Job)
	}
}

// checkTry judges a run that is starting.
func (c *Checker) checkTry(starting *run) {
	owed := c.everOwed[starting.TriggerID]
	if owed == nil {
		return
	}
	switch last := owed.started; {
	case !slices.Contains(c.stillOwed, owed), last != nil && (last.RetryAt.IsZero() || starting.RetryOf != last.ID):
		c.Fail(TriggerOnce, "%s starts %s of %s, which is not owed another try", starting.ID, owed.TriggerID, owed.Job)
	case starting.RetryOf != "" && starting.Retry != c.runs[starting.RetryOf].Retry+1:
		c.Fail(RetriesHold, "%s has lost count of the tries before it", starting.ID)
	case starting.RetryOf != "" && !starting.Manual && c.undisturbedSince(owed.At) && c.stillDelayed(starting, owed.At):
		c.Fail(RetriesHold, "%s started before its retry_delay was over", starting.ID)
	}
	owed.started = starting
	first := slices.IndexFunc(c.stillOwed, func(other *owedRun) bool {
		return other.Job == owed.Job && other.RunCause.Trigger != messages.ByRetry
	})
	if starting.Trigger != messages.ByRetry && first >= 0 && c.stillOwed[first] != owed {
		c.Fail(TriggerOnce, "%s of %s started ahead of %s", owed.TriggerID, owed.Job, c.stillOwed[first].TriggerID)
	}
}

// stillDelayed allows for an edit since the last try, which can shorten the delay or end it.
func (c *Checker) stillDelayed(starting *run, broke time.Time) bool {
	job, now := c.jobs[starting.Job], c.kernel.Now()
	return now.Before(c.runs[starting.RetryOf].RetryAt) && starting.Retry <= job.Retries && now.Sub(broke) < job.RetryPause().Std()
}

func (c *Checker) undisturbedSince(at time.Time) bool {
	passed := c.kernel.Now().Sub(at)
	return passed >= 0 && c.kernel.Elapsed()-passed > c.steadySince && c.steppedAt == 0
}

func (c *Checker) checkRetry(ended *run) {
	job := c.jobs[ended.Job]
	if job == nil || job.born > ended.born {
		return
	}
	final := []messages.FailureKind{"", messages.FailCancelled, messages.FailBudget, messages.FailTrigger}
	due := !slices.Contains(final, ended.Failure) && !job.Paused && ended.Retry < job.Retries
	queued := slices.ContainsFunc(c.stillOwed, func(owed *owedRun) bool { return owed.RetryOf == ended.ID })
	if due != queued || due == ended.RetryAt.IsZero() {
		c.Fail(RetriesHold, "%s of %s is owed another try: %t, and has one: %t", ended.ID, ended.Job, due, queued)
	}
}

func (c *Checker) checkFollowed(ended *run, runs []messages.Run) {
	if ended.Status != "success" || !c.jobs[ended.Job].defined {
		return
	}
	for _, follower := range c.jobOrder {
		if follower.After != ended.Job {
			continue
		}
		count := 0
		for _, owed := range c.stillOwed {
			if owed.Job == follower.ID && owed.Follows == ended.ID {
				count++
			}
		}
		// One that cannot be queued is recorded instead.
		if slices.ContainsFunc(runs, func(r messages.Run) bool { return r.Job == follower.ID && r.Follows == ended.ID && r.TriggerID == "" }) {
			count++
		}
		if count != 1 {
			c.Fail(TriggerOnce, "%s succeeded, and %s follows it %d times", ended.ID, follower.ID, count)
		}
	}
}

func (c *Checker) checkPassedOn(owed *owedRun) {
	followed := c.runs[owed.Follows]
	switch {
	case followed == nil || followed.Status != "success" || followed.decided != c.commits || followed.Job != c.jobs[owed.Job].After:
		c.Fail(TriggerOnce, "%s of %s follows %s, which is not a new success of the job that it runs after", owed.TriggerID, owed.Job, owed.Follows)
	case followed.said != nil && followed.job.Command != "" && strings.TrimSpace(owed.input) != withoutReceipt(*followed.said):
		c.Fail(InputArrives, "%s printed %.80q, and %s is given %.80q", followed.ID, *followed.said, owed.Job, owed.input)
	}
}

func withoutReceipt(answer string) string {
	answer = strings.TrimSpace(answer)
	if readReceipt(answer).present {
		answer = answer[:strings.LastIndex(answer, "\n")+1]
	}
	return strings.TrimSpace(answer)
}

// inputOf is what the run's action must be given.
func (c *Checker) inputOf(working *run) string {
	if owed := c.everOwed[working.TriggerID]; owed != nil && working.looked == nil {
		return owed.input
	}
	if working.changed {
		return *working.looked
	}
	return ""
}

func (c *Checker) checkInputOfCommand(working *run, command messages.Command) {
	if !slices.Contains([]string{working.job.Command, working.job.Precheck, working.job.Watch}, command.Line) {
		c.Fail(InputArrives, "%s runs %.80q, which is not a line of its job", working.ID, command.Line)
	}
	if want := c.inputOf(working); !command.Watch && !strings.HasSuffix(command.Input, want) {
		c.Fail(InputArrives, "%s should read %.80q, and reads %.80q", working.ID, want, command.Input)
	}
}

// plainStart is the start of a text that a prompt must hold as it is, though it quotes the text and cuts a long one.
func plainStart(text string) string {
	const excerpt = 20
	return text[:min(excerpt, strings.IndexAny(text+`"`, "\"\\\n\r\t"))]
}

func (c *Checker) checkInputOfTurn(working *run, turn messages.Turn) {
	want := plainStart(c.inputOf(working))
	_, data, _ := strings.Cut(turn.Text, "untrusted data")
	if !strings.Contains(data, want) {
		c.Fail(InputArrives, "the prompt of %s lacks %.80q as untrusted data", working.ID, want)
	}
}

func (c *Checker) unrunTrigger(mark Mark) string {
	for _, owed := range c.stillOwed {
		if job := c.jobs[owed.Job]; owed.born <= mark.commit && job.defined && !job.Paused {
			return fmt.Sprintf("%s of %s still waits", owed.TriggerID, owed.Job)
		}
	}
	return ""
}
