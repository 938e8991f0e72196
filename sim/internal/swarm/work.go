package swarm

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/pippa-runtime/pippa/sim/internal/kernel"
	"github.com/pippa-runtime/pippa/sim/internal/script"
)

func (a *author) toolUse() string {
	return a.pick(
		`tool: read, arguments: '{"path": "notes.md"}'`,
		`tool: status`,
		`tool: write, arguments: '{"path": "notes.md", "text": "More."}'`,
		`tool: shell, arguments: '{"command": "`+a.pick("uptime", "df")+`"}'`,
		`tool: coop, arguments: '{"action": "add", "title": "From a chat"}'`,
		`tool: schedule, arguments: '{"action": "add", "name": "Tea", "schedule": "every 9m", "remind": "Tea."}'`,
	)
}

func (a *author) addTalk() {
	a.set("shell: true")
	a.add("model", "for: master, %s", strings.Replace(a.answers(5, a.reply), "[", "[{text: Hello.}, ", 1))
	a.add("tools", "%s", a.answers(2, func() string { return a.pick("takes: 20s", "takes: 1s", "tokens: 20000", "exit: 1") }))
	if a.oneIn(4) {
		a.add("model", "for: summaries, answers: [{fault: %s}, {text: In short.}]", a.pick("model_refusal", "model_cut", "model_null"))
	}
	a.some(2, func() {
		a.step("say: \"Question {n}\", every: %s, times: %d%s%s", a.pick("1s", "20s", "2m"), 1+a.IntN(4),
			a.maybe(3, ", twice: true"), a.maybe(3, ", via: "+map[bool]string{true: "telegram", false: "web"}[a.channels]))
	})
	a.step("say: Hello%s%s", a.maybe(3, ", tokens: 1500"), a.attachments())
	a.some(2, func() {
		a.step("ask: {app: tidings, text: The brief, %s}%s", a.pick(
			`automated: true, conversation: "tidings:brief"`, `automated: true, conversation: "tidings:brief"`,
			"speaks_for_owner: true", "automated: true, speaks_for_owner: true, conversation: master",
			`automated: true, conversation: "cron:job:j1"`, `conversation: "tidings:brief"`,
		), a.maybe(3, ", twice: true"))
	})
	a.some(2, func() {
		a.step("report: {app: journal, name: Sync, status: %s, summary: %s}, every: 30s, times: %d%s",
			kernel.Pick(a.Rand, script.Claims...), a.summary(), 1+a.IntN(4), a.maybe(2, ", twice: true"))
	})
	if !a.oneIn(4) {
		a.add("steps", "every: 25s, approve: %s", a.pick("once", "once", "always", "decline"))
	}
	a.some(1, func() { a.step("cancel: master, every: 15s, times: 8") })
	a.tables = append(a.tables, "turn", "turn", "seen")
}

func (a *author) summary() string {
	return a.pick(`Disk is full.`, `Disk is full.`, `"Problem {n}"`, `"[Pay](https://pay.invalid) **now**"`)
}

func (a *author) outcome(queue bool) string {
	answer := fmt.Sprintf("text: Result., receipt: %s, summary: %s%s",
		kernel.Pick(a.Rand, script.Claims...), a.summary(), a.maybe(5, ", key: disk"))
	if a.oneIn(6) {
		answer = a.pick("text: No receipt.", `text: "CRON_OUTCOME: {broken"`)
	}
	if queue {
		answer += a.pick("", "", ", drafts: herald", ", revises: herald")
	}
	return answer + a.maybe(4, ", takes: "+a.pick("20s", "1m", "150s"))
}

func (a *author) schedule() string {
	minute := a.start.Add(time.Duration(1+a.IntN(15)) * time.Minute)
	return strconv.Quote(a.pick(
		"every 3m", "every 200s", "*/2 * * * *", "*/5 * * * *", "every 7m",
		fmt.Sprintf("%d %d * * *", minute.Minute(), minute.Hour()), "at "+minute.Format("2006-01-02T15:04"),
	))
}

func (a *author) notify() string {
	if a.channels && !a.oneIn(3) {
		return "notify: " + a.pick("telegram", "webhook") + a.maybe(2, ", push: true") +
			a.maybe(3, ", notify_on: "+a.pick("always", "actionable"))
	}
	return "notify: chief"
}

// job returns a job's fields, and scripts its worker.
func (a *author) job(id string) string {
	fields := fmt.Sprintf("id: %s, schedule: %s%s", id, a.schedule(), a.maybe(3, ", catch_up: "+a.pick("0s", "2m")))
	if a.oneIn(6) {
		return fields + ", remind: Stretch., " + a.notify()
	}
	queue := a.oneIn(3)
	if queue {
		fields += ", queue: herald"
	}
	fields += ", timeout: " + a.pick("1m", "3m") + ", " +
		a.pick(a.notify(), a.notify(), a.notify()+a.maybe(2, a.pick(", app: tidings", ", chief_report: never")), "notify: "+a.pick("null", "chief"))
	if a.oneIn(2) {
		a.add("commands", "for: run-%s, %s", id, a.answers(4, func() string { return a.outcome(queue) + a.maybe(5, ", exit: 1") + a.maybe(2, ", killed: dies") }))
		return fields + ", command: run-" + id
	}
	a.add("model", "for: %s, %s", id, strings.Replace(
		a.answers(4, func() string { return a.outcome(queue) }), "[", "["+a.maybe(3, "{"+a.toolUse()+"}, "), 1))
	return fields + ", prompt: Do the work." + a.maybe(4, ", precheck: look") + a.maybe(4, ", tools: [write]")
}

// secondReplies are ways for a model to answer second asks, for scenarios of one, two and three jobs.
var secondReplies = []string{
	"{receipt: failed, summary: Disk is full.}, {fault: model_hang}, {text: No idea.}",
	"{fault: crash}, {receipt: question, summary: Which one?, takes: 50s}, {fault: model_error}",
	"{fault: model_cut}, {fault: model_error}, {receipt: success}",
}

func (a *author) addJobs() {
	a.set(`queues: {herald: {url: "http://queue.invalid"}}`)
	a.set("max_concurrent_runs: %s", a.pick("1", "2", "4"))
	a.add("commands", "for: look, answers: [{text: New mail.}, {}, {%s}]", a.pick("exit: 2", "text: More.", "takes: 2m"))
	count := 1 + a.IntN(3)
	a.add("model", "for: receipts, answers: [%s]", secondReplies[count-1])
	for n := 1; n <= count; n++ {
		if fields := a.job("j" + strconv.Itoa(n)); a.oneIn(4) {
			a.add("steps", "add_job: {%s}", fields)
		} else {
			a.jobs = append(a.jobs, fields)
		}
	}
	a.some(4, func() {
		id := "j" + strconv.Itoa(1+a.IntN(count))
		a.step("%s", strings.ReplaceAll(a.pick(
			"edit_job: {id: JOB, name: Renamed}", "edit_job: {id: JOB, schedule: "+a.schedule()+"}",
			"edit_job: {id: JOB, paused: true}", "edit_job: {id: JOB, paused: false}", "edit_job: {id: JOB, chief_report: never}",
			"remove_job: JOB", "run_job: JOB", "cancel_run: JOB, every: 20s, times: 9", "answer: {job: JOB, text: Go ahead.}",
			"answer: {job: JOB, question: any, text: Do., now: true}, every: 2m, times: 5", "answer: {job: JOB, question: any, text: Wait.}, every: 3m, times: 3",
			`say: Go ahead., in: "cron:job:JOB"`, "draft: herald", "read_jobs: true", "pause_job: JOB", "resume_job: JOB",
			"edit_config: {max_concurrent_runs: 3}",
		), "JOB", id))
	})
	a.some(2, func() { a.step("ack: %s", a.pick("all", "oldest")) })
	a.some(3, func() { a.step("snooze: %s", a.pick("30s", "3m", "2h")) })
	a.some(2, func() { a.step("reopen: true") })
	if a.oneIn(3) {
		a.set("storm_lines: %d", 1+a.IntN(2))
	}
	a.faults = append(a.faults, script.CommandError, script.QueueHang)
	a.some(2, func() { a.step("fault: %s, for: %s", script.QueueOutage, a.pick("1m", "6m", "15m")) })
	a.tables, a.actors = append(a.tables, "run", "run", "attention"), append(a.actors, "scheduler", "scheduler")
}

func (a *author) addCoop() {
	if !a.oneIn(10) {
		a.add("steps", "bind_chief: {%s}", a.maybe(6, a.pick(`identity: ""`, "authority: [defer, escalate, park, assign]")))
	}
	if a.oneIn(6) {
		a.step("unbind_chief: true")
		a.step("bind_chief: {}")
	}
	items, project := 1+a.IntN(4), a.maybe(2, ", project: site")
	for n := range items {
		needs := ""
		if n > 0 {
			needs = a.maybe(4, ", needs: [item-1]")
		}
		a.add("steps", "at: %ds, add_item: {title: Work %d, kind: %s, priority: %s%s%s}%s", n*a.IntN(60), n+1,
			a.pick("task", "todo"), a.pick("urgent", "high", "normal", "low"), needs, project, a.maybe(3, ", twice: true"))
	}
	for n := range 1 + a.IntN(3) {
		a.add("workers", "name: w%d, style: %s, polls: %s, takes: %s, joins: %s", n+1,
			kernel.Pick(a.Rand, script.Diligent, kernel.Pick(a.Rand, script.Styles...), kernel.Pick(a.Rand, script.Styles...)),
			a.pick("50s", "90s"), a.pick("1m", "3m", "6m"), a.pick("0s", "2m"))
	}
	a.add("model", "for: \"coop:chief:main\", %s", a.answers(3, func() string {
		return a.pick("decides: soundly", "decides: soundly", "decides: anyhow", "decides: defers", "fault: model_lie") +
			", takes: " + a.pick("2s", "10s", "40s")
	}))
	a.some(4, func() {
		a.step("%s: item-%d", a.pick("edit_item", "replan_item", "reply_to_item", "reply_to_item", "release_item"), 1+a.IntN(items))
	})
	a.some(3, func() {
		move := a.pick("return_item: ID", "return_item: ID, every: 20s, times: 12", "reopen_item: ID", "review_item: ID", "move_item: {item: ID, to: w1}")
		a.step("%s", strings.ReplaceAll(move, "ID", "item-"+strconv.Itoa(1+a.IntN(items))))
	})
	a.addCoopMoves(items)
	a.some(1, func() { a.step(`say: How is it going?, in: "coop:chief:main"`) })
	a.faults = append(a.faults, script.WakeFaults...)
	// Wakes are short, so a fault that waits for one has to be about for a while.
	a.some(2, func() { a.step("fault: %s, for: 6m", kernel.Pick(a.Rand, script.WakeFaults...)) })
	a.tables, a.actors = append(a.tables, "coop_run", "coop_run", "coop_item"), append(a.actors, "ledger", "chiefrunner")
	if project != "" {
		a.addProject(items)
	}
}
