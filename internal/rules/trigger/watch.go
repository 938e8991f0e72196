package trigger

import (
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/pippa-runtime/pippa/internal/rules/outcome"
	"github.com/pippa-runtime/pippa/messages"
)

// Watches reports whether the run starts with its job's watch. A hook or an `after` brings its own input, and does not.
func Watches(run messages.Run) bool {
	return run.Definition.Watch != "" && (run.Trigger == "" || run.Trigger == messages.ByRetry)
}

// OfWatch is the work of a watch command. Exit status 1 with no error text is
// an answer, since that is how grep and diff say what they found.
func OfWatch(result messages.CommandResult) outcome.Work {
	if result.Failure == "exit status 1" && strings.TrimSpace(result.Stderr) == "" {
		result.Failure = ""
	}
	work := outcome.OfCommand(result, false)
	if work.Failure != "" {
		work.Failure, work.Cause = messages.FailWatch, "the watch failed with "+work.Cause
	} else if result.StdoutCut {
		return outcome.Broken(messages.FailWatch, "the watch's text is too long to compare whole, so a change could be missed; "+
			"use a command that prints under 1 MiB, as with grep or sha256sum")
	}
	return work
}

// Compare judges what a watch printed. The baseline of another command, or none, makes it a first look.
func Compare(baseline messages.WatchBaseline, command, printed string) messages.WatchResult {
	switch {
	case baseline.Command != command:
		return messages.WatchFirst
	case baseline.Text == printed:
		return messages.WatchUnchanged
	default:
		return messages.WatchChanged
	}
}

// ChangeFrom gives the new text with its difference from the old, as a unified diff.
func ChangeFrom(before, now string) *outcome.Change {
	// The first line only repeats the two names.
	_, difference, _ := strings.Cut(string(diff.Diff("before", []byte(before), "now", []byte(now))), "\n")
	return &outcome.Change{Difference: difference, Text: now}
}

// DealtWith reports whether a judged run has consumed the change that its watch saw.
func DealtWith(run messages.Run, work outcome.Work) bool {
	return run.Watch == messages.WatchChanged && work.Failure == "" && !work.NothingToDo &&
		run.Status != messages.Failed && run.Status != messages.Blocked
}
