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
	hint := ""
	if unlikeness(key, nearest) <= max(3, len(key)/3) {
		hint = fmt.Sprintf("; the nearest known key is %q", nearest)
	}
	if strings.ContainsFunc(key, unicode.IsSpace) {
		// A stray line of prose can hold anything, so only its first word is shown.
		key = strings.Fields(key)[0] + " …"
	}
	return fmt.Sprintf("unknown key %q%s (known here: %s)", key, hint, strings.Join(known, ", "))
}

// unlikeness is the edit distance, except that a key which extends or shortens
// the other, as token and token_env do, counts as very near. So api_key is
// taken for api_key_env, and not for api.
func unlikeness(typed, known string) int {
	if strings.Contains(known, typed) {
		return min(2, len(known)-len(typed))
	}
	if strings.Contains(typed, known) {
		return min(3, len(typed)-len(known))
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
