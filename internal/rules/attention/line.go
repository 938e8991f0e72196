// Package attention decides what a report becomes in Master Chief: its line,
// whether it opens an item or folds into one, and how that item ends.
package attention

import (
	"cmp"
	"strings"
	"unicode"

	"github.com/pippa-runtime/pippa/messages"
)

const (
	maxName    = 80
	maxSummary = 200
)

// Clean makes text safe for a line: one run of plain words, with no markup.
func Clean(text string) string {
	return strings.Join(strings.Fields(strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return ' '
		case strings.ContainsRune("[]()<>`*_~#|\\", r), unicode.IsControl(r), unicode.Is(unicode.Bidi_Control, r):
			return -1
		default:
			return r
		}
	}, text)), " ")
}

func cut(text string, codePoints int) string {
	for at := range text {
		codePoints--
		if codePoints < 0 {
			return strings.TrimRight(text[:at], " ")
		}
	}
	return text
}

// nameOf is the report's name as its row has it.
func nameOf(report messages.Report) string {
	sender, _ := report.Source.Sender()
	return cut(cmp.Or(Clean(report.Name), string(report.Job), string(sender)), maxName)
}

// summaryOf is the report's summary as its row has it.
func summaryOf(report messages.Report) string {
	return cut(cmp.Or(Clean(report.Summary), string(report.Status)), maxSummary)
}

// Line is the text of a report's row.
func Line(report messages.Report, baseURL string) string {
	return nameOf(report) + ": " + summaryOf(report) + " [open](" + baseURL + report.Link + ")"
}

// MarkdownLine is an item's name and summary, which add no markup of their own.
func MarkdownLine(item messages.Attention) string {
	return "**" + Clean(item.Name) + "**: " + item.Summary
}
