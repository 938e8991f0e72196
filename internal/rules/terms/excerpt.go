package terms

import (
	"math/bits"
	"strings"
	"unicode/utf8"
)

const excerptRunes = 300

// Excerpt is the stretch of a text that has the most of the terms, on one line.
func (q *Query) Excerpt(text string) string {
	const lead, reach = excerptRunes / 3, excerptRunes / 2
	found, start, most := q.matches(text), 0, 0
	for first, last := 0, 0; first < len(found); first++ {
		for last < len(found) && found[last].Start <= found[first].Start+reach {
			last++
		}
		if count := distinct(found[first:last]); count > most {
			start, most = found[first].Start, count
		}
	}
	runes := []rune(text)
	from := max(0, min(utf8.RuneCountInString(text[:start])-lead, len(runes)-excerptRunes))
	to := min(len(runes), from+excerptRunes)
	excerpt := strings.Join(strings.Fields(string(runes[from:to])), " ")
	if from > 0 {
		excerpt = "…" + excerpt
	}
	if to < len(runes) {
		excerpt += "…"
	}
	return excerpt
}

func distinct(found []match) int {
	var seen uint64
	for _, next := range found {
		seen |= next.bit
	}
	return bits.OnesCount64(seen)
}
