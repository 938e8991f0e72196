package conversations

import (
	"github.com/pippa-runtime/pippa/actors/conversations/turn"
	"github.com/pippa-runtime/pippa/actors/kit"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

// runningTurn is the one turn that a conversation is running.
type runningTurn struct {
	messages.Turn
	child *kit.Child
	// approval is the call that it waits on, if any.
	approval *messages.Approval
}

// start marks a turn as running and writes its user row. The turn's actor starts after the commit.
func (c *conversation) start(b *persistence.Batch, next messages.Turn) messages.Turn {
	history := c.historyFor(b, next.TurnSpec)
	row := next.UserRow(c.Now())
	row.Sent = c.takeSent(next.TurnSpec)
	opening := c.appendUserRow(b, row, next.CreatedAt, false)
	next.State, next.StartedAt, next.FirstSeq, next.LastSeq = messages.TurnRunning, opening.At, opening.Seq, opening.Seq
	c.running = &runningTurn{Turn: next}
	b.Then(func() {
		task := turn.Task{Spec: next.TurnSpec, History: history, Opening: opening}
		c.running.child = c.Spawn("turn", func(self *kit.Self) kit.Actor { return turn.New(self, task) }, c.turnPanicked)
	})
	return next
}

func (c *conversation) turnPanicked(reason string) {
	c.end(turn.Ending{State: messages.TurnFailed, Failure: messages.FailPanic, Error: "the turn panicked: " + reason})
}

// record commits a step of the running turn, which goes no further until it hears back.
func (c *conversation) record(step turn.Step) {
	b := c.Batch()
	rows := c.write(b, step.Writes)
	if step.Approval != nil {
		c.askApproval(b, *step.Approval)
	}
	c.Commit(b)
	c.running.child.Send(turn.Recorded{Rows: rows})
}

func (c *conversation) write(b *persistence.Batch, writes turn.Writes) []messages.Row {
	running := c.running
	var rows []messages.Row
	for _, row := range writes.Rows {
		row.Turn, row.Origin, row.Run = running.ID, running.Origin, running.Run
		row = c.append(b, row)
		running.LastSeq = row.Seq
		rows = append(rows, row)
	}
	for _, used := range writes.Usage {
		persistence.AddUsage(b, used)
		running.Tokens = running.Tokens.Plus(used.Tokens)
	}
	return rows
}

// end finishes the running turn, and starts the next in the same commit.
func (c *conversation) end(ending turn.Ending) {
	running := c.running
	running.child.Stop()
	b := c.Batch()
	c.write(b, ending.Writes)
	if running.approval != nil {
		persistence.Approvals.Delete(b, running.approval.ID)
	}
	c.finish(b, running.Turn, ending)
	c.running = nil
	c.asks.release(c)
	c.startNext(b)
	c.Commit(b)
}

// finish stores how a turn ended, with a hand-over for everyone who must hear of it.
func (c *conversation) finish(b *persistence.Batch, ended messages.Turn, ending turn.Ending) {
	ended.State, ended.Reply, ended.Error, ended.Failure = ending.State, ending.Reply, ending.Error, ending.Failure
	ended.SecondAsk, ended.EndedAt = ending.SecondAsk, c.Now()
	ended.ModelDown = ending.ModelDown
	persistence.Turns.Put(b, ended)
	if ended.State != messages.TurnDone {
		// The next turn reads the rows again, and with them that this request no longer stands.
		c.history = nil
	}
	if ended.State == messages.TurnDone {
		c.noteModelAnswered(b, ended)
	}
	if ended.Origin == messages.FromWake {
		b.Hand(messages.Handover{Inbox: messages.Inbox{To: messages.Ledger}, WakeEnded: ended.ID})
	}
	if ending.Report != nil {
		b.Hand(ending.Report.Handover())
	}
	if channel, viaChannel := ended.Doorway.Channel(); viaChannel {
		b.Hand(messages.Notice{
			Channel: channel, Topic: ended.Doorway.Topic, Kind: messages.NoticeAnswer, Turn: ended.ID, Body: answerText(ended),
		}.Handover())
	}
	b.Then(func() {
		c.Metrics.Turns.WithLabelValues(string(ended.Origin), string(ended.State)).Inc()
		for _, waiter := range c.waiters[ended.ID] {
			waiter.Answer(ended)
		}
		delete(c.waiters, ended.ID)
	})
}

// answerText is a turn's reply or error, for a doorway that can show only text.
func answerText(ended messages.Turn) string {
	switch {
	case ended.State == messages.TurnDone:
		return ended.Reply
	case ended.State == messages.TurnCancelled:
		return "Stopped."
	case ended.Reply != "":
		return ended.Reply + "\n\nThis answer is incomplete: " + ended.Error
	default:
		return "No answer: " + ended.Error
	}
}
