package outcome

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pippa-runtime/pippa/internal/rules/terminal"
	"github.com/pippa-runtime/pippa/internal/rules/wordlist"
	"github.com/pippa-runtime/pippa/messages"
)

// Work is what a run's action came to, before it is judged.
type Work struct {
	// Answer is the model's final answer, the command's standard output or the reminder.
	Answer string
	// AnswerCut means that the command printed more than is kept.
	AnswerCut bool
	Stderr    string
	// Output is both streams of a command, in their order.
	Output string
	// SecondAsk is set when the answer ended without a valid receipt, and the turn tried to get one.
	SecondAsk *messages.SecondAsk
	// HasRows means that the run's turn already put its text in the job's conversation.
	HasRows bool
	// NothingToDo means that the precheck printed nothing, or the watch saw no change.
	NothingToDo bool
	// Failure is set when the run broke or was cancelled, and Cause then says how.
	Failure messages.FailureKind
	Cause   string
	// ModelDown is the entry of models whose outage broke the run, if one did.
	ModelDown string
}

// Broken is work that the engine types as failed.
func Broken(kind messages.FailureKind, cause string) Work { return Work{Failure: kind, Cause: cause} }

// As keeps what the work wrote, and gives it another's failure.
func (w Work) As(broken Work) Work {
	w.Failure, w.Cause, w.ModelDown = broken.Failure, broken.Cause, broken.ModelDown
	return w
}

// OfCommand is the work of a command, or of a precheck that failed.
func OfCommand(result messages.CommandResult, precheck bool) Work {
	work := Work{Answer: result.Stdout, AnswerCut: result.StdoutCut, Stderr: result.Stderr, Output: result.Output}
	if result.Failure == "" {
		return work
	}
	work.Failure, work.Cause = messages.FailExit, result.Failure
	if precheck {
		work.Failure, work.Cause = messages.FailPrecheck, "the precheck failed with "+result.Failure
	}
	receipt, body := ReadReceipt(result.Stdout)
	if said := cmp.Or(receipt.Summary, lastLine(result.Stderr), lastLine(body)); said != "" {
		work.Cause += ": " + said
	}
	return work
}

func lastLine(text string) string {
	text = strings.TrimSpace(text)
	return strings.TrimSpace(terminal.Show(text[strings.LastIndexAny(text, "\r\n")+1:]))
}

// OfTurn is the work of a prompt whose turn has ended.
func OfTurn(turn messages.Turn) Work {
	var work Work
	switch turn.State {
	case messages.TurnDone:
		work = Work{Answer: turn.Reply, SecondAsk: turn.SecondAsk}
	case messages.TurnCancelled:
		work = Cancelled()
	case messages.TurnInterrupted:
		work = Lost(cmp.Or(turn.Failure, messages.FailNodeDeath))
	case messages.TurnFailed:
		work = Broken(cmp.Or(turn.Failure, messages.FailModel), cmp.Or(turn.Error, "the model call failed"))
	case messages.TurnWaiting, messages.TurnRunning:
		panic(fmt.Sprintf("outcome: turn %s has not ended", turn.ID))
	}
	work.HasRows, work.ModelDown = turn.FirstSeq != 0, turn.ModelDown
	return work
}

// Cancelled is work that the owner stopped.
func Cancelled() Work { return Broken(messages.FailCancelled, "cancelled by the owner") }

// TimedOut is work that outlasted the job's timeout.
func TimedOut(job messages.Job) Work {
	return Broken(messages.FailTimeout, "timed out after "+job.TimeLimit().String())
}

// Lost is work that a panic or the node's death cut short.
func Lost(kind messages.FailureKind) Work {
	if kind == messages.FailPanic {
		return Broken(kind, "a panic inside Pippa cut the run short; the node's log has the details")
	}
	return Broken(kind, "the node stopped while the run was under way")
}

// Judge gives a started run its status and summary, from its work and its queue.
func Judge(run messages.Run, work Work) messages.Run {
	job := *run.Definition
	run.Failure = work.Failure
	switch {
	case work.Failure == messages.FailCancelled:
		// The owner need not be told of the owner's own act.
		run.Status, run.Summary = messages.Skipped, work.Cause
	case work.Failure != "":
		run.Status, run.Summary = messages.Failed, clip(work.Cause, maxSummaryRunes)
	case work.NothingToDo && quietLooks[run.Watch] != "":
		// Unlike skipped, this clears the failure of an earlier look.
		run.Status, run.Summary = messages.Noop, quietLooks[run.Watch]
	case work.NothingToDo:
		run.Status, run.Summary = messages.Skipped, "the precheck printed nothing"
	case job.Action() == messages.DoRemind:
		run.Status, run.Summary = messages.Question, clip(job.Remind, maxSummaryRunes)
	default:
		receipt, _ := ReadReceipt(work.Answer)
		run.SecondAsk = work.SecondAsk
		if work.SecondAsk != nil && work.SecondAsk.Receipt != nil {
			receipt = *work.SecondAsk.Receipt
		}
		run.Receipt, run.Status, run.Summary = &receipt, receipt.Status, receipt.Summary
		if receipt.State == messages.ReceiptMissing && job.Action() != messages.DoPrompt {
			run.Status = messages.Success
		}
	}
	if run.Queue != nil {
		run = judgeQueue(run)
	}
	return run
}

// roomBesideDrafts leaves the count of drafts within the 200 characters of a line.
const roomBesideDrafts = 140

// judgeQueue trusts the queue over the worker.
func judgeQueue(run messages.Run) messages.Run {
	check := *run.Queue
	if check.Compared() {
		check.NewDrafts = countNew(check.Before, *check.After)
	}
	run.Queue = &check
	name := run.Definition.Queue
	drafts := fmt.Sprintf("%s in %s", wordlist.Count(check.NewDrafts, "new draft"), name)
	asksApproval := run.Status == messages.ApprovalRequired
	switch {
	case run.Status.Actionable() && !asksApproval:
		if check.NewDrafts > 0 {
			run.Summary = clip(run.Summary, roomBesideDrafts) + "; also " + drafts
		}
	case check.NewDrafts > 0 && asksApproval:
		run.Summary = drafts + ": " + run.Summary
	case check.NewDrafts > 0:
		run.Status, run.Summary = messages.ApprovalRequired, drafts
	case check.Compared() && asksApproval:
		run.Status, run.Summary = messages.Noop, "nothing new in "+name
	case !check.Compared() && !asksApproval && !skippedByEngine(run):
		run.Status, run.Summary = messages.Unknown, "the queue "+name+" could not be read"
	}
	return run
}

// skippedByEngine is a run that was cancelled or had nothing to do.
func skippedByEngine(run messages.Run) bool {
	return (run.Status == messages.Skipped || run.Status == messages.Noop) && run.Receipt == nil
}

func countNew(before, after messages.Snapshot) int {
	count := 0
	for _, id := range slices.Sorted(maps.Keys(after.Drafts)) {
		if was, known := before.Drafts[id]; !known || was != after.Drafts[id] {
			count++
		}
	}
	return count
}

func newDrafts(run messages.Run) int {
	if run.Queue == nil {
		return 0
	}
	return run.Queue.NewDrafts
}
