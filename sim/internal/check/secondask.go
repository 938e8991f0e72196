package check

import (
	"encoding/json"
	"strings"

	"github.com/pippa-runtime/pippa/messages"
)

// checkSecondAsk holds a request for a receipt alone to the one case that calls for it.
func (c *Checker) checkSecondAsk(caller *turn, request messages.ModelRequest) {
	asked := c.runs[caller.Run]
	switch {
	case asked == nil || caller.Origin != messages.FromJob || !asked.owesReceipt():
		c.Fail(SecondAskOnce, "turn %s was asked for a receipt, and is not the run of a job that owes one", caller.ID)
	case caller.answer == nil:
		c.Fail(SecondAskOnce, "%s was asked for a receipt, and its model never finished an answer", asked.ID)
	case readReceipt(*caller.answer).Status != "unknown":
		c.Fail(SecondAskOnce, "%s was asked again for the receipt that it had given", asked.ID)
	case caller.answeredAgain:
		c.Fail(SecondAskOnce, "%s was asked for a receipt a third time", asked.ID)
	case request.Model.NoSecondAsk:
		c.Fail(SecondAskOnce, "%s asked %s, which has second_ask: false", asked.ID, request.Model.Entry)
	case len(request.Tools) > 0 || !json.Valid(request.Schema):
		c.Fail(SecondAskOnce, "the second ask of %s offers tools or has no schema", asked.ID)
	}
}

// ModelAnswered notes a reply that a model finished, and that calls no tool.
func (c *Checker) ModelAnswered(request messages.ModelRequest, text string) {
	caller, id := c.turns[request.Turn], messages.RunID(request.Turn)
	if caller == nil {
		return
	}
	switch request.Purpose {
	case messages.ForAnswer:
		caller.answer, caller.noSecondAsk = &text, request.Model.NoSecondAsk
		c.WorkerSaid(id, text)
	case messages.ForReceipt:
		caller.answeredAgain = true
		if block, fenced := strings.CutPrefix(text, "```json"); fenced {
			text = strings.Trim(block, "`\n")
		}
		if strings.HasPrefix(text, "{") {
			text = receiptMarker + text
		}
		caller.secondReply = text
	case messages.ForSummary:
	}
}

// checkReceiptSought judges the turn of a run that ended done, and takes its second reply as the worker's last word.
func (c *Checker) checkReceiptSought(ended *turn) {
	asked := c.runs[ended.Run]
	if asked == nil || ended.Origin != messages.FromJob || ended.answer == nil {
		return
	}
	if ended.Reply != strings.TrimSpace(*ended.answer) {
		c.Fail(SecondAskOnce, "the answer of %s is not the one that its model gave", asked.ID)
	}
	owed := asked.owesReceipt() && !ended.noSecondAsk && readReceipt(*ended.answer).Status == "unknown"
	if recorded := ended.SecondAsk != nil; recorded != owed {
		c.Fail(SecondAskOnce, "%s called for a second ask: %t, and records one: %t", asked.ID, owed, recorded)
		return
	}
	// A reply that arrives as the turn is stopped may go unread.
	if owed && !strings.Contains(ended.SecondAsk.Problem, "timed out") && !strings.Contains(ended.SecondAsk.Problem, "cancelled") {
		c.WorkerSaid(asked.ID, ended.secondReply)
	}
}
