// Package wordlist writes a list of names into a sentence.
package wordlist

import "strings"

// Commas gives "a, b, c".
func Commas[T ~string](names []T) string {
	words := make([]string, len(names))
	for i, name := range names {
		words[i] = string(name)
	}
	return strings.Join(words, ", ")
}

// Or gives "a, b or c".
func Or[T ~string](names []T) string {
	last := len(names) - 1
	if last < 1 {
		return Commas(names)
	}
	return Commas(names[:last]) + " or " + string(names[last])
}
