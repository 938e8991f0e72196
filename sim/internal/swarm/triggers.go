package swarm

import (
	"strings"

	"github.com/pippa-runtime/pippa/sim/internal/script"
)

// addTriggers adds some of: a hook, a watch and a job that expects pings, and jobs that follow them.
func (a *author) addTriggers() {
	var ids []string
	add := func(id, fields string) {
		ids = append(ids, id)
		fields = "id: " + id + ", " + fields + ", " + a.notify()
		if a.oneIn(3) {
			key := a.maybe(2, ", idempotency_key: "+id+a.maybe(2, ", twice: true"))
			a.add("steps", "add_job: {%s}%s", fields, key)
			a.some(1, func() { a.step("add_job: {%s%s}%s", fields, a.maybe(3, ", name: Another"), key) })
		} else {
			a.jobs = append(a.jobs, fields)
		}
	}
	kinds := 1 + a.IntN(7)
	if kinds&1 != 0 {
		add("hooked", "hook: true, "+a.maybe(4, "schedule: "+a.schedule()+", ")+a.triggered("hooked"))
		for range 1 + a.IntN(2) {
			a.step("hook: {job: hooked%s}, every: %s, times: %d%s", a.maybe(4, `, id: same, body: "Body {n}."`), a.pick("1s", "30s", "2m"), 1+a.IntN(4), a.maybe(2, ", twice: true"))
		}
	}
	if kinds&2 != 0 {
		add("watcher", "watch: page, schedule: "+a.pick("every 100s", "every 3m")+", "+a.triggered("watcher"))
		a.add("commands", "for: page, answers: [{text: Price 40.}, {text: Price 35., times: %d}, {%s}]", 1+a.IntN(3),
			a.pick("exit: 1", "exit: 1, text: No route.", `text: "Price {n}."`, "takes: 2m"))
	}
	if kinds&4 != 0 {
		add("nas", "expect: true, schedule: "+a.schedule()+", grace: "+a.pick("30s", "2m", "5m"))
		a.some(4, func() {
			a.step("ping: {job: nas, body: Some words., signal: %s}, every: %s, times: %d", a.pick("success", "success", "start", "fail", "log"), a.pick("50s", "3m"), 1+a.IntN(3))
		})
	}
	if a.oneIn(2) {
		ids = append(ids, "follower")
		a.add("steps", "at: 1s, add_job: {id: follower, after: %s, %s, %s}", ids[0], a.triggered("follower"), a.notify())
	}
	if a.oneIn(4) {
		a.some(3, func() {
			a.step("add_job: {name: Spare, schedule: %s, command: spare}, idempotency_key: %s, twice: true", a.pick("daily", "weekly"), a.pick("a", "b"))
		})
		a.step("remove_job: spare")
	}
	a.some(5, func() { a.meddleWith(a.pick(ids...)) })
	a.faults = append(a.faults, script.CommandError)
	a.tables, a.actors = append(a.tables, "run", "run", "trigger", "trigger", "watch"), append(a.actors, "scheduler", "scheduler")
}

// triggered returns the fields of a job's action, and scripts its worker.
func (a *author) triggered(id string) string {
	fields := "timeout: 1m, " + a.maybe(2, "retries: "+a.pick("1", "2")+", retry_delay: "+a.pick("0s", "20s", "3m")+", ")
	answer := func(broken string) func() string {
		return func() string { return a.pick(`text: "Result {n}.", receipt: success`, a.outcome(false), broken) }
	}
	switch a.IntN(5) {
	case 0:
		return fields + "remind: Look."
	case 1, 2:
		a.add("model", "for: %s, %s", id, a.answers(4, answer("fault: model_refusal")))
		return fields + "prompt: Do the work."
	default:
		a.add("commands", "for: run-%s, %s", id, a.answers(4, answer(a.pick("exit: 1", "exit: 1", "takes: 2m, killed: dies", "takes: 2m, killed: had_finished"))))
		return fields + "command: run-" + id
	}
}

// triggerEdits are the changes that suit each of those jobs.
var triggerEdits = map[string][]string{
	"hooked":   {"retries: 0", "retries: 1, retry_delay: 10s", "hook: false, schedule: every 7m"},
	"watcher":  {"retries: 0", "retries: 1, retry_delay: 10s", "watch: other-page", "hook: true"},
	"nas":      {"grace: 1m", "schedule: every 4m", "timezone: Asia/Tokyo"},
	"follower": {"retries: 0", "retries: 2", "schedule: every 7m"},
}

func (a *author) meddleWith(id string) {
	a.step("%s", strings.ReplaceAll(a.pick(
		"edit_job: {id: JOB, "+a.pick(triggerEdits[id]...)+"}", "rotate_job: JOB", "read_jobs: true",
		"edit_job: {id: JOB, paused: true}", "edit_job: {id: JOB, paused: false}, every: 4m, times: 3", "edit_job: {id: JOB, name: Renamed}",
		"remove_job: JOB", "run_job: JOB, every: 1m, times: 3", "cancel_run: JOB, every: 20s, times: 9",
		"answer: {job: JOB, question: any, text: Do., now: true}, every: 2m, times: 5",
	), "JOB", id))
}
