package verify

import (
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

func (c *checker) conversations() {
	for head := range persistence.Conversations.Scan(c, everything) {
		if stored := persistence.Rows.Count(c, persistence.Under(head.ID)); stored != int(head.Rows) {
			c.failf("conversation %s should have %d rows, and has %d", head.ID, head.Rows, stored)
		}
		if row := persistence.Rows.GetOrZero(c, head.ID, head.Summary); head.Summary > 0 && row.Kind != messages.RowSummary {
			c.failf("conversation %s has no summary at row %d", head.ID, head.Summary)
		}
	}
}

func (c *checker) rows() {
	var previous messages.Row
	for row := range persistence.Rows.Scan(c, everything) {
		if row.Conversation != previous.Conversation {
			previous = messages.Row{}
			if !persistence.Conversations.Has(c, row.Conversation) {
				c.failf("conversation %s has rows and no record", row.Conversation)
			}
		}
		if row.Seq != previous.Seq+1 {
			c.failf("conversation %s has a gap before row %d", row.Conversation, row.Seq)
		}
		if row.Turn != "" {
			c.rowOfTurn(row)
		}
		if row.Conversation == messages.Master {
			c.masterRow(row)
		}
		previous = row
	}
}

func (c *checker) thinking() {
	for kept := range persistence.Thinking.Scan(c, everything) {
		if !persistence.Rows.Has(c, kept.Conversation, kept.Seq) {
			c.failf("a model's reasoning is kept for row %d of %s, which is not there", kept.Seq, kept.Conversation)
		}
	}
}

func (c *checker) rowOfTurn(row messages.Row) {
	turn, found := persistence.Turns.Get(c, row.Turn)
	switch {
	case !found || turn.Conversation != row.Conversation:
		c.failf("row %d of %s belongs to turn %s, which is not there", row.Seq, row.Conversation, row.Turn)
	case row.Kind == messages.RowUser && row.Seq != turn.FirstSeq:
		c.failf("turn %s started again at row %d of %s", turn.ID, row.Seq, row.Conversation)
	}
}

func (c *checker) masterRow(row messages.Row) {
	if row.Kind == messages.RowUser && row.Origin != messages.FromOwner {
		c.failf("row %d of Master Chief is a user row that the owner did not speak", row.Seq)
	}
	if row.Kind != messages.RowReport {
		return
	}
	if item := persistence.Attention.GetOrZero(c, row.Attention); item.Seq != row.Seq {
		c.failf("row %d of Master Chief is a line with no attention item of its own", row.Seq)
	}
	if run, found := persistence.Runs.Get(c, row.Run); found && run.Attention != row.Attention {
		c.failf("row %d of Master Chief tells of %s, which does not record that line", row.Seq, run.ID)
	}
}

func (c *checker) turns() {
	running := map[messages.ConversationID]messages.TurnID{}
	for turn := range persistence.Turns.Scan(c, everything) {
		if turn.State == messages.TurnRunning {
			if other, held := running[turn.Conversation]; held {
				c.failf("turns %s and %s both run in %s", other, turn.ID, turn.Conversation)
			}
			running[turn.Conversation] = turn.ID
		}
		started := turn.State == messages.TurnRunning || turn.State == messages.TurnDone || turn.FirstSeq > 0
		if started && !c.hasRow(turn, turn.FirstSeq, messages.RowUser) {
			c.failf("turn %s started and has no user row", turn.ID)
		}
		if turn.State == messages.TurnDone && !c.hasRow(turn, turn.LastSeq, messages.RowAssistant) {
			c.failf("turn %s is done and has no answer", turn.ID)
		}
	}
	for approval := range persistence.Approvals.Scan(c, everything) {
		if running[approval.Conversation] != approval.Turn {
			c.failf("%s waits for the owner, and its turn %s is not running", approval.ID, approval.Turn)
		}
	}
}

func (c *checker) hasRow(turn messages.Turn, seq messages.Seq, kind messages.RowKind) bool {
	row := persistence.Rows.GetOrZero(c, turn.Conversation, seq)
	return row.Kind == kind && row.Turn == turn.ID
}

func (c *checker) attention() {
	type matter struct {
		source messages.Source
		status messages.Status
		key    string
	}
	open := map[matter]messages.AttentionID{}
	for item := range persistence.Attention.Scan(c, everything) {
		if row := persistence.Rows.GetOrZero(c, messages.Master, item.Seq); item.Seq != 0 && row.Attention != item.ID {
			c.failf("%s has no line in Master Chief", item.ID)
		}
		if (item.State == messages.AttentionSnoozed) == item.SnoozedUntil.IsZero() {
			c.failf("%s is %s, and the time that its snooze ends does not fit that", item.ID, item.State)
		}
		if !item.State.Live() || item.Standalone || len(item.Overflow) > 0 {
			continue
		}
		about := matter{item.Source, item.Status, item.Key}
		if other, told := open[about]; told {
			c.failf("%s and %s are both open and should have folded", other, item.ID)
		}
		open[about] = item.ID
	}
}
