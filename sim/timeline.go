package sim

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/sim/internal/kernel"
	"github.com/pippa-runtime/pippa/sim/internal/machine"
	"github.com/pippa-runtime/pippa/sim/internal/world"
)

// timeline tells a trace in plain words, one line for each thing that happens.
func timeline(out io.Writer, zone *time.Location) func(kernel.Entry) {
	return func(entry kernel.Entry) {
		for _, line := range narrate(entry) {
			fmt.Fprintln(out, entry.Wall.In(zone).Format("Jan _2 15:04:05.000 "), line)
		}
	}
}

func narrate(entry kernel.Entry) []string {
	if writes, ok := entry.Detail.([]machine.Write); ok {
		var lines []string
		for _, write := range writes {
			if line := narrateRecord(write.Record); line != "" && !write.Deleted {
				lines = append(lines, line)
			}
		}
		return slices.Compact(lines)
	}
	if _, isReply := entry.Detail.(machine.Reply); isReply {
		return nil
	}
	return []string{narrateEvent(entry)}
}

func narrateEvent(entry kernel.Entry) string {
	switch detail := entry.Detail.(type) {
	case nil:
		return map[string]string{"boot": "the node starts", "down": "the node is down", "calm": "the faults end"}[entry.Kind]
	case Violation:
		return fmt.Sprintf("VIOLATION %s: %s", detail.Invariant, detail.Detail)
	case world.ModelCall:
		return fmt.Sprintf("model call for the %s of %s, %d tokens", detail.Purpose, detail.Turn, detail.Tokens.Total())
	case world.Attempt:
		return fmt.Sprintf("%s part %d goes to %s: %s", detail.ID, detail.Part+1, detail.Channel, detail.Outcome)
	case messages.Command:
		return fmt.Sprintf("command %.160q", detail.Line)
	case messages.ToolCall:
		return fmt.Sprintf("tool %s runs with %.80q", detail.Name, detail.Arguments)
	case messages.WakeCall:
		if detail.StatusOnly {
			return "the wake door is asked about " + string(detail.Request.Run)
		}
		return "the wake door is sent " + string(detail.Request.Run)
	default:
		return fmt.Sprintf("%s %.160q", entry.Kind, detail)
	}
}

func narrateRecord(record any) string {
	switch record := record.(type) {
	case messages.Row:
		return fmt.Sprintf("%s row %d, %s: %.80q", record.Conversation, record.Seq, record.Kind, record.Text)
	case messages.Turn:
		return withReason(fmt.Sprintf("turn %s in %s is %s", record.ID, record.Conversation, record.State), record.Error)
	case messages.Run:
		slot := record.ScheduledAt.UTC().Format("15:04:05Z")
		return withReason(fmt.Sprintf("%s of %s (%s) is %s", record.ID, record.Job, slot, record.State), string(record.Status))
	case messages.Attention:
		return fmt.Sprintf("%s from %s is %s, count %d", record.ID, record.Source, record.State, record.Count)
	case messages.Delivery:
		return fmt.Sprintf("%s (%s) is %s", record.ID, record.Notice.Kind, record.State)
	case messages.CoopEvent:
		return withReason(fmt.Sprintf("%s: %s by %s", cmp.Or(string(record.Item), "coop"), record.Action, record.Actor), record.Reason)
	case messages.Obligation:
		return fmt.Sprintf("%s about %s (%s) is due at %s", record.ID, record.Item, record.Cause, record.DueAt.UTC().Format("Jan _2 15:04:05Z"))
	case messages.Review:
		return withReason(fmt.Sprintf("%s is %s", record.ID, record.State), record.Error)
	default:
		return ""
	}
}

func withReason(line, reason string) string {
	if strings.TrimSpace(reason) == "" {
		return line
	}
	return fmt.Sprintf("%s: %.160q", line, reason)
}
