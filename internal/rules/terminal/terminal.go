// Package terminal turns what a program wrote for a terminal into plain text, and text into a word for its shell.
package terminal

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pippa-runtime/pippa/internal/rules/lazy"
)

// escape matches a control sequence, a string such as a window's title, or a
// short escape. Each may be cut off, and none reaches past the end of its line.
const escape = `\x1b(?:\[[0-?]*[ -/]*[@-~]?|[\]PX^_][^\a\x1b\n]*\a?|[ -/]*[0-~]?)`

var (
	escapes  = lazy.Regexp(escape)
	controls = lazy.Regexp(`^` + escape)
)

// Strip removes escape sequences, and nothing else.
func Strip(text string) string {
	if !strings.Contains(text, "\x1b") {
		return text
	}
	return escapes().ReplaceAllString(text, "")
}

// Show returns the lines that a terminal would be left showing. A carriage
// return or a backspace writes over what came before it.
func Show(text string) string { return ShowMasked(text, func(text string) string { return text }) }

// ShowMasked is [Show], with mask applied to each stretch of text before anything
// can overwrite a part of it, and to the result.
func ShowMasked(text string, mask func(string) string) string {
	text = strings.ToValidUTF8(text, "\uFFFD")
	if !strings.ContainsFunc(text, isControl) {
		return mask(text)
	}
	var shown strings.Builder
	for written := range strings.Lines(text) {
		body, ended := strings.CutSuffix(written, "\n")
		shown.WriteString(showLine(body, mask))
		if ended {
			shown.WriteByte('\n')
		}
	}
	return mask(shown.String())
}

func isControl(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' }

func showLine(text string, mask func(string) string) string {
	shown := line{mask: mask}
	for {
		at := strings.IndexFunc(text, isControl)
		if at < 0 {
			shown.typed.WriteString(text)
			shown.flush()
			return string(shown.cells)
		}
		shown.typed.WriteString(text[:at])
		_, size := utf8.DecodeRuneInString(text[at:])
		if text[at] == '\x1b' {
			size = len(controls().FindString(text[at:]))
		}
		shown.obey(text[at : at+size])
		text = text[at+size:]
	}
}

// line is one line of a screen.
type line struct {
	mask   func(string) string
	cells  []rune
	cursor int
	// typed has come since the cursor last jumped. It is masked as one, whatever colours it has.
	typed strings.Builder
	// eraseRest clears what lies beyond typed.
	eraseRest bool
}

func (l *line) obey(control string) {
	switch control {
	case "\r", "\x1b[G", "\x1b[0G", "\x1b[1G":
		l.flush()
		l.cursor = 0
	case "\b":
		l.flush()
		l.cursor = max(l.cursor-1, 0)
	case "\x1b[K", "\x1b[0K":
		l.eraseRest = true
	case "\x1b[2K":
		l.flush()
		l.cells, l.cursor = l.cells[:0], 0
	}
}

func (l *line) flush() {
	for _, r := range l.mask(l.typed.String()) {
		if l.cursor < len(l.cells) {
			l.cells[l.cursor] = r
		} else {
			l.cells = append(l.cells, r)
		}
		l.cursor++
	}
	if l.eraseRest {
		l.cells = l.cells[:l.cursor]
	}
	l.typed.Reset()
	l.eraseRest = false
}
