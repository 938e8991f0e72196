package trigger

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/pippa-runtime/pippa/internal/rules/outcome"
	"github.com/pippa-runtime/pippa/internal/rules/schedule"
	"github.com/pippa-runtime/pippa/messages"
)

const (
	// earlyPing is how far ahead of a slot a ping still counts for it, since the sender has its own clock.
	earlyPing  = 10 * time.Second
	timeLayout = "Mon 2 Jan 15:04 MST"
)

// ReadPing reads what follows the token in a ping's address: nothing, start, fail, log or an exit status.
func ReadPing(suffix string) (messages.Ping, bool) {
	status, err := strconv.ParseUint(cmp.Or(suffix, "0"), 10, 8)
	switch signal := messages.PingSignal(strings.ToLower(suffix)); {
	case signal == messages.PingStart, signal == messages.PingFail, signal == messages.PingLog:
		return messages.Ping{Signal: signal}, true
	case err != nil:
		return messages.Ping{}, false
	case status == 0:
		return messages.Ping{Signal: messages.PingSuccess}, true
	default:
		return messages.Ping{Signal: messages.PingFail, Cause: fmt.Sprintf("exit status %d", status)}, true
	}
}

// JoinPingText adds a ping's body to the text of those before it, and keeps the newest part.
func JoinPingText(earlier, body string) string {
	if earlier != "" && !strings.HasSuffix(earlier, "\n") {
		earlier += "\n"
	}
	text := earlier + body
	return strings.ToValidUTF8(text[max(len(text)-messages.MaxPingBytes, 0):], "\ufffd")
}

// Heard returns the job's record after a start, success or failure: every slot so far is answered,
// and an interval counts from now. A second start does not give unfinished work more time,
// and nor does a clock that has gone back since the first.
func Heard(record messages.JobRecord, slots schedule.Schedule, signal messages.PingSignal, now time.Time) messages.JobRecord {
	record.Cursor = now.Add(earlyPing)
	if slots.IsInterval() {
		record.Anchor, record.Cursor = now, now
	}
	if signal != messages.PingStart {
		record.PingStarted = time.Time{}
	} else if record.PingStarted.IsZero() || record.PingStarted.After(now) {
		record.PingStarted = now
	}
	return record
}

// OfPing is the work that a success or failure ping tells of.
func OfPing(ping messages.Ping, text string) outcome.Work {
	result := messages.CommandResult{Stdout: text}
	if ping.Signal == messages.PingFail {
		result.Failure = cmp.Or(ping.Cause, "it reported a failure")
	}
	return outcome.OfCommand(result, false)
}

// Deadline is when a job is late, given its next slot and its unfinished start. Either may be zero, and with both so is the result.
func Deadline(slot, started time.Time, grace time.Duration) time.Time {
	if since := cmp.Or(started, slot); !since.IsZero() {
		return since.Add(grace)
	}
	return time.Time{}
}

// Late is the work of a slot for which no ping came.
func Late(job messages.Job, slot time.Time) outcome.Work {
	return outcome.Broken(messages.FailLate, fmt.Sprintf("no ping came within %s of %s", job.GraceLimit(), slot.Format(timeLayout)))
}

// Unfinished is the work of a start that no end followed.
func Unfinished(job messages.Job, started time.Time) outcome.Work {
	return outcome.Broken(messages.FailLate, fmt.Sprintf("it started on %s and did not finish within %s", started.Format(timeLayout), job.GraceLimit()))
}
