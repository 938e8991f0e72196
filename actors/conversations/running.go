package conversations

import (
	"github.com/pippa-runtime/pippa/actors/conversations/turn"
	"github.com/pippa-runtime/pippa/actors/kit"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

// runningTurn is the turn that holds the lock.
type runningTurn struct {
	messages.Turn
	child *kit.Child
	// approval is the call that it waits on, if any.
	approval *messages.Approval
}

// start takes the lock and writes the user row. The turn's actor starts after the commit.
func (c *conversation) start(b *persistence.Batch, next messages.Turn) messages.Turn {
	history := c.recall(b, next.TurnSpec)
	opening := c.append(b, next.UserRow(c.Now()))
	next.State, next.StartedAt, next.FirstSeq, next.LastSeq = messages.TurnRunning, opening.At, opening.Seq, opening.Seq
	running := &runningTurn{Turn: next}
	c.running = running
	b.Then(func() {
		end := func(ending turn.Ending) { c.end(running, ending) }
		task := turn.Task{
			Spec: next.TurnSpec, History: history, Opening: opening,
			Record: kit.Mailed(c.Self, func(step turn.Step) { c.record(running, step) }),
			End:    kit.Mailed(c.Self, end),
		}
		running.child = c.Spawn("turn", func(self *kit.Self) kit.Actor { return turn.New(self, task) }, func(reason string) {
			end(turn.Ending{State: messages.TurnFailed, Failure: messages.FailPanic, Error: "the turn panicked: " + reason})
		})
	})
	return next
}

// record commits a step of the running turn, which goes no further until it hears back.
func (c *conversation) record(running *runningTurn, step turn.Step) {
	if c.running != running {
		return
	}
	b := c.Batch()
	rows := c.write(b, step.Writes)
	if step.Approval != nil {
		c.askApproval(b, *step.Approval)
	}
	c.Commit(b)
	step.Recorded(rows)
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
		total, _ := persistence.Usage.Get(b, used.Day, used.Background, used.Conversation, used.Model)
		used.Calls, used.Tokens = used.Calls+total.Calls, used.Plus(total.Tokens)
		persistence.Usage.Put(b, used)
	}
	return rows
}

// end releases the lock, and hands it on in the same commit.
func (c *conversation) end(running *runningTurn, ending turn.Ending) {
	if c.running != running {
		return
	}
	running.child.Stop()
	b := c.Batch()
	c.write(b, ending.Writes)
	if running.approval != nil {
		persistence.Approvals.Delete(b, running.approval.ID)
	}
	c.finish(b, running.Turn, ending)
	c.running = nil
	c.startNext(b)
	c.Commit(b)
}

// finish stores how a turn ended, with a hand-over for everyone who must hear of it.
func (c *conversation) finish(b *persistence.Batch, ended messages.Turn, ending turn.Ending) {
	ended.State, ended.Reply, ended.Error, ended.Failure = ending.State, ending.Reply, ending.Error, ending.Failure
	ended.EndedAt = c.Now()
	persistence.Turns.Put(b, ended)
	if ended.Origin == messages.FromWake {
		b.Hand(messages.Handover{Inbox: messages.Inbox{To: messages.Ledger}, WakeEnded: ended.ID})
	}
	if ending.Report != nil {
		b.Hand(ending.Report.Handover())
	}
	if viaTelegram(ended) {
		b.Hand(messages.Notice{Channel: messages.Telegram, Kind: messages.NoticeAnswer, Turn: ended.ID, Body: spoken(ended)}.Handover())
	}
	b.Then(func() {
		c.Metrics.Turns.WithLabelValues(string(ended.Origin), string(ended.State)).Inc()
		for _, waiter := range c.waiters[ended.ID] {
			waiter.Answer(ended)
		}
		delete(c.waiters, ended.ID)
	})
}

func viaTelegram(t messages.Turn) bool {
	return t.Doorway != nil && t.Doorway.Source == messages.ViaTelegram
}

// spoken is a turn's end for a doorway that has no other place to show an error.
func spoken(ended messages.Turn) string {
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
