// Package wordlist writes a list of names, or their number, into a sentence.
package wordlist

import (
	"fmt"
	"strings"
)

// Commas gives "a, b, c".
func Commas[T ~string](names []T) string {
	words := make([]string, len(names))
	for i, name := range names {
		words[i] = string(name)
	}
	return strings.Join(words, ", ")
}

// Or gives "a, b or c".
func Or[T ~string](names []T) string { return join(names, " or ") }

// And gives "a, b and c".
func And[T ~string](names []T) string { return join(names, " and ") }

func join[T ~string](names []T, beforeLast string) string {
	last := len(names) - 1
	if last < 1 {
		return Commas(names)
	}
	return Commas(names[:last]) + beforeLast + string(names[last])
}

// Count gives "1 job" or "2 jobs".
func Count(count int, noun string) string {
	if count != 1 {
		noun += "s"
	}
	return fmt.Sprint(count, " ", noun)
}
