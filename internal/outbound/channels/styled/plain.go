package styled

import (
	"strings"
	"unicode/utf8"

	"github.com/pippa-runtime/pippa/internal/outbound/channels/attempt"
	"github.com/pippa-runtime/pippa/messages"
)

// maxParts keeps one huge result from flooding a phone, or using up a day's allowance of messages.
const maxParts = 8

const restOmitted = "\n(The rest is in Pippa.)"

// PlainText is what a notice says below its heading, with no markup. A link's address follows its words.
func PlainText(notice messages.Notice) string {
	var text strings.Builder
	if lead := attempt.Lead(notice); lead != "" {
		text.WriteString(lead + "\n\n")
	}
	if plain := attempt.Plain(notice); plain != "" {
		return text.String() + plain
	}
	spans := Markdown(messages.Printable(attempt.Body(notice)))
	for i, span := range spans {
		text.WriteString(span.Text)
		endsLink := span.Link != "" && (i+1 == len(spans) || spans[i+1].Link != span.Link)
		if endsLink && span.Text != span.Link {
			text.WriteString(" (" + span.Link + ")")
		}
	}
	return text.String()
}

// Split cuts text into messages of at most limit bytes. There is at least one, and none is blank.
func Split(text string, limit int) []string {
	var parts []string
	for strings.TrimSpace(text) != "" {
		if len(parts) == maxParts-1 && len(text) > limit {
			return append(parts, strings.TrimSpace(text[:cut(text, limit-len(restOmitted))])+restOmitted)
		}
		end := cut(text, limit)
		if strings.TrimSpace(text[:end]) != "" {
			parts = append(parts, strings.Trim(text[:end], "\n"))
		}
		text = text[end:]
	}
	if len(parts) == 0 {
		return []string{"(no text)"}
	}
	return parts
}

// cut prefers the end of a line, then of a word, and never halves a character.
func cut(text string, limit int) int {
	if len(text) <= limit {
		return len(text)
	}
	for _, gap := range []byte{'\n', ' '} {
		if at := strings.LastIndexByte(text[:limit], gap); at > limit/2 {
			return at + 1
		}
	}
	end := limit
	for end > limit-utf8.UTFMax && !utf8.RuneStart(text[end]) {
		end--
	}
	return end
}
