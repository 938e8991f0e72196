package attention

import (
	"fmt"
	"time"

	"github.com/pippa-runtime/pippa/messages"
)

// StormWindow is how long a line about a failure counts towards a storm.
const StormWindow = time.Hour

// StormApplies reports whether a storm would hold the report back. Questions,
// approvals, reminders and new drafts always get their own line.
func StormApplies(report messages.Report) bool {
	return report.Job != "" && report.Status.Failure() && !report.Standalone && !report.NoRow
}

// StormReport is the one line that says that further failures are held back.
func StormReport(lines int) messages.Report {
	return messages.Report{
		Source: messages.StormSource, Name: "Pippa", Status: messages.Failed, Link: "/needs", Push: true,
		Summary: fmt.Sprintf("A storm of failures: %d from the last hour are still open. "+
			"Further ones are listed in Needs you, with no line and no message each.", lines),
	}
}

// StormWasTold reports whether the last storm's line also stands for this one, whose
// lines are given newest first. It does while one of the lines that led to it is among them.
func StormWasTold(last messages.Attention, lines []messages.Attention) bool {
	return last.Seq > lines[len(lines)-1].Seq
}

// JoinStorm counts one more item that was held back. The storm's item is open
// again if it had cleared, but not if the owner closed it.
func JoinStorm(storm messages.Attention, now time.Time) messages.Attention {
	storm.Count++
	if storm.State == messages.AttentionCleared {
		storm.State, storm.Closure = messages.AttentionOpen, ""
	}
	if storm.State.Live() {
		storm.UpdatedAt = now
	}
	return storm
}
