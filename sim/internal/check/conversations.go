package check

import (
	"slices"

	"github.com/pippa-runtime/pippa/messages"
)

type conversations struct {
	lastRow map[messages.ConversationID]messages.Seq
	turns   map[messages.TurnID]*turn
	// liveTurns is in order of arrival.
	liveTurns []*turn
	// spoken is each turn that someone outside sent, and whether it was the owner.
	spoken map[messages.TurnID]bool
	// answered counts the owner's answers to each job that the node took.
	answered, notes map[messages.ConversationID]int
	ownerWrote      map[messages.ConversationID]bool
}

type turn struct {
	messages.Turn
	// born is the commit that made it, and life is that of the node which started it.
	born, life int
	userRows   int
	// toolCalls holds the tool of each call, by the call's id.
	toolCalls map[string]string
	call      *openCall
	// answer is the model's final answer, and noSecondAsk that model's setting.
	answer      *string
	noSecondAsk bool
	// secondReply is what the model said to a second ask, if answeredAgain.
	answeredAgain bool
	secondReply   string
}

func newConversations() conversations {
	return conversations{
		lastRow: map[messages.ConversationID]messages.Seq{}, turns: map[messages.TurnID]*turn{},
		spoken: map[messages.TurnID]bool{}, ownerWrote: map[messages.ConversationID]bool{},
		answered: map[messages.ConversationID]int{}, notes: map[messages.ConversationID]int{},
	}
}

// Spoke notes a turn that is about to be sent: by the owner, or by an app on its own behalf.
func (c *Checker) Spoke(id messages.TurnID, owner bool) { c.spoken[id] = owner }

// TurnAcknowledged checks the answer to a turn that was sent with this id.
func (c *Checker) TurnAcknowledged(sent messages.TurnID, answer messages.Turn) {
	stored, onDisk := c.turns[answer.ID]
	switch {
	case answer.ID != sent:
		c.Fail(TurnRunsOnce, "turn %s was answered as another turn, %s", sent, answer.ID)
	case !onDisk:
		c.Fail(AcknowledgedSurvives, "turn %s was acknowledged before it was on disk", sent)
	case answer.State.Ended() && stored.State != answer.State:
		c.Fail(AcknowledgedSurvives, "turn %s was answered as %s while the disk says %s", sent, answer.State, stored.State)
	}
}

// NoteAcknowledged checks the answer to a note for a job.
func (c *Checker) NoteAcknowledged(row messages.Row) {
	c.answered[row.Conversation]++
	if c.notes[row.Conversation] < c.answered[row.Conversation] {
		c.Fail(AcknowledgedSurvives, "an answer in %s was acknowledged before it was on disk", row.Conversation)
	}
}

func (c *Checker) checkTurns(records []messages.Turn) {
	for _, record := range records {
		known := c.turns[record.ID]
		if known == nil {
			known = &turn{Turn: record, born: c.commits}
			known.State = messages.TurnWaiting
			c.turns[record.ID], c.liveTurns = known, append(c.liveTurns, known)
			c.checkNewTurn(record)
		}
		was := known.State
		known.Turn = record
		switch {
		case was == record.State:
		case was.Ended(), record.State == messages.TurnWaiting:
			c.Fail(TurnRunsOnce, "turn %s went from %s back to %s", record.ID, was, record.State)
		case record.State == messages.TurnRunning:
			known.life = c.lives
			c.checkLock(known)
			c.expectOfTurn(known)
		default:
			c.liveTurns = slices.DeleteFunc(c.liveTurns, func(live *turn) bool { return live == known })
			c.checkEnding(known)
			c.noteTurnEnded(record)
			c.expectOfTurn(known)
		}
	}
}

func (c *Checker) checkNewTurn(record messages.Turn) {
	owner, sent := c.spoken[record.ID]
	switch {
	case record.Conversation == messages.Master && !owner:
		c.Fail(NoAutomatedTurn, "turn %s runs in Master Chief, and the owner did not say it: %.60q", record.ID, record.Text)
	case record.Origin == messages.FromOwner && !owner:
		c.Fail(ToolsFenced, "turn %s has the owner's rights, and the owner did not say it", record.ID)
	case record.Origin == messages.FromWake:
		c.checkWakeTurn(record)
	case record.Origin == messages.FromJob:
		c.checkJobTurn(record)
	case !sent:
		c.Fail(NoIdleModelCall, "nobody asked for turn %s in %s", record.ID, record.Conversation)
	case record.Origin == messages.FromOwner:
		c.noteOwnerSpoke(record)
	}
}

func (c *Checker) checkLock(starting *turn) {
	ahead := true
	for _, other := range c.liveTurns {
		if other == starting {
			ahead = false
		}
		if other == starting || other.Conversation != starting.Conversation {
			continue
		}
		owners, own := other.Origin == messages.FromOwner, starting.Origin == messages.FromOwner
		if other.State == messages.TurnRunning {
			c.Fail(OneTurnAtATime, "turn %s started in %s while %s was running", starting.ID, other.Conversation, other.ID)
		} else if owners && !own || owners == own && ahead {
			c.Fail(OneTurnAtATime, "turn %s started in %s ahead of %s", starting.ID, other.Conversation, other.ID)
		}
	}
}

func (c *Checker) checkEnding(ended *turn) {
	if ended.State == messages.TurnDone && (ended.Reply == "" || holdsPartialText(ended.Reply)) {
		c.Fail(TrueOutcome, "turn %s is done, and its reply is empty or was cut", ended.ID)
	}
	if ended.State == messages.TurnDone {
		c.checkReceiptSought(ended)
	}
	if ended.State == messages.TurnInterrupted && ended.life == 0 {
		c.Fail(AcknowledgedSurvives, "turn %s was waiting, and a restart ended it without running it", ended.ID)
	}
}

func (c *Checker) checkRows(rows []messages.Row) {
	for _, row := range rows {
		last := c.lastRow[row.Conversation]
		if row.Expired && row.Seq <= last {
			continue
		}
		if row.Seq != last+1 {
			c.Fail(GaplessRows, "row %d follows row %d in %s", row.Seq, last, row.Conversation)
		}
		c.lastRow[row.Conversation] = max(last, row.Seq)
		if row.Origin == messages.FromOwner {
			c.ownerWrote[row.Conversation] = true
		}
		if owner, ok := c.turns[row.Turn]; ok {
			c.checkTurnRow(owner, row)
		} else if row.Kind == messages.RowUser && row.Conversation.Kind() == messages.KindJob {
			c.notes[row.Conversation]++
		} else if row.Kind != messages.RowReport && row.Kind != messages.RowSummary {
			c.Fail(OneTurnAtATime, "the %s row %d of %s belongs to no turn", row.Kind, row.Seq, row.Conversation)
		}
	}
}

func (c *Checker) checkTurnRow(owner *turn, row messages.Row) {
	if row.Kind == messages.RowReport {
		return
	}
	if owner.State.Ended() && row.Seq > owner.LastSeq && row.Kind != messages.RowSummary {
		c.Fail(OneTurnAtATime, "turn %s wrote row %d of %s after it had ended", owner.ID, row.Seq, row.Conversation)
	}
	switch row.Kind {
	case messages.RowUser:
		owner.userRows++
		if owner.userRows > 1 {
			c.Fail(TurnRunsOnce, "turn %s has a second user row", owner.ID)
		}
	case messages.RowToolCall:
		if owner.toolCalls == nil {
			owner.toolCalls = map[string]string{}
		}
		owner.toolCalls[row.CallID] = row.Tool
	case messages.RowToolResult:
		if tool := owner.toolCalls[row.CallID]; !row.Failed && !c.mayUse(owner, tool) {
			c.Fail(ToolsFenced, "the %s turn %s used %q", owner.Origin, owner.ID, tool)
		}
	case messages.RowAssistant, messages.RowReport, messages.RowSummary:
	}
}
