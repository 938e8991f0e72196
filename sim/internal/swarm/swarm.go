// Package swarm makes up a scenario from a seed, and shrinks one that fails.
// Each seed leaves out some kinds of work and of fault altogether, so that the
// rest come densely enough to meet.
package swarm

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/sim/internal/kernel"
	"github.com/pippa-runtime/pippa/sim/internal/script"
)

// author writes one scenario, a section at a time.
type author struct {
	*rand.Rand
	lasts time.Duration
	// start is on the owner's clock.
	start time.Time

	config   []string
	jobs     []string
	sections map[string][]string
	// faults and tables are what the workload gives a fault to strike.
	faults []script.Fault
	tables []string
	actors []string

	channels  bool
	workspace string
}

// Scenario returns the YAML of the seed's scenario.
func Scenario(seed uint64) []byte {
	a := &author{
		Rand: kernel.Stream(seed, "swarm"), sections: map[string][]string{},
		tables: []string{"handover", "row"}, actors: []string{"conversations"},
	}
	a.lasts = time.Duration(10+a.IntN(15)) * time.Minute
	a.place()
	a.furnish()
	a.channels = a.oneIn(2)
	if a.channels {
		a.addChannels()
	}
	// Each bit is a kind of work, and at least one is set.
	for bit, kinds := 0, 1+a.IntN(15); bit < 4; bit++ {
		if kinds>>bit&1 == 1 {
			[]func(){a.addTalk, a.addJobs, a.addCoop, a.addTriggers}[bit]()
		}
	}
	a.addNeeds()
	if a.oneIn(2) {
		a.add("steps", "every: 70s, mistakes: true")
	}
	a.addFaults()
	return a.text(seed)
}

func (a *author) text(seed uint64) []byte {
	var out strings.Builder
	fmt.Fprintf(&out, "seed: %d\nstart: %s\nlasts: %s\nconfig:\n", seed, a.start.Format("2006-01-02T15:04:05"), span(a.lasts))
	for _, line := range a.config {
		out.WriteString("  " + line + "\n")
	}
	list := func(indent, key string, entries []string) {
		if len(entries) > 0 {
			out.WriteString(indent + key + ":\n")
		}
		for _, entry := range entries {
			out.WriteString(indent + "  - {" + entry + "}\n")
		}
	}
	list("  ", "jobs", a.jobs)
	if a.workspace != "" {
		out.WriteString("workspace: {" + a.workspace + "}\n")
	}
	for _, key := range []string{"model", "commands", "tools", "channels", "workers", "steps"} {
		list("", key, a.sections[key])
	}
	return []byte(out.String())
}

func (a *author) oneIn(chances int) bool { return a.IntN(chances) == 0 }

func (a *author) pick(choices ...string) string { return kernel.Pick(a.Rand, choices...) }

// maybe returns the text one time in so many.
func (a *author) maybe(chances int, text string) string {
	if a.oneIn(chances) {
		return text
	}
	return ""
}

func span(d time.Duration) string { return messages.Duration(d).String() }

func (a *author) set(format string, args ...any) {
	a.config = append(a.config, fmt.Sprintf(format, args...))
}

func (a *author) add(section, format string, args ...any) {
	a.sections[section] = append(a.sections[section], fmt.Sprintf(format, args...))
}

// step adds a step at some time. Half fall on a whole minute, where they meet slots and each other.
func (a *author) step(format string, args ...any) {
	at := kernel.Between(a.Rand, 0, a.lasts).Truncate(kernel.Pick(a.Rand, time.Second, time.Minute))
	a.add("steps", "at: %s, %s", span(at), fmt.Sprintf(format, args...))
}

// some calls do from none to most times.
func (a *author) some(most int, do func()) {
	for range a.IntN(most + 1) {
		do()
	}
}

// answers lists from one to most answers.
func (a *author) answers(most int, answer func() string) string {
	list := []string{answer()}
	a.some(most-1, func() { list = append(list, answer()) })
	return "answers: [{" + strings.Join(list, "}, {") + "}]"
}

// place starts some scenarios just ahead of midnight or of a daylight-saving change.
func (a *author) place() {
	place := kernel.Pick(a.Rand,
		[2]string{"UTC", "2027-03-01T09:00"}, [2]string{"Asia/Seoul", "2027-03-01T23:50"},
		[2]string{"America/New_York", "2027-03-14T01:50"}, [2]string{"America/New_York", "2027-11-07T00:50"},
	)
	a.start, _ = time.Parse("2006-01-02T15:04", place[1])
	a.set("timezone: %s", place[0])
	a.set("turn_timeout: %s", a.pick("45s", "3m"))
	a.set("coop: {tick: 20s, silence: %s, envelope_ttl: 2m, wakes_per_day: %s, %s}", a.pick("2m", "5m"), a.pick("4", "96", "96", "96"), projects)
	model := "base_url: \"http://model.invalid\", name: scripted, context_tokens: " + a.pick("8000", "32000")
	if a.oneIn(3) {
		a.set("models: {default: {%s, fallback: spare}, spare: {%s}}", model, model)
	} else {
		a.set("models: {default: {%s}}", model)
	}
	if a.oneIn(6) {
		a.set("budget: {background_tokens_per_day: %d}", a.IntN(12000))
	}
	if a.oneIn(6) {
		a.set("keep_output: 5m")
		a.set("keep_failed_output: 7m")
	}
}

func (a *author) addChannels() {
	quiet := ""
	if a.oneIn(4) {
		from := a.start.Add(3 * time.Minute)
		quiet = fmt.Sprintf(", quiet_hours: \"%s-%s\"", from.Format("15:04"), from.Add(6*time.Minute).Format("15:04"))
	}
	a.set(`channels: {telegram: {token_env: BOT, chat_id: 1}, webhook: {url: "http://hook.invalid", secret_env: HOOK}%s%s}`,
		a.pick("", ", push: telegram", ", push: telegram"), quiet)
	a.add("channels", "for: telegram, parts: %d, %s", 1+a.IntN(3), a.answers(6, func() string {
		if a.oneIn(4) {
			return "fault: " + string(kernel.Pick(a.Rand, script.ChannelFaults...))
		}
		return "takes: " + a.pick("100ms", "2s")
	}))
	a.some(2, func() { a.step("outbox: %s", a.pick("retry", "drop")) })
	a.faults = append(a.faults, script.ChannelFaults...)
	a.tables, a.actors = append(a.tables, "delivery"), append(a.actors, "courier")
}

func (a *author) addFaults() {
	// A restart costs as much as a hundred commits, so there are few of them, and they are aimed.
	a.some(3, func() {
		down := a.pick("1s", "1s", "40s", "3m", "90m")
		fault := kernel.Pick(a.Rand, script.CrashBeforeCommit, script.CrashAfterCommit, script.CrashAfterCommit,
			script.CrashBeforeCommit, script.FailedCommit, script.FailedSync, script.Crash, script.Stop)
		if fault == script.Crash || fault == script.Stop {
			a.step("fault: %s, for: %s", fault, down)
		} else {
			a.step("fault: %s, on: %s, skip: %d, for: %s", fault, a.pick(a.tables...), a.IntN(4), a.pick("1s", down))
		}
	})
	if a.oneIn(2) {
		a.some(6, func() { a.step("fault: panic, on: %s, skip: %d", a.pick(a.actors...), a.IntN(12)) })
	}
	if a.oneIn(4) {
		a.some(3, func() { a.step("fault: poisoned_handover, on: %s, skip: %d", a.pick(a.actors...), a.IntN(4)) })
	}
	for _, fault := range []script.Fault{script.ClockForward, script.ClockBack, script.Sleep, script.Freeze, script.SlowActors, script.SlowDisk} {
		if a.oneIn(4) {
			a.some(2, func() { a.step("fault: %s, for: %s", fault, a.length(fault)) })
		}
	}
	rate := 2 + a.IntN(6)
	for _, fault := range append(a.faults, script.ModelFaults...) {
		if a.oneIn(rate) {
			a.step("fault: %s, for: %s", fault, a.pick("20s", "1m", "4m"))
		}
	}
}

func (a *author) length(fault script.Fault) string {
	if fault == script.SlowActors || fault == script.SlowDisk {
		return a.pick("2m", "10m")
	}
	return a.pick("5s", "100s", "7m", "2h", a.pick("7m", "26h"))
}
