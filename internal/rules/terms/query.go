package terms

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/kljensen/snowball/english"
	"github.com/kljensen/snowball/russian"

	"github.com/pippa-runtime/pippa/messages"
)

const (
	maxQueryTerms = 64
	// particles are Chinese and Korean characters that mostly stand between words, as hiragana do in Japanese.
	particles = "的了在是吗嗎呢吧和我你他她这這那哪有" + "은는이가을를에의도로와과만"
)

// Query is what is looked for. A text matches if it has any of the terms. It is for one goroutine.
type Query struct {
	Terms    []string
	analyzer Analyzer
}

// Parse leaves out words such as "the", unless there are no others.
func Parse(text string) (*Query, error) {
	query, tokens := &Query{}, slices.Collect(split(text))
	var common []string
	for i, next := range tokens {
		list, term := &query.Terms, query.analyzer.term(next)
		switch {
		case next.kind == character && !isWholeWord(tokens, i):
			continue
		case isCommon(next):
			list = &common
		}
		if len(*list) <= maxQueryTerms && !slices.Contains(*list, term) {
			*list = append(*list, term)
		}
	}
	if len(query.Terms) == 0 {
		query.Terms = common
	}
	if len(query.Terms) == 0 || len(query.Terms) > maxQueryTerms {
		return nil, messages.Invalid.Errorf("the query must have from 1 to %d words", maxQueryTerms)
	}
	return query, nil
}

func isCommon(of token) bool {
	if of.kind != word {
		return isParticle(of.text) && of.kind == character
	}
	// The "s" of "plumber's" is on the English list.
	return english.IsStopWord(of.text) || russian.IsStopWord(of.text)
}

func isParticle(text string) bool {
	r, _ := utf8.DecodeRuneInString(text)
	return unicode.Is(unicode.Hiragana, r) || strings.ContainsRune(particles, r)
}

// isWholeWord reports whether a character stands alone or between particles, where no pair would find it.
func isWholeWord(tokens []token, at int) bool {
	self := tokens[at]
	for _, other := range tokens[max(0, at-2):min(len(tokens), at+3)] {
		touches := other.kind == character && (other.End == self.Start || other.Start == self.End)
		// In Korean a particle only follows its word.
		startsWord := other.End == self.Start && strings.ContainsFunc(other.text, func(r rune) bool { return unicode.Is(unicode.Hangul, r) })
		if touches && (startsWord || isParticle(self.text) || !isParticle(other.text)) {
			return false
		}
	}
	return true
}

type match struct {
	Span
	// bit stands for the term.
	bit uint64
}

func (q *Query) matches(text string) (found []match) {
	for next := range split(text) {
		// A stem keeps its word's first letter, so most words need no stemming.
		if !slices.ContainsFunc(q.Terms, func(term string) bool { return term[0] == next.text[0] || term[0] >= utf8.RuneSelf }) {
			continue
		}
		if at := slices.Index(q.Terms, q.analyzer.term(next)); at >= 0 {
			found = append(found, match{next.Span, 1 << at})
		}
	}
	return found
}

// Count is how many of the terms a text has.
func (q *Query) Count(text string) int { return distinct(q.matches(text)) }

// Spans lists where a text matches, in order and with none overlapping.
func (q *Query) Spans(text string) (spans []Span) {
	for _, next := range q.matches(text) {
		if last := len(spans) - 1; last >= 0 && next.Start <= spans[last].End {
			next.Start, spans = min(next.Start, spans[last].Start), spans[:last]
		}
		spans = append(spans, next.Span)
	}
	return spans
}
