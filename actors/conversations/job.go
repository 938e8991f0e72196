package conversations

import (
	"cmp"
	"strings"

	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

// takeResult keeps a run's full result in the job's conversation, and only then passes its line on.
func (c *conversation) takeResult(b *persistence.Batch, result messages.RunResult) {
	run, found := persistence.Runs.Get(b, result.Run)
	if !found {
		return
	}
	if worked, prompted := persistence.Turns.Get(b, messages.TurnID(run.ID)); prompted {
		run.FirstSeq, run.LastSeq = worked.FirstSeq, worked.LastSeq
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
	default:
		run.State = messages.RunDone
	}
	persistence.Runs.Put(b, run)
}

func (c *conversation) leaveNote(request *messages.LeaveNote) {
	if strings.TrimSpace(request.Text) == "" {
		request.Refuse(messages.Invalid.Errorf("text is empty; write the answer"))
		return
	}
	// No key's name has a colon, so these ids meet no sender's.
	seen := messages.Seen{Sender: messages.Sender(c.head.ID), ID: request.ID, Digest: messages.Digest(request.Text)}
	if first, repeat, err := c.repeatOf(seen); repeat {
		row, _ := persistence.Rows.Get(c.Store, c.head.ID, first.Seq)
		request.Respond(row, err)
		return
	}
	b := c.Batch()
	row := c.append(b, messages.Row{Kind: messages.RowUser, Text: request.Text, Origin: messages.FromOwner, Doorway: request.Doorway})
	seen.Seq = row.Seq
	if seen.ID != "" {
		persistence.Seen.Insert(b, seen)
	}
	c.Commit(b)
	request.Answer(row)
}
