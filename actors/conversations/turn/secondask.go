package turn

import (
	"github.com/pippa-runtime/pippa/internal/rules/outcome"
	"github.com/pippa-runtime/pippa/messages"
)

// finishAnswer ends the turn with its answer, unless that lacks a receipt that the run was asked for.
// Then the answer is committed first, so that a crash during the second ask does not lose it.
func (t *turn) finishAnswer(text string) {
	t.secondAsk = outcome.NeedsSecondAsk(t.task.Spec, t.input.Model, text)
	if t.secondAsk == nil {
		t.end(Ending{State: messages.TurnDone, Reply: text})
		return
	}
	t.input.Answer, t.secondAsk.Unsent = text, true
	t.record(Step{Writes: Writes{Rows: []messages.Row{{Kind: messages.RowAssistant, Text: text}}}}, t.askModel)
}

func (t *turn) takeReceipt(reply string) {
	*t.secondAsk = outcome.ReadSecondReply(*t.secondAsk, reply)
	t.end(Ending{State: messages.TurnDone})
}

// afterSecondAsk replaces the ending of a turn that has given its answer. The
// work is done, so whatever stopped the second ask does not fail the turn.
func (t *turn) afterSecondAsk(ending Ending) Ending {
	ask, result := *t.secondAsk, "receipt"
	if ending.State != messages.TurnDone {
		ask.Problem = ending.Error
	}
	switch {
	case ask.Unsent:
		result = "unsent"
	case ask.Receipt == nil:
		result = "none"
	}
	t.Metrics.SecondAsks.WithLabelValues(t.input.Model.Entry, result).Inc()
	return Ending{State: messages.TurnDone, Reply: t.input.Answer, SecondAsk: &ask, Report: ending.Report}
}
