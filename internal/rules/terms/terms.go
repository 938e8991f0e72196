// Package terms turns texts and queries into the terms that search compares.
package terms

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/kljensen/snowball/english"
	"github.com/kljensen/snowball/russian"
	"golang.org/x/text/unicode/norm"

	"github.com/pippa-runtime/pippa/messages"
)

const maxStems = 20_000

// Analyzer remembers the stems that it has worked out. It is for one goroutine, and its zero value is ready.
type Analyzer struct{ stems map[string]string }

// Version must change whenever a row's terms do, a new stemmer included. The index is then built again.
func (*Analyzer) Version() string { return "2 " + unicode.Version + " " + norm.Version }

// Of lists a row's terms, with repeats.
func (a *Analyzer) Of(row messages.Row) []string {
	var all []string
	for next := range split(TextOf(row)) {
		all = append(all, a.term(next))
	}
	return all
}

var jsonSpaces = strings.NewReplacer(`\\`, `\`, `\n`, " ", `\r`, " ", `\t`, " ")

// TextOf is what can be found of a row. A search's own rows would only repeat what it found.
func TextOf(row messages.Row) string {
	switch {
	case row.Expired, row.Tool == messages.ToolSearch:
		return ""
	case row.Kind == messages.RowToolCall:
		return jsonSpaces.Replace(row.Text)
	case row.Plain != "":
		return row.Plain
	case row.Attachments != nil:
		texts := []string{row.Text}
		for _, file := range row.Attachments.List() {
			texts = append(texts, file.Name(), file.Text)
		}
		return strings.Join(texts, "\n")
	default:
		return row.Text
	}
}

func (a *Analyzer) term(of token) string {
	if of.kind != word {
		return of.text
	}
	known, found := a.stems[of.text]
	if found {
		return known
	}
	if a.stems == nil || len(a.stems) == maxStems {
		a.stems = map[string]string{}
	}
	a.stems[of.text] = stem(of.text)
	return a.stems[of.text]
}

func stem(text string) string {
	switch first, _ := utf8.DecodeRuneInString(text); {
	case strings.ContainsFunc(text, unicode.IsNumber):
		return text
	case first < utf8.RuneSelf:
		return english.Stem(text, true)
	case unicode.Is(unicode.Cyrillic, first):
		return russian.Stem(strings.ReplaceAll(text, "ё", "е"), true)
	default:
		return text
	}
}
