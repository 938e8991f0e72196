package attention

import (
	"cmp"
	"strings"

	"github.com/pippa-runtime/pippa/messages"
)

// PlainLine is a report's line in its exact words, with no link. It is never read as Markdown.
func PlainLine(report messages.Report) string {
	return plainName(report) + ": " + abridge(plainWords(report), maxSummary)
}

func plainName(report messages.Report) string {
	return cmp.Or(abridge(report.Name, maxName), nameOf(report))
}

func plainWords(report messages.Report) string {
	return withEllipsis(cmp.Or(strings.TrimSpace(cmp.Or(report.Text, report.Summary)), string(report.Status)), messages.MaxAttentionText)
}

// abridge puts text on one line.
func abridge(text string, codePoints int) string {
	return withEllipsis(strings.Join(strings.Fields(messages.Printable(text)), " "), codePoints)
}

func withEllipsis(text string, codePoints int) string {
	if short := cut(text, codePoints); short != text {
		return short + "…"
	}
	return text
}
