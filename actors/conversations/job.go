package conversations

import (
	"cmp"
	"slices"

	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

// jobConversation is where a job runs. Beyond running turns, it keeps each run's
// result and the owner's notes (answers.go), and expires old output (expiry.go).
type jobConversation struct{ *conversation }

func (c *jobConversation) Receive(message any) {
	switch message := message.(type) {
	case *messages.LeaveNote:
		c.leaveNote(message)
	case *messages.AwaitHandovers:
		message.Answer(struct{}{})
	case expiries:
		c.expire(message)
	default:
		c.conversation.Receive(message)
	}
}

func (c *jobConversation) Take(b *persistence.Batch, handover messages.Handover) {
	switch {
	case handover.Result != nil:
		c.takeResult(b, *handover.Result)
	case handover.Note != nil:
		c.takeNote(b, *handover.Note)
	default:
		c.conversation.Take(b, handover)
	}
}

// takeResult keeps a run's full result in the job's conversation, and only then passes its line on.
func (c *jobConversation) takeResult(b *persistence.Batch, result messages.RunResult) {
	run, found := persistence.Runs.Get(b, result.Run)
	if !found {
		return
	}
	if turn, hasTurn := persistence.Turns.Get(b, messages.TurnID(run.ID)); hasTurn {
		run.FirstSeq, run.LastSeq = turn.FirstSeq, turn.LastSeq
	}
	if result.Output != "" || run.FirstSeq == 0 {
		row := c.append(b, messages.Row{
			Kind: messages.RowReport, Text: cmp.Or(result.Output, run.Summary, "(no output)"), Run: run.ID, Status: run.Status,
		})
		run.FirstSeq, run.LastSeq = cmp.Or(run.FirstSeq, row.Seq), row.Seq
	}
	if !run.Status.Actionable() {
		persistence.Expiries.Insert(b, messages.Expiry{
			At: c.Now(), Conversation: c.head.ID, Run: run.ID, First: run.FirstSeq, Last: run.LastSeq,
		})
	}
	switch {
	case result.Report != nil:
		b.Hand(result.Report.Handover())
	case result.Recovery != nil:
		b.Hand(result.Recovery.Handover())
	case run.Status.Recovers() && failureStands(c.Store, run.Job.Source()):
		// The scheduler sends one recovery after a failure, and that one may have been set aside.
		b.Hand(messages.Recovery{Source: run.Job.Source(), Run: run.ID}.Handover())
	default:
		run.State = messages.RunDone
	}
	persistence.Runs.Put(b, run)
}

// failureStands reports whether the source has a failure that Master Chief has heard of no recovery from.
func failureStands(r persistence.Reader, source messages.Source) bool {
	items := append(liveItems(r, source), reopenable(r, messages.Recovery{Source: source})...)
	return slices.ContainsFunc(items, func(item messages.Attention) bool { return item.HoldsFailure() && item.GoneAt.IsZero() })
}
