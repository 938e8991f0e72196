// Package talk is the checker's part that follows each turn: what its model is
// sent, what it does with each reply and tool call, and how it ends. Like the
// rest, it keeps its own books and imports none of the rules that it judges.
package talk

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/sim/internal/kernel"
)

// Invariant names something that must always hold.
type Invariant string

// The invariants.
const (
	ReplayIsTrue  Invariant = "replay-is-true"
	Briefed       Invariant = "model-is-briefed"
	FitsWindow    Invariant = "fits-the-window"
	SummaryIsTrue Invariant = "summary-is-true"
	Attempts      Invariant = "retries-and-fallback"
	RowsAreTrue   Invariant = "rows-are-true"
	EndingIsTrue  Invariant = "ending-is-true"
	ToolsRun      Invariant = "tools-run-as-called"
	UsageIsTrue   Invariant = "usage-is-true"
	StreamIsTrue  Invariant = "stream-is-true"
)

// Run is what the judge knows of the run besides its commits and calls.
type Run struct {
	Kernel   *kernel.Kernel
	Settings func() *messages.Settings
	// SteadySince is when the last fault that upsets the node's timing ended.
	SteadySince func() time.Duration
	// Panicked reports whether an actor has panicked in this run.
	Panicked func() bool
	Fail     func(invariant Invariant, detail string)
}

// Judge follows the turns of one run.
type Judge struct {
	Run
	// Briefing is what the workspace and the MCP servers have now.
	Briefing func() messages.Briefing

	books map[messages.ConversationID]*book
	// granted holds each tool with a call that was ever approved for good.
	granted map[string]bool
	usage   map[usageKey]messages.Usage
	// held is the most that the node can have counted against each day's budget.
	held     map[messages.Day]int
	streamed []messages.Text
	// started counts turns, and briefings the node's reads of the workspace for them.
	started, briefings int
}

// New returns a judge for a node with an empty store and an empty workspace.
func New(run Run) *Judge {
	return &Judge{
		Run: run, Briefing: func() messages.Briefing { return messages.Briefing{} },
		books: map[messages.ConversationID]*book{}, granted: map[string]bool{},
		usage: map[usageKey]messages.Usage{}, held: map[messages.Day]int{},
	}
}

// turn is one that is running.
type turn struct {
	messages.TurnSpec
	judge *Judge
	book  *book
	// settings and briefing are as they were when it started.
	settings *messages.Settings
	briefing messages.Briefing
	// unsure means that the config was edited as it started, so it may have either.
	unsure bool
	// moved is when something last happened to it.
	began, moved, timeout time.Duration

	opening messages.Row
	// history is what came before it, and steps are its own rows after the opening.
	history, steps []*item

	attempts
	condensing
	outcome
	toolSteps
	// unrecorded is what its calls have used, less what the usage records have gained.
	unrecorded map[usageKey]messages.Usage
	tokens     messages.Tokens
}

func (t *turn) fail(invariant Invariant, format string, args ...any) {
	if !t.unsure {
		t.judge.Fail(invariant, "turn "+string(t.ID)+" "+fmt.Sprintf(format, args...))
	}
}

func (t *turn) now() time.Duration { return t.judge.Kernel.Elapsed() }

// steady reports whether each of the turn's steps has come at its exact time.
func (t *turn) steady() bool { return t.judge.SteadySince() < t.began }

func (t *turn) background() bool { return t.Origin != messages.FromOwner }

func (j *Judge) running(conversation messages.ConversationID, id messages.TurnID) *turn {
	if kept := j.books[conversation]; kept != nil && kept.running != nil && kept.running.ID == id {
		return kept.running
	}
	return nil
}

// Committed takes in a batch that reached the disk.
func (j *Judge) Committed(changes []messages.Change) {
	var turns []messages.Turn
	for _, change := range changes {
		if record, isTurn := change.Record.(messages.Turn); isTurn {
			turns = append(turns, record)
		}
	}
	ends := func(id messages.TurnID) bool {
		return slices.ContainsFunc(turns, func(record messages.Turn) bool { return record.ID == id && record.State.Ended() })
	}
	for _, change := range changes {
		switch record := change.Record.(type) {
		case messages.Row:
			j.noteRow(record, ends(record.Turn))
		case messages.Usage:
			j.noteUsage(record)
		case messages.Grant:
			j.granted[record.Tool] = true
		case messages.Approval:
			if asking := j.running(record.Conversation, record.Turn); asking != nil && !ends(record.Turn) {
				asking.noteApproval(record, change.Deleted, changes)
			}
		}
	}
	for _, record := range turns {
		if ended := j.running(record.Conversation, record.ID); ended != nil && record.State.Ended() {
			ended.end(record)
		}
	}
	for _, record := range turns {
		if record.State == messages.TurnRunning && j.running(record.Conversation, record.ID) == nil {
			j.start(record)
		}
	}
}

func (j *Judge) start(record messages.Turn) {
	kept := j.bookOf(record.Conversation)
	opening := kept.row(record.FirstSeq)
	if opening == nil || opening.Turn != record.ID || opening.Text != record.Text {
		j.Fail(RowsAreTrue, "turn "+string(record.ID)+" started, and its first row does not hold its text")
		return
	}
	settings, now := j.Settings(), j.Kernel.Elapsed()
	t := &turn{
		TurnSpec: record.TurnSpec, judge: j, book: kept, settings: settings, briefing: j.Briefing(), opening: opening.Row,
		began: now, moved: now, timeout: cmp.Or(record.Timeout, settings.TurnTimeout, messages.DefaultTurnTimeout).Std(),
		condensing: condensing{due: true, since: now}, unrecorded: map[usageKey]messages.Usage{},
	}
	t.model, _ = settings.ModelFor(record.TurnSpec)
	t.firstWindow = t.model.ContextTokens
	if record.Origin != messages.FromJob {
		t.history = kept.before(record.FirstSeq, settings.Zone, t.firstWindow)
	}
	kept.running = t
	j.started++
}

// BriefingRead notes that the node read the workspace for a turn. One that waits for a server reads it once more.
func (j *Judge) BriefingRead() {
	j.briefings++
	if j.briefings > 2*j.started {
		j.Fail(Briefed, fmt.Sprintf("the workspace was read %d times for %d turns", j.briefings, j.started))
	}
}
