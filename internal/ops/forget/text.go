package forget

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pippa-runtime/pippa/internal/rules/attention"
	"github.com/pippa-runtime/pippa/messages"
)

// Marker stands where the text was.
const Marker = "(forgotten)"

// The bounds of a text. A shorter one would be found by chance all over the store.
const (
	minRunes = 4
	MaxBytes = 16 << 10
)

// headRunes is how much of the text must be left, where a preview has cut it short, for that to be taken for it.
const headRunes = 12

// Text is what is to be forgotten, in the forms that a record may have it: in any case, with other
// white space, escaped for JSON, Markdown or an address, and without the marks that a line drops.
type Text struct {
	exact string
	forms *regexp.Regexp
	// plain is a part that every form has, in lower case. It is far quicker to look for.
	plain string
	// inLine is the text as a line has it, if that differs.
	inLine *Text
}

// Parse drops the white space around a text, such as the end of its line.
func Parse(given string) (Text, error) {
	exact := strings.TrimSpace(strings.TrimPrefix(given, "\uFEFF"))
	switch {
	case len(given) > MaxBytes:
		return Text{}, messages.Invalid.Errorf("the text is over %d KiB; forget it in parts", MaxBytes>>10)
	case !utf8.ValidString(exact):
		return Text{}, messages.Invalid.Errorf("the text is not UTF-8")
	case utf8.RuneCountInString(exact) < minRunes:
		return Text{}, messages.Invalid.Errorf("the text to forget must have at least %d characters", minRunes)
	case strings.Contains(Marker, strings.ToLower(exact)):
		return Text{}, messages.Invalid.Errorf("the text is part of %q, which is what would take its place", Marker)
	}
	var pattern strings.Builder
	for _, r := range strings.Join(strings.Fields(exact), " ") {
		pattern.WriteString(formsOf(r))
	}
	forms, err := regexp.Compile("(?i)" + pattern.String())
	parts := append(strings.FieldsFunc(strings.ToLower(exact), func(r rune) bool { return !isPlain(r) }), "")
	text := Text{exact: exact, forms: forms, plain: slices.MaxFunc(parts, func(a, b string) int { return len(a) - len(b) })}
	if cleaned := attention.Clean(exact); cleaned != exact {
		// What is left may be too short to look for.
		if inLine, err := Parse(cleaned); err == nil {
			text.inLine = &inLine
		}
	}
	return text, err
}

func isPlain(r rune) bool { return r < utf8.RuneSelf && (unicode.IsLetter(r) || unicode.IsDigit(r)) }

func formsOf(r rune) string {
	switch {
	case isPlain(r):
		return string(r)
	case r == ' ':
		return `(?:[\s\pZ+]|\\+[nrt]|%20|%0[ad])+`
	}
	var inAddress strings.Builder
	for _, b := range []byte(string(r)) {
		fmt.Fprintf(&inAddress, "%%%02x", b)
	}
	return fmt.Sprintf(`(?:\\*%s|\\+u%04x|%s)`, regexp.QuoteMeta(string(r)), r, inAddress.String())
}

// removeFrom returns its argument if that does not have the text.
func (t Text) removeFrom(stored string) string {
	if strings.Contains(strings.ToLower(stored), t.plain) {
		stored = t.forms.ReplaceAllLiteralString(stored, Marker)
	}
	stored = t.removeCutShort(t.removeCutShort(stored, "…"), " [open](")
	if t.inLine != nil {
		return t.inLine.removeFrom(stored)
	}
	return stored
}

func (t Text) in(stored string) bool { return t.removeFrom(stored) != stored }

// removeCutShort finds the start of the text before a mark that follows a cut, or at the very end.
func (t Text) removeCutShort(stored, mark string) string {
	head := fmt.Sprintf("%.*s", headRunes, t.exact)
	if !strings.Contains(stored, head) {
		return stored
	}
	parts := strings.Split(stored, mark)
	for i, part := range parts {
		if at := strings.LastIndex(part, head); at >= 0 && strings.HasPrefix(t.exact, part[at:]) {
			parts[i] = part[:at] + Marker
		}
	}
	return strings.Join(parts, mark)
}
