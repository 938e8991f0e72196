package worker

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/pippa-runtime/pippa/messages"
)

// taskOf is a held item as Markdown, with what was replied, and what became of earlier tries.
func taskOf(item messages.ItemDetail) string {
	type note struct {
		at            time.Time
		heading, text string
	}
	var notes []note
	for _, report := range item.Reports {
		switch {
		case report.Kind == messages.WorkBlocked:
			notes = append(notes, note{report.At, fmt.Sprint(report.Worker, " was blocked"), report.Text})
		case report.Binding != item.BindingID && report.ID == lastReport(item, report.Binding).ID:
			heading := fmt.Sprintf("%s last reported (%s)", report.Worker, report.Kind)
			if report.Commit != "" {
				heading += ", with the commit " + string(report.Commit)
			}
			notes = append(notes, note{report.At, heading, report.Text})
		}
	}
	for _, reply := range item.Replies {
		notes = append(notes, note{reply.At, fmt.Sprint("Reply from ", reply.Author), reply.Text})
	}
	var returned string
	if item.Envelope != nil {
		returned = item.Envelope.Returned
	}
	for _, event := range item.Events {
		if heading, told := setbacks[event.Action]; told && (returned == "" || event.Reason != returned) {
			notes = append(notes, note{event.At, fmt.Sprint(heading, " by ", event.Actor), event.Reason})
		}
	}
	if v := item.NewestVerification(); v != nil && (v.Result == messages.CheckFailed || v.Result == messages.CheckConflict) &&
		!strings.Contains(returned, v.Output) {
		notes = append(notes, note{v.At, fmt.Sprintf("The engine's check of %s: %s", v.Commit.Short(), v.Result), v.Output})
	}
	slices.SortStableFunc(notes, func(a, b note) int { return a.at.Compare(b.at) })
	if returned != "" {
		notes = append(notes, note{heading: "Sent back to you", text: returned})
	}
	text := []string{strings.TrimSpace("# " + item.Title + "\n\n" + item.Body)}
	for _, note := range notes {
		text = append(text, strings.TrimSpace("## "+note.heading+"\n\n"+note.text))
	}
	return strings.Join(text, "\n\n") + "\n"
}

// setbacks are the events whose reasons the next run needs.
var setbacks = map[messages.Deed]string{
	messages.Deed(messages.ActionRelease): "Released",
	messages.Deed(messages.ActionAbandon): "Abandoned",
	messages.DeedReturn:                   "Returned",
	messages.DeedReopen:                   "Reopened",
	messages.DeedMove:                     "Moved",
}
