// Package attempt holds what every channel needs to make one attempt at a send.
package attempt

import (
	"cmp"
	"fmt"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/pippa-runtime/pippa/messages"
)

// Timeout bounds an attempt.
const Timeout = 30 * time.Second

// LibraryTimeout is for a library's own timer, which would otherwise beat an answer that came during a suspend.
const LibraryTimeout = 24 * time.Hour

const (
	maxErrorRunes   = 400
	maxHeadingRunes = 80
	maxLeadRunes    = 1000
)

// Secret reads the secret that a setting names. The error says which to set.
func Secret(getenv func(string) string, setting, variable string) (string, error) {
	secret := strings.TrimSpace(getenv(variable))
	if secret == "" {
		return "", fmt.Errorf("the environment variable %s, which %s names, is not set; set it and start the node again",
			variable, setting)
	}
	return secret, nil
}

// Failed is the result of an attempt that did not work. Its error is one line
// with no trace of the secret, whatever a library or a server put in it.
func Failed(outcome messages.SendOutcome, err error, secret string) messages.SendResult {
	text := err.Error()
	if secret != "" {
		text = strings.ReplaceAll(text, secret, "(secret)")
	}
	return messages.SendResult{Outcome: outcome, Error: oneLine(text, maxErrorRunes)}
}

// Heading is one line that says who a notice is from and, if it needs the owner, why.
func Heading(notice messages.Notice) string {
	if notice.Returned {
		// Unmarked, it would read as the first message sent twice.
		notice.Returned = false
		return Heading(notice) + ", back from a snooze"
	}
	name := cmp.Or(oneLine(notice.Name, maxHeadingRunes), string(notice.Job))
	switch {
	case name == "" || !notice.Status.Actionable():
		return name
	case notice.Kind == messages.NoticeReminder || notice.Reminder:
		return name + ": reminder"
	default:
		return name + ": " + strings.ReplaceAll(string(notice.Status), "_", " ")
	}
}

// Plain is the exact words that a notice has in place of Markdown, or empty.
// A reminder is the owner's own text, and a summary was never Markdown.
func Plain(notice messages.Notice) string {
	text := notice.Text
	if text == "" && (notice.Plain || notice.Kind == messages.NoticeReminder || notice.Kind == messages.NoticeResult && notice.Body == notice.Summary) {
		text = notice.Body
	}
	return messages.Printable(text)
}

// Body is a notice's Markdown, without the name and link that channels show apart.
func Body(notice messages.Notice) string {
	if notice.Kind == messages.NoticeLine {
		return cmp.Or(notice.Summary, notice.Body)
	}
	return cmp.Or(notice.Body, notice.Summary)
}

// Lead is what a job needs from the owner, in plain text, unless the body says it
// already. A question may have been asked only in the receipt, which the body lacks.
func Lead(notice messages.Notice) string {
	if notice.Kind != messages.NoticeResult || !notice.Status.Actionable() || strings.Contains(Body(notice), notice.Summary) {
		return ""
	}
	return oneLine(notice.Summary, maxLeadRunes)
}

// Link is the address of the notice's page, or empty.
func Link(notice messages.Notice, baseURL string) string {
	if notice.Link == "" {
		return ""
	}
	return baseURL + notice.Link
}

func oneLine(text string, runes int) string {
	words := strings.FieldsFunc(text, func(r rune) bool {
		return unicode.IsSpace(r) || unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)
	})
	line := strings.Join(words, " ")
	if utf8.RuneCountInString(line) > runes {
		return fmt.Sprintf("%.*s…", runes-1, line)
	}
	return line
}
