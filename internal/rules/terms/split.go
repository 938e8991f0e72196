package terms

import (
	"iter"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// maxWordRunes cuts what is no word, such as a line of base64.
const maxWordRunes = 48

// Span is a stretch of a text, in bytes.
type Span struct{ Start, End int }

// token is a word, or one or two characters of a script in which spaces do not mark the words.
type token struct {
	Span
	text string
	kind tokenKind
}

type tokenKind int

const (
	word tokenKind = iota
	character
	pair
)

// split yields each character of such a script, and after it the pair that it ends.
// Pairs find a word of any length with no dictionary, whatever ending or particle it has.
func split(text string) iter.Seq[token] {
	return func(yield func(token) bool) {
		var letters []rune
		var span Span
		var previous token
		endWord := func() bool {
			ended := letters
			letters = letters[:0]
			return len(ended) == 0 || yield(token{span, string(ended), word})
		}
		for at, r := range folded(text) {
			switch {
			case isUnspaced(r):
				next := token{at, string(r), character}
				if !endWord() || !yield(next) {
					return
				}
				if previous.text != "" && !yield(token{Span{previous.Start, at.End}, previous.text + next.text, pair}) {
					return
				}
				previous = next
				continue
			case unicode.IsLetter(r), unicode.IsNumber(r), unicode.IsMark(r) && len(letters) > 0:
				if len(letters) == 0 {
					span.Start = at.Start
				}
				if len(letters) < maxWordRunes {
					letters = append(letters, r)
				}
				span.End = at.End
			case !endWord():
				return
			}
			previous = token{}
		}
		endWord()
	}
}

// folded yields a text's characters in lower case, in their usual width and without accents, each with where it came from.
func folded(text string) iter.Seq2[Span, rune] {
	return func(yield func(Span, rune) bool) {
		for start := 0; start < len(text); {
			end := start + 1
			plain := text[start:end]
			if text[start] >= utf8.RuneSelf || end < len(text) && text[end] >= utf8.RuneSelf {
				end = start + max(1, norm.NFKC.NextBoundaryInString(text[start:], true))
				plain = withoutAccent(norm.NFKC.String(text[start:end]))
			}
			for _, r := range plain {
				if !yield(Span{start, end}, unicode.ToLower(r)) {
					return
				}
			}
			start = end
		}
	}
}

// withoutAccent leaves the marks of other scripts, where they make another letter.
func withoutAccent(letter string) string {
	if r, _ := utf8.DecodeRuneInString(letter); !unicode.In(r, unicode.Latin, unicode.Greek) {
		return letter
	}
	var bare []rune
	for _, r := range norm.NFD.String(letter) {
		if !unicode.IsMark(r) {
			bare = append(bare, r)
		}
	}
	return string(bare)
}

func isUnspaced(r rune) bool {
	return r >= utf8.RuneSelf && (r == 'ー' ||
		unicode.In(r, unicode.Han, unicode.Hangul, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer))
}
