package talk

import "github.com/pippa-runtime/pippa/messages"

// message is the rows that one message of a request must hold.
type message struct {
	speaker      messages.Speaker
	texts, calls []*item
	// first is the row that starts it.
	first *item
}

func (m *message) mostTokens() int { return mostTokens(m.texts) + mostTokens(m.calls) }

// dialogue lays rows out as servers demand: roles alternate, each call has a result, and reports wait for the next request.
type dialogue struct {
	messages []*message
	reports  []*item
	// open counts the calls that have no result yet.
	open int
}

func (d *dialogue) last(speaker messages.Speaker) *message {
	if end := len(d.messages) - 1; end >= 0 && d.messages[end].speaker == speaker {
		return d.messages[end]
	}
	return nil
}

func (d *dialogue) dropLast() { d.messages = d.messages[:len(d.messages)-1] }

func (d *dialogue) put(speaker messages.Speaker, it *item) {
	into := d.last(speaker)
	if into == nil || speaker == messages.SpeakerTool {
		into = &message{speaker: speaker, first: it}
		d.messages = append(d.messages, into)
	}
	if it.Kind == messages.RowToolCall {
		into.calls = append(into.calls, it)
	} else {
		into.texts = append(into.texts, it)
	}
}

func (d *dialogue) add(items []*item) {
	for _, it := range items {
		switch it.Kind {
		case messages.RowReport:
			d.reports = append(d.reports, it)
		case messages.RowUser:
			d.endTurn()
			d.put(messages.SpeakerUser, it)
		case messages.RowAssistant:
			d.endStep()
			d.put(messages.SpeakerAssistant, it)
		case messages.RowToolCall:
			if d.last(messages.SpeakerTool) != nil {
				d.endStep()
			}
			d.put(messages.SpeakerAssistant, it)
			d.open++
		case messages.RowToolResult:
			if d.open > 0 {
				d.put(messages.SpeakerTool, it)
				d.open--
			}
		case messages.RowSummary:
		}
	}
}

func (d *dialogue) endStep() {
	for ; d.open > 0; d.open-- {
		d.put(messages.SpeakerTool, &item{Row: messages.Row{Failed: true}, marks: []string{outcomeUnknown}, most: 120})
	}
}

// endTurn also leaves out a wake that got no answer.
func (d *dialogue) endTurn() {
	d.endStep()
	if asked := d.last(messages.SpeakerUser); asked != nil {
		newest := asked.texts[len(asked.texts)-1]
		if newest.Kind == messages.RowUser && newest.Origin == messages.FromWake {
			asked.texts = asked.texts[:len(asked.texts)-1]
		}
		if len(asked.texts) == 0 {
			d.dropLast()
		}
	}
	for _, report := range d.reports {
		d.put(messages.SpeakerUser, report)
	}
	d.reports = nil
}
