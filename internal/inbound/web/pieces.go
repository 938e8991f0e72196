package web

import (
	"html/template"
	"io"
	"net/http"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/pippa-runtime/pippa/persistence"
)

// draftPieceBytes is about how much of a streaming answer is formatted again as it grows.
const draftPieceBytes = 2 << 10

// pieces cuts Markdown between blocks, at the first place after each size bytes, so that each piece can be formatted alone.
func pieces(text string, size int) []string {
	var all []string
	start, at, fence, blank := 0, 0, "", false
	for line := range strings.Lines(text) {
		if blank && fence == "" && at-start >= size && !unicode.IsSpace(rune(line[0])) {
			all, start = append(all, text[start:at]), at
		}
		trimmed := strings.TrimSpace(line)
		switch {
		case fence == "" && (strings.HasPrefix(trimmed, "```") || strings.HasPrefix(trimmed, "~~~")):
			fence = strings.TrimSuffix(trimmed, strings.TrimLeft(trimmed, trimmed[:1]))
		case fence != "" && strings.HasPrefix(trimmed, fence) && strings.Trim(trimmed, fence[:1]) == "":
			fence = ""
		}
		at, blank = at+len(line), trimmed == ""
	}
	return append(all, text[start:])
}

// draft is the end of an answer that is still streaming, and so is not in the store.
type draft struct {
	// Settled will not change, so the script does not send its text again. It is Length long, as JavaScript counts.
	Settled, Growing template.HTML
	Length           int
}

func loadDraft(r *http.Request, _ persistence.Reader) (draft, error) {
	body, err := io.ReadAll(io.LimitReader(r.Body, wholeSpeechBytes))
	text := string(body)
	all := pieces(text, draftPieceBytes)
	growing := all[len(all)-1]
	settled := text[:len(text)-len(growing)]
	return draft{formatted(settled), formatted(growing), len(utf16.Encode([]rune(settled)))}, err
}
