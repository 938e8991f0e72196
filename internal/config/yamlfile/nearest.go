package yamlfile

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// UnknownKey is the message for a key that is not one of those known.
func UnknownKey(key string, known []string) string {
	if name, _, joined := strings.Cut(key, ":"); joined {
		return fmt.Sprintf("put a space after the colon of %q", name)
	}
	nearest := slices.MinFunc(known, func(a, b string) int {
		return cmp.Compare(unlikeness(key, a), unlikeness(key, b))
	})
	if strings.ContainsFunc(key, unicode.IsSpace) {
		// A stray line of prose can hold anything, so only its first word is shown.
		key = strings.Fields(key)[0] + " …"
	}
	return fmt.Sprintf("unknown key %q; the nearest known key is %q (known here: %s)", key, nearest, strings.Join(known, ", "))
}

// unlikeness is the edit distance, except that a key which extends or shortens
// the other, as token and token_env do, counts as very near.
func unlikeness(typed, known string) int {
	if strings.Contains(known, typed) || strings.Contains(typed, known) {
		return min(2, max(len(typed)-len(known), len(known)-len(typed)))
	}
	row := make([]int, len(known)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(typed) {
		diagonal := row[0]
		row[0]++
		for j := range len(known) {
			if typed[i] != known[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(known)]
}
