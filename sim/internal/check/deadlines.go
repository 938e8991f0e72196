package check

import (
	"fmt"
	"slices"
	"time"
)

// The invariants about what must happen.
const (
	InputTakesEffect    Invariant = "input-takes-effect"
	MistakeRefused      Invariant = "mistake-refused"
	DecisionTakesEffect Invariant = "decision-takes-effect"
	InTime              Invariant = "happens-in-time"
	StoreVerifies       Invariant = "store-verifies"
)

// deadline is something that must have happened once the node has run steadily for long enough.
type deadline struct {
	since, allowed time.Duration
	what           string
	met            func() bool
}

// within wants met to hold after so long, with [lateness] to spare.
func (c *Checker) within(allowed time.Duration, met func() bool, format string, args ...any) {
	c.deadlines = append(c.deadlines, deadline{c.kernel.Elapsed(), allowed, fmt.Sprintf(format, args...), met})
}

func (c *Checker) auditDeadlines() {
	c.deadlines = slices.DeleteFunc(c.deadlines, func(d deadline) bool {
		if d.met() {
			return true
		}
		waited := c.kernel.Elapsed() - max(d.since, c.steadySince)
		if waited > d.allowed+lateness {
			c.Fail(InTime, "after %s, %s", waited.Round(time.Second), d.what)
		}
		return waited > d.allowed+lateness
	})
}

// about reports whether a time is so long from now, as far as one step's readings of the clock agree.
func (c *Checker) about(at time.Time, from time.Duration) bool {
	return c.kernel.Elapsed() <= c.steadySince || at.Sub(c.kernel.Now().Add(from)).Abs() < time.Second
}
