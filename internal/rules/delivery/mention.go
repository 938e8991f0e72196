package delivery

import (
	"fmt"
	"iter"
	"strings"
	"time"

	"github.com/pippa-runtime/pippa/internal/rules/attention"
	"github.com/pippa-runtime/pippa/messages"
)

const (
	mentionEvery = 24 * time.Hour
	mentionLines = 50
)

// SinceMentionWait is what is left of the day that must pass after the last mention.
func SinceMentionWait(last messages.Mention, now time.Time) time.Duration {
	// A clock that was once far ahead must not silence mentions until it gets there again.
	return mentionEvery - now.Sub(last.At).Abs()
}

// Mention is one message that lists jobs' open items and those that have no row,
// given oldest first. There is none until one of them has waited for a day.
func Mention(open iter.Seq[messages.Attention], push messages.Channel, now time.Time) (messages.Notice, bool) {
	var items []messages.Attention
	due := false
	for item := range open {
		if !due && now.Sub(item.CreatedAt) < mentionEvery {
			break
		}
		// One that is just back from a snooze has had its message.
		due = due || now.Sub(item.ReturnedAt).Abs() >= mentionEvery
		items = append(items, item)
	}
	if !due {
		return messages.Notice{}, false
	}
	notice := messages.Notice{Channel: push, Kind: messages.NoticeMention, Name: "Still open", Body: list(items, attention.MarkdownLine), Text: list(items, asText), Link: "/"}
	if only := items[0]; len(items) == 1 {
		// With one item there is no doubt what a reply or a button means.
		notice.Status, notice.Summary, notice.Link = only.Status, only.Summary, only.Link
		notice.Job, notice.Run, notice.Attention = only.Job, only.Run, only.ID
	}
	return notice, true
}

// MentionWait is how long no mention can be due, given the open items that it covers, oldest first.
// An item that opens or comes back meanwhile waits a day itself.
func MentionWait(open iter.Seq[messages.Attention], now time.Time) time.Duration {
	wait := mentionEvery
	for item := range open {
		age := now.Sub(item.CreatedAt)
		wait = min(wait, mentionEvery-min(age, now.Sub(item.ReturnedAt).Abs()))
		if age < mentionEvery {
			break
		}
	}
	return wait
}

func asText(item messages.Attention) string {
	return attention.PlainLine(messages.Report{Name: item.Name, Status: item.Status, Summary: item.Words()})
}

func list(items []messages.Attention, show func(messages.Attention) string) string {
	var lines []string
	for _, item := range items[:min(len(items), mentionLines)] {
		line := "- " + show(item)
		if item.Count > 1 {
			line += fmt.Sprintf(" (%d times)", item.Count)
		}
		if others := len(item.Causes) - 1; others > 0 {
			line += fmt.Sprintf(", with %d more listed in Needs you", others)
		}
		lines = append(lines, line)
	}
	if more := len(items) - mentionLines; more > 0 {
		lines = append(lines, fmt.Sprintf("- and %d more", more))
	}
	return strings.Join(lines, "\n")
}
