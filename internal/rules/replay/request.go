package replay

import (
	"cmp"
	"slices"
	"time"

	"github.com/pippa-runtime/pippa/internal/rules/fence"
	"github.com/pippa-runtime/pippa/messages"
)

// Input is everything that a request is made from.
type Input struct {
	Settings *messages.Settings
	Model    messages.Model
	Briefing messages.Briefing
	Turn     messages.TurnSpec
	// History ends before the turn. Rows are the turn's own, its user row first.
	History History
	Rows    []messages.Row
	// Budget, if set, replaces the model's own: the server has said that a request was too long.
	Budget int
	// Answer, if set, is a run's final answer that lacks a receipt. The request is then for the receipt alone.
	Answer string
}

// Opening is the first request of a turn that has no history, as a job's run is.
func Opening(settings *messages.Settings, model messages.Model, briefing messages.Briefing, turn messages.TurnSpec, now time.Time) messages.ModelRequest {
	return Request(Input{Settings: settings, Model: model, Briefing: briefing, Turn: turn, Rows: []messages.Row{turn.UserRow(now)}})
}

// Request builds the turn's next request.
func Request(in Input) messages.ModelRequest {
	if in.Answer != "" {
		return in.receiptRequest()
	}
	request, room := in.frame()
	own := shrink(in.ownParts(room), room)
	earlier := newestThatFit(arrange(in.History.entries, room), room-total(own))
	if in.Turn.Origin == messages.FromWake {
		earlier = answeredOnly(earlier)
	}
	showEarlierPictures(earlier, own, room)
	request.Messages = join(append(earlier, own...))
	request.Estimate += total(earlier) + total(own)
	return request
}

// frame is the request without its messages, and the room that is left for them.
// Tools that would crowd out the turn itself are left out, from the end of the list, where MCP tools are.
func (in Input) frame() (messages.ModelRequest, int) {
	budget, request := in.promptBudget(), in.emptyRequest(messages.ForAnswer)
	request.System = in.system(budget)
	request.Estimate = Estimate(request.System) + messageOverhead
	for _, tool := range fence.Offered(in.Turn, in.Settings, in.Briefing.MCPTools) {
		size := toolTokens(tool)
		if request.Estimate+size > budget-max(budget/5, minRoom/2) {
			break
		}
		request.Tools, request.Estimate = append(request.Tools, tool), request.Estimate+size
	}
	return request, max(budget-request.Estimate, minRoom)
}

func (in Input) promptBudget() int { return cmp.Or(in.Budget, promptBudget(in.Model)) }

func (in Input) emptyRequest(purpose messages.Purpose) messages.ModelRequest {
	return messages.ModelRequest{
		Model: in.Model, MaxTokens: maxOutput(in.Model), Purpose: purpose, Conversation: in.Turn.Conversation, Turn: in.Turn.ID,
	}
}

func toolTokens(tool messages.ToolSpec) int {
	const wrapping = 20
	return Estimate(tool.Name) + Estimate(tool.Description) + len(tool.Parameters)/bytesPerToken + wrapping
}

func (in Input) ownParts(room int) []part {
	var entries []entry
	for _, row := range in.Rows {
		if rendered, replayed := render(row, in.Settings.Zone, in.Model.ContextTokens); replayed {
			rendered.wake = false
			entries = append(entries, rendered)
		}
	}
	return showOwnPictures(arrange(entries, room), room)
}

// shrink makes a long tool loop fit by cutting its oldest steps down to a few lines.
func shrink(parts []part, room int) []part {
	const stubTokens = 50
	for i := 1; i < len(parts) && total(parts) > room; i++ {
		allowed := max(Estimate(parts[i].Text)-(total(parts)-room), stubTokens)
		parts[i].Text = cut(parts[i].Text, allowed)
		parts[i].Calls = fitCalls(parts[i].Calls, stubTokens)
	}
	return parts
}

// newestThatFit drops the oldest parts, and never leaves an answer without its question.
func newestThatFit(parts []part, room int) []part {
	start := len(parts)
	for i, earlier := range slices.Backward(parts) {
		room -= earlier.tokens()
		if room < 0 {
			break
		}
		if earlier.Speaker == messages.SpeakerUser {
			start = i
		}
	}
	return parts[start:]
}

// answeredOnly drops what would be joined to the front of a wake's message, which must open with its own words.
func answeredOnly(parts []part) []part {
	for len(parts) > 0 && parts[len(parts)-1].Speaker == messages.SpeakerUser {
		parts = parts[:len(parts)-1]
	}
	return parts
}
