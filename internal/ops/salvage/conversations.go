package salvage

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/pippa-runtime/pippa/internal/rules/attention"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

const lostText = "(Lost when the store was damaged.)"

// thinking drops what belonged to a lost row, before another row takes that number.
func (m *mender) thinking() {
	dropUnless(m, persistence.Thinking, func(kept persistence.RowThinking) bool {
		return persistence.Rows.Has(m, kept.Conversation, kept.Seq)
	})
}

// lines rebuilds a line of Master Chief from its attention item, and an item from its line.
func (m *mender) lines() {
	for item := range persistence.Attention.Scan(m, everything) {
		if item.Seq == 0 || persistence.Rows.Has(m, messages.Master, item.Seq) {
			continue
		}
		line := attention.Line(messages.Report{Name: item.Name, Status: item.Status, Summary: item.Summary, Link: item.Link, Job: item.Job}, "")
		persistence.Rows.Put(m.Batch, messages.Row{
			Conversation: messages.Master, Seq: item.Seq, Kind: messages.RowReport, Text: line, At: item.CreatedAt,
			Status: item.Status, Link: item.Link, Attention: item.ID,
		})
		m.note("lines in Master Chief were rebuilt from their attention items", 1, item.CreatedAt)
	}
	for row := range persistence.Rows.Scan(m, persistence.Under(messages.Master)) {
		if row.Kind != messages.RowReport {
			continue
		}
		if !persistence.Attention.Has(m, row.Attention) {
			line, _, _ := strings.Cut(row.Text, " [open](")
			name, summary, _ := strings.Cut(line, ": ")
			persistence.Attention.Put(m.Batch, messages.Attention{
				ID: row.Attention, State: messages.AttentionOpen, Source: "engine:salvage", Name: name, Status: row.Status, Summary: summary,
				Count: 1, Standalone: true, Link: row.Link, Run: row.Run, Seq: row.Seq, CreatedAt: row.At, UpdatedAt: row.At,
			})
			m.note("attention items were rebuilt from their lines, and are open", 1, row.At)
		}
		if run, found := persistence.Runs.Get(m, row.Run); found && run.Attention != row.Attention {
			if run.State == messages.RunReporting {
				run.State = messages.RunDone
			}
			run.Telling, run.Attention = messages.Told, row.Attention
			persistence.Runs.Put(m.Batch, run)
		}
	}
}

// rows puts a row that says so in the place of each that is lost, so that the rest keep their numbers.
func (m *mender) rows() {
	last := map[messages.ConversationID]messages.Row{}
	for head := range persistence.Conversations.Scan(m, everything) {
		last[head.ID] = messages.Row{Conversation: head.ID, At: head.CreatedAt}
	}
	for row := range persistence.Rows.Scan(m, everything) {
		m.fillRows(row.Conversation, last[row.Conversation], row.Seq-1, row.At)
		last[row.Conversation] = messages.Row{Seq: row.Seq, At: row.At}
		m.tieToTurn(row)
	}
	for _, id := range slices.Sorted(maps.Keys(last)) {
		head, end := persistence.Conversations.GetOrZero(m, id), last[id]
		m.fillRows(id, end, head.Rows, head.UpdatedAt)
		if head.Rows < end.Seq {
			head.ID, head.Rows, head.CreatedAt, head.UpdatedAt = id, end.Seq, cmp.Or(head.CreatedAt, end.At), end.At
		}
		if persistence.Rows.GetOrZero(m, id, head.Summary).Kind != messages.RowSummary {
			head.Summary = 0
		}
		persistence.Conversations.Put(m.Batch, head)
	}
	dropUnless(m, persistence.Seen, func(seen messages.Seen) bool {
		// The id of a note is kept under its conversation, and a repeat is answered with its row.
		return seen.Seq == 0 || persistence.Rows.Has(m, seen.Sender, seen.Seq)
	})
}

func (m *mender) fillRows(id messages.ConversationID, after messages.Row, through messages.Seq, until time.Time) {
	what := "rows of " + string(id.Kind()) + " conversations are lost"
	if id == messages.Master {
		what = "rows of Master Chief are lost"
	}
	for seq := after.Seq + 1; seq <= through; seq++ {
		// A failed answer is shown, and never replayed as something that the model said.
		persistence.Rows.Put(m.Batch, messages.Row{Conversation: id, Seq: seq, Kind: messages.RowAssistant, Failed: true, Text: lostText, At: until})
		m.note(what, 1, after.At, until)
	}
}

func (m *mender) tieToTurn(row messages.Row) {
	if row.Turn == "" {
		return
	}
	turn, found := persistence.Turns.Get(m, row.Turn)
	if !found {
		turn = messages.Turn{TurnSpec: messages.TurnSpec{ID: row.Turn, Conversation: row.Conversation, Origin: row.Origin}, CreatedAt: row.At}
		turn.State, turn.Error, turn.EndedAt = messages.TurnInterrupted, lostText, row.At
		m.note("turns are lost, though some of their rows are not", 1, row.At)
	}
	if row.Kind == messages.RowUser && turn.FirstSeq != row.Seq {
		turn.FirstSeq, turn.Text = row.Seq, row.Text
	} else if found {
		return
	}
	persistence.Turns.Put(m.Batch, turn)
}

// turns ends even those that wait, because their start may be what was lost.
func (m *mender) turns() {
	for turn := range persistence.Turns.Scan(m, everything) {
		has := func(seq messages.Seq) bool {
			return persistence.Rows.GetOrZero(m, turn.Conversation, seq).Turn == turn.ID
		}
		lostStart := turn.FirstSeq > 0 && !has(turn.FirstSeq)
		switch {
		case !turn.State.Ended():
			turn.State, turn.Error, turn.EndedAt = messages.TurnInterrupted, "the store was damaged before the turn was seen to end", m.now
			m.note("turns had not ended, and are marked interrupted", 1, turn.CreatedAt)
		case lostStart, turn.State == messages.TurnDone && !has(turn.LastSeq):
			turn.State, turn.Error = messages.TurnInterrupted, "some of its rows were lost when the store was damaged"
			m.note("turns have lost rows, and are marked interrupted", 1, turn.CreatedAt)
		default:
			continue
		}
		if lostStart {
			turn.FirstSeq = 0
		}
		persistence.Turns.Put(m.Batch, turn)
	}
	dropUnless(m, persistence.Approvals, func(messages.Approval) bool { return false })
}

// attention sets apart an item whose closing was lost, so that later outcomes fold into the newer one.
func (m *mender) attention() {
	type foldKey struct {
		source messages.Source
		status messages.Status
		key    string
	}
	open := map[foldKey]bool{}
	for item := range persistence.Attention.Scan(m, persistence.Range{Reverse: true}) {
		if !item.State.Live() || item.Standalone || len(item.Overflow) > 0 {
			continue
		}
		key := foldKey{item.Source, item.Status, item.Key}
		if open[key] {
			item.Standalone = true
			persistence.Attention.Put(m.Batch, item)
			m.note("attention items are open again", 1, item.CreatedAt)
		}
		open[key] = true
	}
}
