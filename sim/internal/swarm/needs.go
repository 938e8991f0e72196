package swarm

import (
	"fmt"
	"strconv"
	"time"

	"github.com/pippa-runtime/pippa/sim/internal/kernel"
	"github.com/pippa-runtime/pippa/sim/internal/script"
)

// addOwnerMoves has the owner act on items and messages by their ids, whatever state those are in.
func (a *author) addOwnerMoves() {
	a.some(3, func() {
		need := "need-" + strconv.Itoa(1+a.IntN(3))
		a.step("request: {%s}", a.pick(
			"acknowledge: {id: "+need+"}", "reopen: {id: "+need+"}", "acknowledge_all: {job: j1}",
			"snooze: {id: "+need+", until: "+a.pick("in 2 minutes", "tomorrow")+"}",
		))
	})
	if a.channels {
		a.some(2, func() {
			message := "msg-" + strconv.Itoa(1+a.IntN(4))
			a.step("request: {%s}", a.pick("retry_deliveries: {id: "+message+"}", "drop_deliveries: {id: "+message+"}", "channel_works: {channel: telegram}"))
		})
	}
}

// addOverflow has an app report more than gets a line each, and the owner go through the entries.
func (a *author) addOverflow() {
	const report = "report: {app: journal, name: Feeds, status: %s, summary: \"Feed {n}\"}, every: %s, times: %d"
	a.add("steps", report, a.pick("failed", "question"), "5s", 7)
	a.some(2, func() { a.step(report, kernel.Pick(a.Rand, script.Claims...), "20s", 2) })
	a.some(3, func() {
		a.step("request: {%s}", a.pick("acknowledge: {id: need-6.1}", "acknowledge: {id: need-6.2}", "snooze: {id: need-6, for: 3m}", "reopen: {id: need-6}"))
	})
}

// addAskBurst has asks in three conversations compete for few places, while the owner speaks and cancels there.
func (a *author) addAskBurst() {
	a.set("max_concurrent_asks: %d", 1+a.IntN(2))
	a.add("model", "when: In a burst, answers: [{takes: 10s}, {takes: %s}]", a.pick("5s", "40s"))
	from := kernel.Between(a.Rand, 0, a.lasts-2*time.Minute).Truncate(time.Minute)
	in := func(number int) string { return fmt.Sprintf(`"tidings:burst-%d"`, number) }
	for number := range 3 {
		a.add("steps", "at: %s, every: 5s, times: %d, ask: {app: tidings, text: In a burst, automated: true, conversation: %s}", span(from), 1+a.IntN(2), in(number))
	}
	a.some(3, func() {
		at := from + time.Duration(a.IntN(5))*5*time.Second
		a.add("steps", "at: %s, %s %s", span(at), a.pick("say: What is this?, in:", "cancel:"), in(a.IntN(3)))
	})
}

func (a *author) addNeeds() {
	a.addOwnerMoves()
	if a.oneIn(10) {
		a.addOverflow()
	}
	if a.oneIn(8) {
		a.addAskBurst()
	}
}
