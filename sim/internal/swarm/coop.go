package swarm

import (
	"strconv"
	"strings"
)

// addCoopMoves adds what the owner and workers do to items at any moment, fitting or not.
func (a *author) addCoopMoves(items int) {
	a.some(4, func() {
		decision := a.pick("defer", "defer, seconds: 45", "escalate", "park", "close", "close, disposition: closed", "abandon",
			"adopt", "resend", "assign, enrollment: enrollment-1", "retire, enrollment: enrollment-2")
		decide := "decide: {decisions: [{item: ID, action: " + decision + "}]}"
		move := a.pick(decide, decide, decide, a.pick(
			"reply_to_item: {item: ID, by: w1, text: I have a doubt.}", "review_now: {}",
			"edit_item: {id: ID, patch: {title: Other work, kind: todo}}", "bind_role: {terms: {authority: [all]}}",
		), "report_work: {item: ID, report: {kind: "+a.pick("progress, text: Going on.", "blocked, text: Which way?")+"}}")
		a.step("coop: [{%s, perhaps: true}]%s", strings.ReplaceAll(move, "ID", "item-"+strconv.Itoa(1+a.IntN(items))), a.maybe(3, ", every: 50s, times: 4"))
	})
}
