package turn

import (
	"fmt"
	"strconv"

	"github.com/pippa-runtime/pippa/actors/kit"
	"github.com/pippa-runtime/pippa/internal/rules/fence"
	"github.com/pippa-runtime/pippa/internal/rules/replay"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

// toolLoop tracks the tool calls of one reply, which run in order. A call runs
// only after its row is on disk, and a turn is never resumed after a crash, so
// no call runs twice.
type toolLoop struct {
	steps int
	// pending are the step's calls that have no result yet. The first may be running, or awaiting approval.
	pending  []messages.ToolCall
	running  bool
	awaiting *fence.Permit
	// consent is the first call's, for its result to record.
	consent messages.Consent
}

// toolOutcome is a metric's label for how a call ended.
type toolOutcome string

const (
	toolOK       toolOutcome = "ok"
	toolFailed   toolOutcome = "failed"
	toolRefused  toolOutcome = "refused"
	toolDeclined toolOutcome = "declined"
)

func (t *turn) beginStep(text string, reply messages.ModelReply) {
	t.steps++
	if t.steps > messages.MaxToolSteps || len(reply.Calls) > messages.MaxToolSteps {
		t.end(Ending{
			State: messages.TurnFailed, Failure: messages.FailLimit, Reply: text,
			Error: fmt.Sprintf("the turn passed the limit of %d tool steps", messages.MaxToolSteps),
		})
		return
	}
	t.pending = reply.Calls
	t.record(Step{Writes: Writes{Rows: replay.StepRows(reply)}}, t.nextCall)
}

func (t *turn) nextCall() {
	if len(t.pending) == 0 {
		t.askModel()
		return
	}
	permit, permitted := t.checkNextCall()
	switch {
	case !permitted:
	case !permit.NeedsApproval:
		t.execute(permit)
	case persistence.Grants.Has(t.Store, permit.Grant()):
		t.consent = messages.ConsentEarlier
		t.execute(permit)
	default:
		t.seekApproval(permit)
	}
}

// checkNextCall checks the next call against the config as it is now, and gives a refused one its result.
func (t *turn) checkNextCall() (fence.Permit, bool) {
	known := fence.Known{Said: t.task.History.OwnersWords(), Rows: t.input.Rows, Job: func(id messages.JobID) messages.Job {
		return persistence.Jobs.GetOrZero(t.Store, id).Job
	}}
	permit, err := fence.Check(t.task.Spec, t.Settings(), t.input.Briefing.MCPTools, known, t.pending[0])
	if err != nil {
		t.recordResult(toolRefused, err.Error())
	}
	return permit, err == nil
}

func (t *turn) seekApproval(permit fence.Permit) {
	t.awaiting = &permit
	// Short enough to type, and longer than any item's id, so that approvals list last.
	id := "approval-" + messages.Digest(string(t.task.Spec.ID), strconv.Itoa(len(t.input.Rows)))[:8]
	t.record(Step{Approval: &messages.Approval{
		ID: messages.AttentionID(id), Conversation: t.task.Spec.Conversation, Turn: t.task.Spec.ID,
		Tool: permit.Call.Name, Arguments: permit.Call.Arguments, At: t.Now(),
	}}, func() {})
}

func (t *turn) applyVerdict(verdict Verdict) {
	if t.awaiting == nil || t.ended {
		return
	}
	t.awaiting, t.consent = nil, verdict.Consent
	if !verdict.Approved {
		t.recordResult(toolDeclined, "the owner declined this call, so it was not run")
		return
	}
	if permit, permitted := t.checkNextCall(); permitted {
		t.execute(permit)
	}
}

func (t *turn) execute(permit fence.Permit) {
	call := permit.Call
	t.running = true
	done := func(result messages.ToolResult) {
		switch {
		case t.ended:
		case result.Failed:
			t.recordResult(toolFailed, result.Text)
		default:
			t.recordResult(toolOK, result.Text)
		}
	}
	switch call.Name {
	case messages.ToolStatus:
		t.status(call.Arguments, done)
	case messages.ToolSchedule:
		t.schedule(call.Arguments, done)
	case messages.ToolCoop:
		t.coop(call.Arguments, done)
	default:
		request := messages.ToolRequest{
			Call: call, Turn: t.task.Spec.ID, Conversation: t.task.Spec.Conversation,
			Room: replay.ResultBytes(t.input.Model), OnlyAllowedHosts: permit.OnlyAllowedHosts,
		}
		t.cancelWait = kit.Call(t.Self, t.World.Tool, request, done)
	}
}

func (t *turn) recordResult(outcome toolOutcome, text string) {
	t.Metrics.ToolCalls.WithLabelValues(string(outcome)).Inc()
	row := resultRow(t.pending[0], replay.FitResult(text, t.input.Model), outcome != toolOK)
	row.Consent = t.consent
	t.pending, t.running, t.consent = t.pending[1:], false, ""
	t.record(Step{Writes: Writes{Rows: []messages.Row{row}}}, t.nextCall)
}

func resultRow(call messages.ToolCall, text string, failed bool) messages.Row {
	return messages.Row{Kind: messages.RowToolResult, Tool: call.Name, CallID: call.ID, Text: text, Failed: failed}
}

// unfinishedCalls says what is known of the calls that the turn's end cut short.
func (t *turn) unfinishedCalls() []messages.Row {
	var rows []messages.Row
	for i, call := range t.pending {
		text := "the turn ended first, so this call was not run"
		switch {
		case i == 0 && t.running:
			text = replay.OutcomeUnknown
		case i == 0 && t.awaiting != nil:
			text = "the owner had not approved this call when the turn ended, so it was not run"
		}
		rows = append(rows, resultRow(call, text, true))
	}
	if len(rows) > 0 {
		rows[0].Consent = t.consent
	}
	return rows
}
