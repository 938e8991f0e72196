package replay

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/pippa-runtime/pippa/messages"
)

// OutcomeUnknown is the result of a call that the turn did not live to see the end of.
const OutcomeUnknown = "outcome unknown: the turn ended before this call returned, so it may or may not have run"

// part is a message, or a piece of a user message that its neighbours complete.
type part struct {
	messages.ModelMessage
	wake      bool
	opensTurn bool
	// attached are the pictures that it came with, whether or not it shows them.
	attached []messages.Picture
}

func (p part) tokens() int {
	size := Estimate(p.Text) + Estimate(p.CallID) + len(p.Thinking)/thinkingBytesPerToken + p.pictureTokens() + messageOverhead
	for _, call := range p.Calls {
		size += Estimate(call.ID) + Estimate(call.Name) + Estimate(call.Arguments) + messageOverhead
	}
	return size
}

func total(parts []part) int {
	size := 0
	for i := range parts {
		size += parts[i].tokens()
	}
	return size
}

// arrangement puts entries in the order that servers demand.
type arrangement struct {
	parts []part
	// reports wait for the next user message, since one may land in the middle of a turn.
	reports []part
	// unanswered are the newest step's calls that have no result yet. Results come in their order.
	unanswered []messages.ToolCall
}

func arrange(entries []entry, room int) []part {
	a := arrangement{parts: make([]part, 0, len(entries)+2)}
	longest := room * 3 / 4
	for _, next := range entries {
		switch next.kind {
		case messages.RowReport:
			a.reports = append(a.reports, part{ModelMessage: messages.ModelMessage{Speaker: messages.SpeakerUser, Text: next.text}})
		case messages.RowUser:
			a.endTurn()
			a.parts = append(a.parts, part{
				ModelMessage: messages.ModelMessage{Speaker: messages.SpeakerUser, Text: cut(next.text, longest)},
				wake:         next.wake, opensTurn: true, attached: next.pictures,
			})
		case messages.RowAssistant:
			a.endStep()
			reply := a.assistantPart(next)
			reply.Text = strings.TrimPrefix(reply.Text+"\n\n", "\n\n") + cut(next.text, longest)
		case messages.RowToolCall:
			a.call(next, longest/2)
		case messages.RowToolResult:
			a.result(cut(next.text, longest/2), next.failed)
		case messages.RowSummary:
		}
	}
	a.endTurn()
	return a.parts
}

func (a *arrangement) last(speaker messages.Speaker) bool {
	return len(a.parts) > 0 && a.parts[len(a.parts)-1].Speaker == speaker
}

// assistantPart returns the assistant message that an entry joins, starting one if need be.
func (a *arrangement) assistantPart(next entry) *part {
	if !a.last(messages.SpeakerAssistant) {
		started := messages.ModelMessage{Speaker: messages.SpeakerAssistant}
		if next.thinking != "" {
			started.Thinking = json.RawMessage(next.thinking)
		}
		a.parts = append(a.parts, part{ModelMessage: started})
	}
	return &a.parts[len(a.parts)-1]
}

func (a *arrangement) call(next entry, longest int) {
	if a.last(messages.SpeakerTool) {
		a.endStep()
	}
	calls := fitCalls([]messages.ToolCall{{ID: next.callID, Name: next.tool, Arguments: next.text}}, longest)
	reply := a.assistantPart(next)
	reply.Calls = append(reply.Calls, calls...)
	a.unanswered = append(a.unanswered, calls...)
}

func (a *arrangement) result(text string, failed bool) {
	if len(a.unanswered) == 0 {
		return
	}
	a.parts = append(a.parts, part{ModelMessage: messages.ModelMessage{
		Speaker: messages.SpeakerTool, Text: text, CallID: a.unanswered[0].ID, Failed: failed,
	}})
	a.unanswered = a.unanswered[1:]
}

func (a *arrangement) endStep() {
	for len(a.unanswered) > 0 {
		a.result(OutcomeUnknown, true)
	}
}

func (a *arrangement) endTurn() {
	a.endStep()
	if end := len(a.parts) - 1; end >= 0 && a.parts[end].wake {
		// A wake that got no answer left nothing worth reading.
		a.parts = a.parts[:end]
	}
	a.parts = append(a.parts, a.reports...)
	a.reports = a.reports[:0]
}

// fitCalls replaces arguments that are too long whole, because half of a JSON object is refused.
func fitCalls(calls []messages.ToolCall, tokens int) []messages.ToolCall {
	calls = slices.Clone(calls)
	for i, call := range calls {
		if Estimate(call.Arguments) > tokens {
			calls[i].Arguments = fmt.Sprintf(`{"note":"%d bytes of arguments cut to fit the model's window"}`, len(call.Arguments))
		}
	}
	return calls
}

// join makes one message of neighbouring user parts, and gives every call an id of its own.
func join(parts []part) []messages.ModelMessage {
	joined := make([]messages.ModelMessage, 0, len(parts))
	for len(parts) > 0 {
		message, run := parts[0].ModelMessage, 1
		for message.Speaker == messages.SpeakerUser && run < len(parts) && parts[run].Speaker == messages.SpeakerUser {
			run++
		}
		if run > 1 {
			texts := make([]string, run)
			message.Pictures = nil
			for i := range run {
				texts[i], message.Pictures = parts[i].Text, append(message.Pictures, parts[i].Pictures...)
			}
			message.Text = strings.Join(texts, "\n\n")
		}
		joined, parts = append(joined, message), parts[run:]
	}
	makeCallIDsUnique(joined)
	return joined
}

// makeCallIDsUnique is for servers that number calls afresh in each reply, and others that refuse a repeat.
func makeCallIDsUnique(conversation []messages.ModelMessage) {
	used := map[string]bool{"": true}
	for i, message := range conversation {
		for n, call := range message.Calls {
			for used[call.ID] {
				call.ID = fmt.Sprintf("%s_%d", call.ID, len(used))
			}
			used[call.ID] = true
			message.Calls[n].ID, conversation[i+1+n].CallID = call.ID, call.ID
		}
	}
}
