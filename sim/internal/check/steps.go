package check

import (
	"cmp"
	"slices"
)

// wholeScans lists the tables and indexes that each actor may scan with no
// bound in a step. None grows with the node's history: each holds work in hand,
// or what the owner has set up, or the actor stops at the first few entries.
var wholeScans = map[string][]string{
	"conversations": {"turn.live", "approval"},
	"scheduler":     {"run.live", "job", "trigger", "ping_text"},
	"ledger":        {"coop_item.ready", "coop_obligation.offer", "coop_enrollment.seen"},
	"courier":       {"delivery.unsent", "channel_health", "attention.mentioned"},
}

// ReadFiles records that an actor read files within a step. A turn comes with no name.
func (c *Checker) ReadFiles(actor string) {
	c.Fail(QuickSteps, "the %s actor read files within a step; use kit.Read", cmp.Or(actor, "turn"))
}

// ScannedWhole judges an unbounded scan that an actor began within a step. Any
// actor may scan the pending hand-overs.
func (c *Checker) ScannedWhole(actor, table string) {
	if table != "handover" && !slices.Contains(wholeScans[actor], table) {
		c.Fail(QuickSteps, "the %s actor scanned all of %s within a step; bound the scan, or use kit.Read", actor, table)
	}
}
