// Package verify checks what must hold between a store's records. Each step
// is one commit, so all of it holds after any crash as well.
//
// Lookups here use GetOrZero and never MustGet: a missing record fails the
// comparison that follows, and is reported.
package verify

import (
	"fmt"

	"github.com/pippa-runtime/pippa/internal/rules/terms"
	"github.com/pippa-runtime/pippa/persistence"
)

// maxProblems keeps the list for a ruined store readable.
const maxProblems = 200

var everything = persistence.Range{}

type checker struct {
	persistence.Reader
	problems []string
	unlisted int
}

// Store returns what is wrong with a store that nobody is writing to, or with a snapshot.
func Store(r persistence.Reader) []string {
	c := &checker{Reader: r}
	persistence.VerifyLayout(r, c.add)
	for _, check := range []func(){
		c.conversations, c.rows, c.searchIndex, c.thinking, c.turns, c.attention, c.runs, c.slots, c.triggers, c.outbox, c.items, c.holds, c.itemRecords, c.reviews,
	} {
		if err := persistence.Catch(check); err != nil {
			c.add(err.Error())
		}
	}
	if c.unlisted > 0 {
		return append(c.problems, fmt.Sprintf("and %d more", c.unlisted))
	}
	return c.problems
}

func (c *checker) searchIndex() { persistence.VerifySearch(c, &terms.Analyzer{}, c.add) }

func (c *checker) add(problem string) {
	if len(c.problems) == maxProblems {
		c.unlisted++
		return
	}
	c.problems = append(c.problems, problem)
}

func (c *checker) failf(format string, args ...any) { c.add(fmt.Sprintf(format, args...)) }
