// Package check holds the invariants. It sees only what crosses the node's
// boundary (commits, calls and answers), keeps its own books, and imports none
// of the rules that it judges.
package check

import (
	"fmt"
	"time"

	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
	"github.com/pippa-runtime/pippa/sim/internal/check/talk"
	"github.com/pippa-runtime/pippa/sim/internal/kernel"
)

// Invariant names something that must always hold.
type Invariant string

// The invariants.
const (
	OneTurnAtATime       Invariant = "one-turn-at-a-time"
	TurnRunsOnce         Invariant = "turn-runs-once"
	GaplessRows          Invariant = "gapless-rows"
	AcknowledgedSurvives Invariant = "acknowledged-survives"
	NoAutomatedTurn      Invariant = "no-automated-turn-in-master"
	NoIdleModelCall      Invariant = "model-called-only-for-turns"
	WellFormedRequests   Invariant = "well-formed-requests"
	ToolsFenced          Invariant = "tools-fenced"
	ToolRunsOnce         Invariant = "tool-runs-once"
	BudgetHolds          Invariant = "budget-holds"

	ToldOnce         Invariant = "told-exactly-once"
	NothingElseTold  Invariant = "nothing-else-told"
	NoFlood          Invariant = "no-flood"
	EndsWithItsCause Invariant = "ends-with-its-cause"
	SnoozeHolds      Invariant = "snooze-holds"
	OneLine          Invariant = "one-line"
	TrueOutcome      Invariant = "true-outcome"
	SecondAskOnce    Invariant = "second-ask-once"
	SlotOnce         Invariant = "no-slot-twice"
	SlotsAccounted   Invariant = "every-slot-accounted"
	RunsBounded      Invariant = "runs-bounded"
	OutputKept       Invariant = "output-kept"

	TriggerOnce  Invariant = "trigger-runs-once"
	InputArrives Invariant = "input-arrives"
	RetriesHold  Invariant = "retries-hold"
	ChangeOnce   Invariant = "change-dealt-with-once"
	LateIsTrue   Invariant = "late-is-true"

	AnswersKeepQuestions Invariant = "answers-keep-questions"

	WakeOnce          Invariant = "no-wake-twice"
	NoStaleDecision   Invariant = "no-stale-decision"
	CloseOnEvidence   Invariant = "no-close-without-evidence"
	HeldHasObligation Invariant = "held-has-obligation"
	OneHolder         Invariant = "one-holder"
	ReviewsBounded    Invariant = "reviews-bounded"

	DeliveredOnce Invariant = "delivered-once"
	ChannelPace   Invariant = "channel-pace"

	QuickSteps       Invariant = "quick-steps"
	DrainsBeforeStop Invariant = "drains-before-stop"
	Settles          Invariant = "settles"
	NodeHealthy      Invariant = "node-healthy"
	Expected         Invariant = "expectation"
)

// Violation is an invariant that broke, as it first did.
type Violation struct {
	Invariant Invariant `json:"invariant"`
	Detail    string    `json:"detail"`
	At        time.Time `json:"at"`
	// Count is how often it broke in all.
	Count int `json:"count"`
}

// Checker judges one run.
type Checker struct {
	// Talk follows what each turn says to its model and tools.
	Talk *talk.Judge

	kernel     *kernel.Kernel
	settings   func() *messages.Settings
	violations []Violation

	// commits and lives number the commits and the node's starts.
	commits, lives int
	// upsets counts deaths and panics, after which the node may not know what it had in hand.
	upsets int
	// upsetAfter is the last commit before the newest of them.
	upsetAfter int
	// steadySince is when the node last started, woke, or had its clock or config changed.
	steadySince time.Duration
	// setAside holds the runs whose report or recovery was set aside, and the wakes whose turn was.
	setAside         map[string]bool
	awaitingApproval map[messages.TurnID]bool
	handovers        map[uint64]int
	deadlines        []deadline

	conversations
	queues
	calls
	attention
	answers
	scheduler
	ledger
	effects
	outbox
}

// New returns a checker for a node with an empty store.
func New(k *kernel.Kernel, settings func() *messages.Settings) *Checker {
	c := &Checker{
		kernel: k, settings: settings, handovers: map[uint64]int{},
		answers:  answers{handed: map[messages.RunID][]*ownerAnswer{}},
		setAside: map[string]bool{}, awaitingApproval: map[messages.TurnID]bool{},
		conversations: newConversations(), queues: newQueues(), calls: newCalls(), attention: newAttention(),
		scheduler: newScheduler(), ledger: newLedger(), effects: newEffects(), outbox: newOutbox(),
	}
	c.Talk = c.newTalk()
	return c
}

// Violations lists what has broken so far.
func (c *Checker) Violations() []Violation { return c.violations }

// Fail records a violation. Each failed expectation is one of its own.
func (c *Checker) Fail(invariant Invariant, format string, args ...any) {
	violation := Violation{Invariant: invariant, Detail: fmt.Sprintf(format, args...), At: c.kernel.Now(), Count: 1}
	c.kernel.Record("violation", violation)
	for i := range c.violations {
		if c.violations[i].Invariant == invariant && invariant != Expected {
			c.violations[i].Count++
			return
		}
	}
	c.violations = append(c.violations, violation)
}

// Broke records a failure of the node that no fault explains.
func (c *Checker) Broke(problem string) { c.Fail(NodeHealthy, "%s", problem) }

// Disturbed notes that the node cannot be expected to keep up until d has passed.
func (c *Checker) Disturbed(d time.Duration) {
	c.steadySince = max(c.steadySince, c.kernel.Elapsed()+d)
}

// Upset notes that the node died or that one of its actors panicked.
func (c *Checker) Upset() {
	c.upsets, c.upsetAfter = c.upsets+1, c.commits
	c.Disturbed(0)
}

// Booted compares what came off the disk with what was committed.
func (c *Checker) Booted(store persistence.Reader) {
	c.lives++
	c.deaf = append(c.deaf, c.kernel.Now())
	c.Disturbed(0)
	all, rows := persistence.Range{}, 0
	for _, last := range c.lastRow {
		rows += int(last)
	}
	for _, kept := range []struct {
		what        string
		found, want int
	}{
		{"rows", persistence.Rows.Count(store, all), rows},
		{"turns", persistence.Turns.Count(store, all), len(c.turns)},
		{"live turns", persistence.LiveTurns.Count(store, all), len(c.liveTurns)},
		{"runs", persistence.Runs.Count(store, all), len(c.runs)},
		{"attention items", persistence.Attention.Count(store, all), len(c.items)},
		{"Coop items", persistence.Items.Count(store, all), len(c.work)},
		{"triggers", persistence.Triggers.Count(store, all), len(c.stillOwed)},
		{"hand-overs", persistence.Handovers.Count(store, all), len(c.handovers)},
	} {
		if kept.found != kept.want {
			c.Fail(AcknowledgedSurvives, "%d %s were committed, and the disk has %d after a restart", kept.want, kept.what, kept.found)
		}
	}
}

// commit is one batch, sorted by kind of record.
type commit struct {
	rows        []messages.Row
	turns       []messages.Turn
	items       []messages.Attention
	runs        []messages.Run
	handed      []messages.Handover
	taken       []messages.Handover
	deliveries  []messages.Delivery
	coopChanges []messages.Change
}

// Committed checks a batch that reached the disk.
func (c *Checker) Committed(changes []messages.Change) {
	c.commits++
	var batch commit
	for _, change := range changes {
		c.sort(&batch, change)
	}
	c.Talk.Committed(changes)
	c.checkSetAsides(changes, batch.handed)
	c.noteTriggers(changes)
	c.checkQueues(changes, batch)
	c.checkTurns(batch.turns)
	c.checkRows(batch.rows)
	moved := c.checkRuns(batch.runs)
	c.checkTriggers(changes, batch.runs)
	c.checkWatches(changes, batch.runs)
	c.checkJobRecords(changes)
	c.checkCoop(batch.coopChanges, batch.handed)
	c.checkAttention(batch)
	c.noteCauses(changes)
	c.checkEndings()
	c.checkDeliveries(batch)
	c.checkAnswers(changes)
	for _, run := range moved {
		c.checkRunRecord(run)
		c.expectOfRun(run)
	}
}

func (c *Checker) sort(batch *commit, change messages.Change) {
	switch record := change.Record.(type) {
	case messages.Row:
		if change.Deleted {
			c.Fail(GaplessRows, "row %d of %s was removed", record.Seq, record.Conversation)
		}
		batch.rows = append(batch.rows, record)
	case messages.Turn:
		batch.turns = append(batch.turns, record)
	case messages.Attention:
		batch.items = append(batch.items, record)
	case messages.Run:
		batch.runs = append(batch.runs, record)
	case messages.JobRecord:
		c.checkJob(record, change.Deleted)
	case messages.Usage:
		c.noteUsage(record)
	case messages.Approval:
		c.approvals[record.ID] = record
		c.awaitingApproval[record.Turn] = !change.Deleted
		if !change.Deleted {
			c.expectOfApproval(record)
		}
	case messages.Delivery:
		if change.Deleted {
			c.deliveries[record.ID].removed = true
		} else {
			batch.deliveries = append(batch.deliveries, record)
		}
	case messages.SetAside:
		c.noteSetAside(batch, record.Handover)
	case messages.Handover:
		if change.Deleted {
			delete(c.handovers, record.Serial)
			batch.taken = append(batch.taken, record)
		} else if record.Panics == 0 {
			c.handovers[record.Serial] = c.commits
			batch.handed = append(batch.handed, record)
		}
	default:
		batch.coopChanges = append(batch.coopChanges, change)
	}
}

// noteSetAside excuses only what that hand-over would have brought about.
func (c *Checker) noteSetAside(batch *commit, handover messages.Handover) {
	batch.taken = nil
	switch {
	case handover.Report != nil:
		c.setAside[string(handover.Report.Run)] = true
		delete(c.toList, handover.Report.Source)
	case handover.Recovery != nil:
		c.setAside[string(handover.Recovery.Run)] = true
		c.recoveryLost(handover.Recovery.Source)
	case handover.Notice != nil:
		c.noteNotice(*handover.Notice)
	case handover.Turn != nil:
		c.setAside[string(handover.Turn.ID)] = true
	}
}
