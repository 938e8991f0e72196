// Package events counts how often each event that a scenario expects comes to pass.
package events

import (
	"fmt"
	"time"

	"github.com/pippa-runtime/pippa/sim/internal/kernel"
	"github.com/pippa-runtime/pippa/sim/internal/machine"
	"github.com/pippa-runtime/pippa/sim/internal/script"
)

// Counter watches a trace.
type Counter struct {
	wanted   []script.Event
	counts   []int
	matchers []matcher
}

// NewCounter starts from none of each.
func NewCounter(wanted []script.Event) *Counter {
	return &Counter{wanted, make([]int, len(wanted)), make([]matcher, len(wanted))}
}

// Watch takes the trace's next entry.
func (c *Counter) Watch(entry kernel.Entry) {
	writes, isCommit := entry.Detail.([]machine.Write)
	if !isCommit {
		writes = []machine.Write{{Table: entry.Kind, Record: entry.Detail}}
	}
	elapsed := time.Duration(entry.Elapsed * float64(time.Second))
	for _, write := range writes {
		for i, want := range c.wanted {
			if want.Kind != write.Table || want.Removed != write.Deleted {
				continue
			}
			m := &c.matchers[i]
			m.now = entry.Wall
			if m.fits(want.Fields, write.Record) && elapsed >= want.From && elapsed < want.Before {
				c.counts[i]++
			}
		}
	}
}

// Unmet says what did not happen as often as it should.
func (c *Counter) Unmet() (problems []string) {
	for i, want := range c.wanted {
		switch got, fault := c.counts[i], c.matchers[i].fault(); {
		case fault != "":
			problems = append(problems, fmt.Sprintf("line %d: %s", want.Line, fault))
		case got < want.Least || got > want.Most:
			problems = append(problems, fmt.Sprintf("line %d: the count of such a %s is %d, and should be %s", want.Line, want.Kind, got, want.Range()))
		}
	}
	return problems
}
