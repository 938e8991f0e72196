// Package turn is the actor that runs one turn: its summaries, model calls and
// tools. It writes nothing itself, and waits for its conversation to commit
// each step before it takes the next. protocol.go holds what the two say to each other.
package turn

import (
	"cmp"
	"fmt"
	"time"

	"github.com/pippa-runtime/pippa/actors/kit"
	"github.com/pippa-runtime/pippa/internal/rules/fence"
	"github.com/pippa-runtime/pippa/internal/rules/replay"
	"github.com/pippa-runtime/pippa/messages"
)

const startingPoll = 200 * time.Millisecond

type turn struct {
	*kit.Self
	task     Task
	input    replay.Input
	timeout  messages.Duration
	deadline time.Time
	ended    bool
	// cancelWait stops the call or timer that the turn is waiting for.
	cancelWait messages.Cancel
	// unrecorded is usage that goes into the next commit.
	unrecorded []messages.Usage
	// afterRecord is what the turn does once its step is on disk. It has one step out at a time.
	afterRecord func()
	// secondAsk is set once the turn has its answer, and wants only a receipt for it.
	secondAsk *messages.SecondAsk

	modelAttempts
	toolLoop
}

// New builds the actor for a task.
func New(self *kit.Self, task Task) kit.Actor {
	return &turn{Self: self, task: task, cancelWait: func() {}}
}

func (t *turn) Start() {
	settings := t.Settings()
	model, routed := settings.ModelFor(t.task.Spec)
	if !routed {
		t.end(Ending{
			State: messages.TurnFailed, Failure: messages.FailNoModel, Error: noModel(t.task.Spec), ModelDown: settings.RouteOf(t.task.Spec),
		})
		return
	}
	t.input = replay.Input{
		Settings: settings, Model: model, Turn: t.task.Spec, History: t.task.History, Rows: []messages.Row{t.task.Opening},
	}
	t.timeout = cmp.Or(t.task.Spec.Timeout, settings.TurnTimeout, messages.DefaultTurnTimeout)
	t.deadline = t.Now().Add(t.timeout.Std())
	t.Deadline(t.timeout.Std(), t.timeOut)
	t.readBriefing()
}

// ownersLongestWait is how long an owner's turn waits for MCP servers that it may not need.
const ownersLongestWait = 10 * time.Second

// awaitsServers reports whether to wait for MCP servers that are starting: a missed slot, or a message that
// waited in Telegram, runs as the node starts. A job waits for those that it lists, for up to a quarter of its time.
func (t *turn) awaitsServers(starting []string) bool {
	waited, longest := t.timeout.Std()-t.deadline.Sub(t.Now()), t.timeout.Std()/4
	if t.task.Spec.Origin == messages.FromOwner {
		return len(starting) > 0 && waited < min(longest, ownersLongestWait)
	}
	return fence.ListsAny(t.task.Spec, starting) && waited < longest
}

func (t *turn) readBriefing() {
	t.cancelWait = kit.Read(t.Self, t.World.Briefing, func(briefing messages.Briefing) {
		if t.awaitsServers(briefing.Starting) {
			t.waitForServers()
			return
		}
		t.input.Briefing = briefing
		if name, missing := t.input.MissingSkill(); missing {
			t.fail(messages.FailSkill, fmt.Sprintf("the skill %.80q is missing or broken; `pippa doctor` says more", name))
			return
		}
		t.summarize(t.askModel)
	})
}

// waitForServers reads the briefing again only once there is no server left to wait for.
func (t *turn) waitForServers() {
	t.cancelWait = t.After(startingPoll, func() {
		if t.World.Starting != nil && t.awaitsServers(t.World.Starting()) {
			t.waitForServers()
			return
		}
		t.readBriefing()
	})
}

func noModel(spec messages.TurnSpec) string {
	if spec.Model != "" && spec.Model != messages.DefaultModel {
		return fmt.Sprintf("there is no model named %s; add it under models in pippa.yaml", spec.Model)
	}
	return "no model is set up; start the node with --model ollama/NAME, or add this line to pippa.yaml: " +
		`models: {default: {api: ollama, name: NAME}}`
}

func (t *turn) Receive(message any) {
	switch message := message.(type) {
	case Recorded:
		t.recorded(message.Rows)
	case Cancel:
		t.end(Cancelled())
	case Verdict:
		t.applyVerdict(message)
	}
}

func (t *turn) timeOut() {
	if t.waitsForBudget() {
		t.endOverBudget(t.inFlight.reservation.Day, "was held by other calls until this turn's deadline", "")
		return
	}
	cause := fmt.Sprintf("timed out: the turn passed its deadline of %s", t.timeout)
	if t.awaiting != nil {
		cause += " while a tool call waited for approval, so the call was not run"
	}
	t.fail(messages.FailTimeout, cause)
}

// record has the rows committed, and goes on to next unless the turn has ended meanwhile.
func (t *turn) record(step Step, next func()) {
	step.Usage, t.unrecorded = t.unrecorded, nil
	t.afterRecord = next
	t.sendStep(step)
}

func (t *turn) recorded(stored []messages.Row) {
	for _, row := range stored {
		if row.Kind == messages.RowSummary {
			t.input.History.Add(row)
		} else {
			t.input.Rows = append(t.input.Rows, row)
		}
	}
	if !t.ended {
		t.afterRecord()
	}
}

func (t *turn) fail(kind messages.FailureKind, cause string) {
	t.end(Ending{State: messages.TurnFailed, Failure: kind, Error: cause})
}

// end gives up whatever is under way, and keeps what the model had said so far.
func (t *turn) end(ending Ending) {
	if t.ended {
		return
	}
	t.ended = true
	t.cancelWait()
	ending.Reply = cmp.Or(ending.Reply, t.abandonCall())
	ending.Rows = t.unfinishedCalls()
	if ending.Reply != "" {
		ending.Rows = append(ending.Rows, messages.Row{
			Kind: messages.RowAssistant, Text: ending.Reply, Failed: ending.State != messages.TurnDone, Thinking: t.answerThinking,
		})
	}
	if t.secondAsk != nil {
		ending = t.afterSecondAsk(ending)
	}
	ending.Usage, ending.Report = t.unrecorded, cmp.Or(ending.Report, t.notice)
	t.sendEnding(ending)
}
