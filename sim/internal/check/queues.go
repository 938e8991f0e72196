package check

import (
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/pippa-runtime/pippa/messages"
)

// The invariants about the conversations' own records.
const (
	ConversationIsTrue Invariant = "conversation-is-true"
	TimersBounded      Invariant = "timers-bounded"
)

// queues is the books on what the records of conversations and of their turns must say.
type queues struct {
	heads map[messages.ConversationID]messages.Conversation
	// spans holds the rows of each turn that is running.
	spans          map[messages.TurnID]*span
	newestApproval messages.AttentionID
}

type span struct {
	opening messages.Row
	last    messages.Seq
}

func newQueues() queues {
	return queues{heads: map[messages.ConversationID]messages.Conversation{}, spans: map[messages.TurnID]*span{}}
}

// NewestApproval is the id of the call that last asked for approval or was decided.
func (c *Checker) NewestApproval() messages.AttentionID { return c.newestApproval }

// isNow reports whether a record's time is that of its commit.
func (c *Checker) isNow(at time.Time) bool { return !at.IsZero() && c.about(at, 0) }

// checkQueues runs before the books on turns take in the commit.
func (c *Checker) checkQueues(changes []messages.Change, batch commit) {
	for _, change := range changes {
		switch record := change.Record.(type) {
		case messages.Row:
			c.followRow(record)
		case messages.Conversation:
			want := c.heads[record.ID]
			if record.Rows != want.Rows || record.Summary != want.Summary || !record.CreatedAt.Equal(want.CreatedAt) || !record.UpdatedAt.Equal(want.UpdatedAt) {
				c.Fail(ConversationIsTrue, "the record of %s is %+v, and its rows make it %+v", record.ID, record, want)
			}
		case messages.Turn:
			c.followTurn(record, batch)
		case messages.Run:
			if record.Expired && record.State != messages.RunDone {
				c.Fail(OutputKept, "the output of %s expired while the run was still %s", record.ID, record.State)
			}
		case messages.Approval:
			c.newestApproval = record.ID
		}
	}
	for _, taken := range batch.taken {
		if taken.Result != nil {
			c.checkResultKept(taken.Result.Run, changes, batch)
		}
	}
}

func (c *Checker) followRow(row messages.Row) {
	if row.Expired {
		return
	}
	if !c.isNow(row.At) {
		c.Fail(ConversationIsTrue, "row %d of %s is dated %s", row.Seq, row.Conversation, row.At)
	}
	head := c.heads[row.Conversation]
	head.Rows, head.UpdatedAt = row.Seq, row.At
	if row.Seq == 1 {
		head.CreatedAt = row.At
	}
	if row.Kind == messages.RowSummary {
		head.Summary = row.Seq
	}
	c.heads[row.Conversation] = head
	switch rows := c.spans[row.Turn]; {
	case row.Turn == "":
	case rows == nil:
		c.spans[row.Turn] = &span{row, row.Seq}
	case row.Origin != rows.opening.Origin || row.Run != rows.opening.Run:
		c.Fail(ConversationIsTrue, "row %d of %s has another origin or run than its turn", row.Seq, row.Conversation)
	default:
		rows.last = row.Seq
	}
}

func (c *Checker) followTurn(record messages.Turn, batch commit) {
	known, rows := c.turns[record.ID], c.spans[record.ID]
	if known == nil {
		c.checkArrival(record)
	}
	switch {
	case record.State == messages.TurnWaiting, known != nil && known.State.Ended():
	case record.State != messages.TurnRunning:
		delete(c.spans, record.ID)
		c.checkTurnEnd(record, rows, batch)
	case rows == nil || record.FirstSeq != rows.opening.Seq || !c.isNow(record.StartedAt):
		c.Fail(ConversationIsTrue, "turn %s is running, and does not say when or at which row it started", record.ID)
	case rows.opening.Text != record.Text || rows.opening.Origin != record.Origin || !reflect.DeepEqual(rows.opening.Doorway, record.Doorway):
		c.Fail(ConversationIsTrue, "the first row of turn %s is not what was said, by whom and from where", record.ID)
	}
}

// checkArrival wants the order of the turns that wait to survive a restart.
func (c *Checker) checkArrival(arrived messages.Turn) {
	if owner, sent := c.spoken[""]; sent && strings.HasPrefix(string(arrived.ID), "turn-") {
		// It was sent with no id, and the node has given it one.
		c.spoken[arrived.ID] = owner
	}
	if !c.isNow(arrived.CreatedAt) {
		c.Fail(ConversationIsTrue, "turn %s has just arrived, and is dated %s", arrived.ID, arrived.CreatedAt)
	}
	for _, earlier := range c.liveTurns {
		if earlier.Conversation == arrived.Conversation && earlier.Arrival >= arrived.Arrival {
			c.Fail(OneTurnAtATime, "turn %s came after %s, and is not stored behind it", arrived.ID, earlier.ID)
		}
	}
}

func (c *Checker) checkTurnEnd(ended messages.Turn, rows *span, batch commit) {
	if rows == nil {
		rows = &span{}
	}
	told := slices.ContainsFunc(batch.handed, func(handover messages.Handover) bool { return handover.WakeEnded == ended.ID })
	switch known := c.turns[ended.ID]; {
	case !c.isNow(ended.EndedAt) || ended.FirstSeq != rows.opening.Seq || ended.LastSeq != rows.last:
		c.Fail(ConversationIsTrue, "turn %s wrote rows %d to %d, and says %d to %d, ending at %s",
			ended.ID, rows.opening.Seq, rows.last, ended.FirstSeq, ended.LastSeq, ended.EndedAt)
	case (ended.State == messages.TurnDone) != (ended.Error == ""):
		c.Fail(ConversationIsTrue, "turn %s is %s, with the error %q", ended.ID, ended.State, ended.Error)
	case ended.State == messages.TurnInterrupted && known != nil && known.life == c.lives && ended.Failure != messages.FailPanic:
		c.Fail(ConversationIsTrue, "turn %s blames %q, and the node has not stopped since it started", ended.ID, ended.Failure)
	case c.awaitingApproval[ended.ID]:
		c.Fail(EndsWithItsCause, "turn %s has ended, and its call still waits for approval", ended.ID)
	case told != (ended.Origin == messages.FromWake):
		c.Fail(ConversationIsTrue, "the %s turn %s has ended; the ledger is told: %t", ended.Origin, ended.ID, told)
	}
}

// checkResultKept wants a run to say which rows of its job's conversation are its own, and a quiet one to be listed for expiry.
func (c *Checker) checkResultKept(id messages.RunID, changes []messages.Change, batch commit) {
	at := slices.IndexFunc(batch.runs, func(record messages.Run) bool { return record.ID == id })
	if at < 0 {
		c.Fail(OutputKept, "the result of %s was taken, and its record does not show it", id)
		return
	}
	kept := batch.runs[at]
	var first, last messages.Seq
	if own := c.turns[messages.TurnID(id)]; own != nil {
		first, last = own.FirstSeq, own.LastSeq
	}
	for _, row := range batch.rows {
		last = row.Seq
		if first == 0 {
			first = row.Seq
		}
	}
	listed := slices.ContainsFunc(changes, func(change messages.Change) bool {
		expiry, _ := change.Record.(messages.Expiry)
		return expiry.Run == id && expiry.First == first && expiry.Last == last
	})
	if first == 0 || kept.FirstSeq != first || kept.LastSeq != last || listed == actionable(kept.Status) {
		c.Fail(OutputKept, "%s (%s) has rows %d to %d, and says %d to %d; listed for expiry: %t", id, kept.Status, first, last, kept.FirstSeq, kept.LastSeq, listed)
	}
}

// auditQueues wants no turn to wait with nothing in its way.
func (c *Checker) auditQueues() {
	var busy []messages.ConversationID
	asks := 0
	for _, live := range c.liveTurns {
		if live.State != messages.TurnRunning {
			continue
		}
		busy = append(busy, live.Conversation)
		if live.Origin == messages.FromAsk {
			asks++
		}
	}
	for _, live := range c.liveTurns {
		if !slices.Contains(busy, live.Conversation) && (live.Origin != messages.FromAsk || asks < c.settings().MaxConcurrentAsks) {
			c.Fail(InTime, "turn %s waits in %s, and nothing is in its way", live.ID, live.Conversation)
		}
	}
}

// auditTimers looks at a node with no turns, jobs or Coop work, where each actor needs only a few.
func (c *Checker) auditTimers() {
	const enough = 20
	if len(c.liveTurns)+len(c.jobs)+len(c.work)+len(c.sessions) == 0 && c.kernel.Timers() > enough {
		c.Fail(TimersBounded, "%d timers are set, and the node has nothing to do", c.kernel.Timers())
	}
}
