package messages

import (
	"strings"
	"unicode"
)

// Printable drops the escape codes and direction overrides that jobs, models and workers might write.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if r != '\n' && r != '\t' && unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			return -1
		}
		return r
	}, text)
}
