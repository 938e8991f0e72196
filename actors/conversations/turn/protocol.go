package turn

import (
	"github.com/pippa-runtime/pippa/actors/kit"
	"github.com/pippa-runtime/pippa/internal/rules/replay"
	"github.com/pippa-runtime/pippa/messages"
)

// Task is a turn that has started.
type Task struct {
	Spec    messages.TurnSpec
	History replay.History
	// Opening is the turn's user row.
	Opening messages.Row
	// Record and End are optional, and the node sets neither. One that is set
	// is called with each [Step], or the [Ending], in place of a message to the parent.
	Record func(Step)
	End    func(Ending)
}

// Writes is what a turn has to put on disk.
type Writes struct {
	Rows  []messages.Row
	Usage []messages.Usage
}

// Step asks the conversation for a commit in the middle of a turn. [Recorded] answers it.
type Step struct {
	Writes
	// Approval, if set, is put before the owner. A [Verdict] answers it.
	Approval *messages.Approval
	// Recorded is set only for [Task.Record], which calls it with the rows as they were stored.
	Recorded func([]messages.Row)
}

// Ending asks the conversation for the turn's last commit.
type Ending struct {
	Writes
	State     messages.TurnState
	Reply     string
	Error     string
	Failure   messages.FailureKind
	SecondAsk *messages.SecondAsk
	// ModelDown is the routed entry of models, if the turn failed because it could have answered no turn.
	ModelDown string
	// Report, if set, is for Master Chief.
	Report *messages.Report
}

// Cancelled is the ending of a turn that was told to stop.
func Cancelled() Ending {
	return Ending{State: messages.TurnCancelled, Failure: messages.FailCancelled, Error: "the turn was cancelled"}
}

// Recorded tells the turn that its [Step] is on disk, with the rows as they were stored.
type Recorded struct{ Rows []messages.Row }

// Verdict tells the turn the owner's answer to its approval.
type Verdict struct {
	Approved bool
	// Consent is what the call's result records.
	Consent messages.Consent
}

// Cancel tells the turn to end now.
type Cancel struct{}

func (t *turn) sendStep(step Step) {
	if t.task.Record == nil {
		t.SendParent(step)
		return
	}
	step.Recorded = kit.Mailed(t.Self, t.recorded)
	t.task.Record(step)
}

func (t *turn) sendEnding(ending Ending) {
	if t.task.End == nil {
		t.SendParent(ending)
		return
	}
	t.task.End(ending)
}
