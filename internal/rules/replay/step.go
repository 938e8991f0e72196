package replay

import (
	"strings"

	"github.com/pippa-runtime/pippa/messages"
)

// StepRows are the rows of a reply that calls tools: its text, if it has any, and then each call.
func StepRows(reply messages.ModelReply) []messages.Row {
	var rows []messages.Row
	if text := strings.TrimSpace(reply.Text); text != "" {
		rows = append(rows, messages.Row{Kind: messages.RowAssistant, Text: text})
	}
	for _, call := range reply.Calls {
		rows = append(rows, messages.Row{Kind: messages.RowToolCall, Tool: call.Name, CallID: call.ID, Text: call.Arguments})
	}
	rows[0].Thinking = string(reply.Thinking)
	return rows
}
