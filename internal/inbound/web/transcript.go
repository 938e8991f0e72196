package web

import (
	"html/template"
	"slices"
	"strings"

	"github.com/pippa-runtime/pippa/internal/rules/lazy"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

// A page of a conversation costs the same however long the conversation or its rows are.
const (
	pageRows    = 40
	pageBytes   = 40 << 10
	speechBytes = 12 << 10
	// wholeSpeechBytes is for an answer that arrives while the page is open, and may have been read as it streamed.
	wholeSpeechBytes = 256 << 10
	foldedBytes      = 2 << 10
	catchUpPages     = 10
	rowsPastTarget   = 5
)

// transcript is a stretch of a conversation, and the turns that have not ended.
type transcript struct {
	ID      messages.ConversationID
	Entries []template.HTML
	// First is the oldest row shown. From is where the script reads on from:
	// the first row whose entry may still change.
	First, From messages.Seq

	Running   *messages.Turn
	Waiting   []messages.Turn
	Approvals []messages.Approval
}

// stretch selects rows: the newest that fit, from From on and before Before.
type stretch struct {
	From, Before messages.Seq
	Pages        int
	// Target is the row that a link pointed at.
	Target messages.Seq
}

// entry is a row, ready to show.
type entry struct {
	messages.Row
	Clipped bool
	Target  bool
	// Ending is the row's turn, if it ended badly with this row.
	Ending   *messages.Turn
	Standing *standing
}

func (s *site) transcript(store persistence.Reader, id messages.ConversationID, want stretch) (transcript, error) {
	head := persistence.Conversations.GetOrZero(store, id)
	shown := transcript{ID: id, First: head.Rows + 1, From: head.Rows + 1}
	rows := persistence.Range{Prefix: persistence.Key{id}, From: persistence.Key{want.From}, Reverse: true, Limit: want.Pages * pageRows}
	if want.Before > 0 {
		rows.Before = persistence.Key{want.Before}
	}
	room := want.Pages * pageBytes
	for row := range persistence.Rows.Scan(store, rows) {
		markup, err := s.fragment("entry", newEntry(store, row, want))
		if err != nil {
			return shown, err
		}
		room -= len(markup)
		if room < 0 && len(shown.Entries) > 0 && (want.Target == 0 || row.Seq < want.Target) {
			break
		}
		shown.Entries, shown.First = append(shown.Entries, markup), row.Seq
	}
	slices.Reverse(shown.Entries)
	shown.addLiveTurns(store)
	return shown, nil
}

func (t *transcript) addLiveTurns(store persistence.Reader) {
	for turn := range persistence.LiveTurns.Scan(store, persistence.Under(t.ID)) {
		if turn.State == messages.TurnWaiting {
			t.Waiting = append(t.Waiting, turn)
			continue
		}
		t.Running, t.From = &turn, max(turn.FirstSeq, t.First)
	}
	for approval := range persistence.Approvals.Scan(store, persistence.Range{}) {
		if approval.Conversation == t.ID {
			t.Approvals = append(t.Approvals, approval)
		}
	}
}

func newEntry(store persistence.Reader, row messages.Row, want stretch) entry {
	shown := entry{Row: row, Target: row.Seq == want.Target, Standing: standingOf(store, row)}
	limit := speechBytes
	if shown.Fold() != "" {
		limit = foldedBytes
	} else if want.From > 0 && row.Kind == messages.RowAssistant {
		limit = wholeSpeechBytes
	}
	shown.Text, shown.Clipped = clip(row.Text, limit)
	if row.Turn == "" {
		return shown
	}
	if turn, ok := persistence.Turns.Get(store, row.Turn); ok && turn.LastSeq == row.Seq && turn.State.Ended() && turn.State != messages.TurnDone {
		shown.Ending = &turn
	}
	return shown
}

// Fold labels a row that is shown collapsed, such as a tool call. It is empty for any other.
func (e entry) Fold() string {
	switch e.Kind {
	case messages.RowToolCall:
		return "Called " + e.Tool
	case messages.RowToolResult:
		if e.Failed {
			return "Error from " + e.Tool
		}
		return "Result of " + e.Tool
	case messages.RowSummary:
		return "Earlier rows were summarised for the model"
	case messages.RowUser:
		return engineSpeakers[e.Origin]
	case messages.RowAssistant, messages.RowReport:
	}
	return ""
}

var engineSpeakers = map[messages.Origin]string{
	messages.FromWake: "Wake from the Coop engine, not from you",
	messages.FromJob:  "Prompt from the scheduler",
	messages.FromAsk:  "Automated ask from an app",
}

// Arguments are those of a tool call that is shown whole.
func (e entry) Arguments() []argument {
	if e.Kind != messages.RowToolCall || e.Clipped {
		return nil
	}
	return callArguments(e.Tool, e.Text)
}

// IsLine reports whether the row is one of Master Chief's report lines, rather than a result in full.
func (e entry) IsLine() bool {
	return e.Kind == messages.RowReport && e.Conversation == messages.Master
}

// Line is a report line without its link. It is shown as plain text, so an
// address in a summary cannot become a second link.
func (e entry) Line() string {
	if e.Plain != "" {
		return e.Plain
	}
	if at := strings.LastIndex(e.Text, " [open]("); at >= 0 {
		return e.Text[:at]
	}
	return e.Text
}

// Label is a line's status, or "reminder".
func (e entry) Label() string { return labelOf(e.Status, e.Reminder) }

// RunPage is the page of the run that the row belongs to, if it is in a job's conversation.
func (e entry) RunPage() string {
	if job, ok := e.Conversation.Job(); ok && e.Run != "" {
		return job.Page(e.Run)
	}
	return ""
}

// Speech is an answer without the envelope that was meant for the engine.
func (e entry) Speech() string {
	speech, _ := e.split()
	return speech
}

// ForEngine is the envelope of a wake's answer, which is folded away.
func (e entry) ForEngine() string {
	_, envelope := e.split()
	return envelope
}

// openFence is the start of a code block that a model put around its envelope.
var openFence = lazy.Regexp("\n*```\\w*\n$")

func (e entry) split() (speech, envelope string) {
	if at := strings.Index(e.Text, "[COOP_DECISIONS]"); at >= 0 && e.Origin == messages.FromWake {
		return openFence().ReplaceAllString(e.Text[:at], ""), e.Text[at:]
	}
	return e.Text, ""
}
