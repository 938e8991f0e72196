package outcome

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/pippa-runtime/pippa/internal/rules/wordlist"
	"github.com/pippa-runtime/pippa/messages"
)

// Why explains in plain words, a step a line, why a run did or did not reach the owner.
func Why(run messages.Run) string {
	switch run.State {
	case messages.RunWaiting:
		return "It is waiting for its turn: only so many jobs run at once."
	case messages.RunRunning:
		return "It is still running, so it has no outcome yet."
	case messages.RunSkipped:
		return "It did not run: " + run.Summary + ".\nA skipped slot is recorded and never reported."
	case messages.RunMissed:
		if run.Trigger == messages.ByPing {
			return "The node was down or asleep when a ping was due, and may not have heard it.\nThat is not held against the job."
		}
		return "It did not run: " + run.Summary + ".\n" +
			"After the node has been down or asleep, only the newest slot runs, and only if it is no later than the job allows (“Run late by up to”, or catch_up).\n" +
			"A missed slot is recorded and never reported."
	case messages.RunReporting, messages.RunDone:
		steps := []string{whyStarted(run), whyAnswers(run), cmp.Or(whyNoWork(run), explainReceipt(whyWork(run))), whyQueue(run), whyGate(run), whyTelling(run), whyCleared(run), whyUnknowns(run), whyNotice(run)}
		return strings.Join(slices.DeleteFunc(steps, func(step string) bool { return step == "" }), "\n")
	default:
		return fmt.Sprintf("Its state, %q, is not one that this version knows.", run.State)
	}
}

// explainReceipt follows steps that use the word with its meaning.
func explainReceipt(steps string) string {
	if !strings.Contains(steps, "receipt") {
		return steps
	}
	return steps + " (A receipt is a last line, starting with CRON_OUTCOME, in which a run says how it went.)"
}

func whyWork(run messages.Run) string {
	job, receipt := *run.Definition, run.Receipt
	switch {
	case run.Failure == messages.FailCancelled:
		return "You cancelled the run."
	case run.Failure != "":
		return fmt.Sprintf("The run broke, so it counts as failed: %s.", strings.TrimSuffix(run.Summary, "."))
	case receipt == nil && isReminder(run):
		return "It is a reminder, which always has the status question."
	case receipt == nil:
		return "The precheck printed nothing, so the job's work was skipped."
	case run.SecondAsk != nil:
		return whySecondAsk(*run.SecondAsk)
	case receipt.State == messages.ReceiptValid:
		return fmt.Sprintf("Its receipt said %s.", receipt.Status)
	case receipt.State == messages.ReceiptMalformed:
		return fmt.Sprintf("The receipt on the last line is malformed (%s), which counts as unknown.", receipt.Problem)
	case job.Action() == messages.DoCommand:
		return "The command exited 0 and printed no receipt, which counts as success."
	case !Eligible(job):
		return "The model was not asked for a receipt and gave none, which counts as unknown."
	default:
		return "The answer's last line is not a receipt, which counts as unknown: Pippa never guesses from prose."
	}
}

func whyQueue(run messages.Run) string {
	check, name := run.Queue, run.Definition.Queue
	if check == nil {
		return ""
	}
	if !check.Compared() {
		when, problem := "before", check.Before.Error
		if problem == "" && check.After != nil {
			when, problem = "after", check.After.Error
		}
		return fmt.Sprintf("The queue %s could not be read %s the run (%s). An unread queue is never an empty one: "+
			"the next run compares with the last snapshot that was read.", name, when, cmp.Or(problem, "the run was cut short"))
	}
	before := "before the run"
	if check.Carried {
		before = "before an earlier run that could not compare it"
	}
	verdict := "none is new or revised, and an unchanged backlog is no news"
	if check.NewDrafts > 0 {
		verdict = fmt.Sprintf("%d new or revised, and Pippa trusts the queue over what the run said", check.NewDrafts)
	}
	return fmt.Sprintf("The queue %s held %s %s and %d after: %s.",
		name, wordlist.Count(check.Before.Size(), "draft"), before, check.After.Size(), verdict)
}

func whyGate(run messages.Run) string {
	const silent = ", so it never reports to Master Chief."
	outcome := fmt.Sprintf("The outcome is %s", run.Status)
	switch run.Gate {
	case messages.GateOpen:
		return outcome + ", which needs you, and the job may report."
	case messages.GateRetrying:
		return fmt.Sprintf("%s, and nobody is told of this try: the job has retries, and the next was set for %s later.", outcome, messages.Duration(run.RetryAt.Sub(run.EndedAt)))
	case messages.GateQuiet:
		return outcome + ", which is quiet: no line goes to Master Chief."
	case messages.GateSiblingJob:
		return outcome + ". The job belongs to the app " + run.Definition.App + silent
	case messages.GateNeverReport:
		return outcome + ". The job is set to make no lines (“Lines in Master Chief”, or chief_report: never)" + silent
	case messages.GateOptedOut:
		return outcome + ". The job is not set to tell you" + silent + " To change that, edit it and choose under “Tell me”, or give it notify: chief."
	default:
		return fmt.Sprintf("%s. The gate's reason, %q, is not one that this version knows.", outcome, run.Gate)
	}
}

func whyTelling(run messages.Run) string {
	switch run.Telling {
	case messages.Told:
		return fmt.Sprintf("It made one line in Master Chief and opened the item %s.", run.Attention)
	case messages.Folded:
		return fmt.Sprintf("The item %s was still open for the same thing, so it folded into that: a higher count, and no new line.", run.Attention)
	case messages.OverflowOpened:
		return fmt.Sprintf("The job already had five items open, so it opened the overflow item %s, with one line for all that follow.", run.Attention)
	case messages.Overflowed:
		return fmt.Sprintf("The job already had five items open, so it joined the overflow item %s, with no new line.", run.Attention)
	case messages.Joined:
		return fmt.Sprintf("Another job had failed for want of the same model, so it shares that job's line. The item %s lists them.", run.Attention)
	case messages.HeldBack:
		return fmt.Sprintf("It came in a storm: the last hour had already made as many open lines about failures as Pippa allows (storm_lines in pippa.yaml). "+
			"So it opened the item %s with no line, and the daily mention lists it.", run.Attention)
	case messages.ToldFlapping:
		return fmt.Sprintf("Its item had cleared and come back three times within six hours, so one line said that it is flapping. "+
			"The item %s stays open until it has been good for that long.", run.Attention)
	case messages.FoldedSnoozed:
		return fmt.Sprintf("You had snoozed the item %s, and this is nothing new, so it folded into that and stayed hidden.", run.Attention)
	case messages.Returned:
		return fmt.Sprintf("You had snoozed the item %s, but this is a new cause, so it came back, with one message and no new line.", run.Attention)
	case messages.Listed:
		return fmt.Sprintf("It opened the item %s, with no line.", run.Attention)
	case messages.AlreadyTold:
		return "A spent budget is told once a day for all jobs, and today's line has been made."
	}
	if run.Gate == messages.GateOpen && run.State == messages.RunReporting {
		return "Its report is on its way to Master Chief."
	}
	if run.Gate == messages.GateOpen && run.State == messages.RunDone {
		return "Its report kept crashing Master Chief's actor and was set aside; `pippa export` shows it."
	}
	return ""
}

func whyUnknowns(run messages.Run) string {
	if !run.ListedUnknowns {
		return ""
	}
	return fmt.Sprintf("With %d unknown outcomes in a row, the job is listed in Needs you, with no line, until one is known.", WorryingUnknowns)
}

func whyCleared(run messages.Run) string {
	if len(run.KeptOpen) > 0 {
		return fmt.Sprintf("The job is flapping, so %s stays open until it has been good for six hours.", run.KeptOpen[0])
	}
	if len(run.Cleared) == 0 {
		return ""
	}
	return fmt.Sprintf("It cleared %s that earlier failed or blocked runs had opened.", wordlist.Count(len(run.Cleared), "item"))
}

func whyNotice(run messages.Run) string {
	job := run.Definition
	channel, hasChannel := job.Notify.Channel()
	switch {
	case !hasChannel, run.Gate == messages.GateRetrying:
		return ""
	case sharesBudgetLine(run):
		return fmt.Sprintf("Nothing of its own went to %s: the budget's one line stands for every job.", channel)
	case run.Notified == "":
		return fmt.Sprintf("Nothing went to %s: the job sends no message for this outcome (“Channel messages for”, or notify_on, is %s).", channel, cmp.Or(job.NotifyOn, messages.OnResults))
	case run.Telling == messages.Returned:
		return ""
	case run.Telling == messages.Joined:
		return "The jobs that share an item send one message between them."
	case run.Telling != "" && !run.Telling.MadeRow():
		return fmt.Sprintf("With no new line, nothing went to %s either.", channel)
	default:
		return fmt.Sprintf("Its own notification was put in the outbox for %s.", channel)
	}
}
