// Package property runs property tests from a fixed seed, so that every run
// tries the same cases. -rapid.seed=N tries others.
package property

import (
	"flag"
	"testing"

	"pgregory.net/rapid"

	"github.com/pippa-runtime/pippa/internal/testkit/testenv"
)

func init() {
	err := flag.Set("rapid.seed", "1")
	if err == nil && testenv.Race() {
		// Pebble checks its own invariants then, and is some fifteen times as slow.
		err = flag.Set("rapid.checks", "25")
	}
	if err != nil {
		panic(err)
	}
}

// Check fails the test with the smallest case that breaks the property.
func Check(t *testing.T, holds func(*rapid.T)) {
	t.Helper()
	rapid.Check(t, holds)
}
