// Package lazy puts off work that would otherwise be done as the program starts.
package lazy

import (
	"regexp"
	"sync"
)

// Regexp compiles the expression when it is first used. Compiling them all at once would be a third of the node's start.
//
//go:noinline
func Regexp(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}
