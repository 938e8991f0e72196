package web_test

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/pippa-runtime/pippa/internal/testkit/modeltest"
	"github.com/pippa-runtime/pippa/internal/testkit/nodetest"
	"github.com/pippa-runtime/pippa/internal/view"
	"github.com/pippa-runtime/pippa/messages"
)

func TestAJobIsAddedRunPausedAndRemoved(t *testing.T) {
	t.Parallel()
	node := nodetest.Start(t, "")
	b := openTab(t, node.NewSignInLink().URL)
	b.expectError("422")
	b.confirmDialogs()
	b.follow("nav", "Jobs")
	b.sees(".empty", "No jobs yet")
	b.follow("header", "Add a job")
	b.write("[name=name]", "Nightly backup")
	b.write("[name=command]", "echo no disk; exit 3")
	b.enter("[name=schedule]", "whenever")
	b.sees(".field:has([name=schedule][aria-invalid]) [role=alert]", "whenever")
	b.write("[name=schedule]", "30 4 1 1 *")
	b.sees("#fires", "1 Jan")
	b.follow("#job-form", "Add the job")

	b.click("#job", "Run now")
	b.sees(".run", "told you")
	b.click("#job", "Pause")
	b.sees("#job header", "paused")
	b.follow("nav", "Master Chief")
	b.follow(".note", "open")
	b.sees("#result", "no disk")
	b.sees("#why", "Why it reached you")
	b.click("#run", "Acknowledge")
	b.until(`!document.querySelector(".need") && document.title.startsWith("Nightly")`)

	b.follow("nav", "Jobs")
	b.sees(".job", "failed ×1")
	b.sees("figcaption", "1 line reached you")
	b.visit(node.URL + "/jobs/nightly-backup")
	b.follow("#remove", "Remove the job")
	b.sees(".empty", "No jobs yet")
}

func TestEditingAJobChangesOnlyWhatWasEdited(t *testing.T) {
	t.Parallel()
	node, b := startWithModel(t, "queues: {drafts: {dir: drafts}}\nchannels: {webhook: {url: 'http://127.0.0.1:1'}}\n", modeltest.Say("Done."))
	want := nodetest.Call[messages.Job](t, node.Owner, "POST", "/v1/jobs", messages.Job{
		ID: "full", Name: "Full", Schedule: "@yearly", Timezone: "Asia/Seoul", Prompt: "One\n\n  two <b>", Precheck: "true\nls",
		Notify: "webhook", NotifyOn: messages.OnAlways, Push: true, ChiefReport: messages.ReportNever, App: "tidings", Queue: "drafts",
		Timeout: 90e9, CatchUp: new(messages.Duration(0)), Model: "default", Tools: []string{"write", "remember"}, Paused: true,
	})
	b.visit(node.URL + "/jobs/full/edit")
	b.click("#job-form", "Remind me")
	b.write("[name=remind]", "Stretch")
	b.follow("#job-form", "Save")
	want.Prompt, want.Remind = "", "Stretch"
	if got := nodetest.Call[messages.Job](t, node.Owner, "GET", "/v1/jobs/full", nil); !reflect.DeepEqual(got, want) {
		t.Errorf("the job is now\n%+v, want\n%+v", got, want)
	}
}

func TestAnAnswerSurvivesARefreshAndReachesTheNextRun(t *testing.T) {
	t.Parallel()
	node, b := startWithModel(t, "jobs: [{id: domain, schedule: '@yearly', prompt: Renew it., notify: chief}]\n",
		func(request modeltest.Request) modeltest.Reply {
			if strings.Contains(request.LastUser(), "five years") {
				return modeltest.Reply{Text: `CRON_OUTCOME: {"status": "success", "summary": "Renewed"}`}
			}
			return modeltest.Reply{Text: `CRON_OUTCOME: {"status": "question", "summary": "For how long?"}`}
		})
	runNow(t, node, "domain")
	b.write("#needs [name=text]", "five years")
	runNow(t, node, "domain")
	b.sees("#needs", "2 times")
	if !evaluate[bool](b, `document.activeElement.value === "five years"`) {
		t.Fatal("a refresh took the focus or the text from the answer")
	}
	b.click("#needs", "Answer")
	b.sees("#needs", "Nothing needs you")
	if run := runNow(t, node, "domain"); run.Summary != "Renewed" {
		t.Errorf("the next run said %q", run.Summary)
	}
}

func runNow(t *testing.T, node *nodetest.Node, job string) messages.Run {
	t.Helper()
	return nodetest.Call[messages.Run](t, node.Owner, "POST", "/v1/jobs/"+job+"/run?wait=true", nil)
}

func TestJobsAreFoundWithTroubleFirstAndTimesInTheirZone(t *testing.T) {
	t.Parallel()
	var config strings.Builder
	config.WriteString(`timezone: Asia/Seoul
jobs:
- {id: zebra, schedule: "@yearly", notify: chief, command: "echo disk is full >&2; exit 1", precheck: "test -e quiet || echo go"}
- {id: mute, schedule: "@yearly", command: "true"}
- {id: news, schedule: every day at 8:30, timezone: Asia/Kolkata, notify: chief, command: "true", retries: 2, secrets: [NEWS_TOKEN]}
- {id: quiet, schedule: "@yearly", notify: chief, paused: true, command: "touch quiet"}
`)
	for i := range 30 {
		fmt.Fprintf(&config, "- {id: fine-%02d, schedule: '@yearly', notify: chief, command: 'true'}\n", i)
	}
	node := nodetest.Start(t, config.String())
	first := runNow(t, node, "zebra")
	runNow(t, node, "zebra")
	runNow(t, node, "quiet")
	for range 15 {
		runNow(t, node, "zebra")
	}
	b := openTab(t, node.NewSignInLink().URL)
	b.visit(node.URL + "/jobs")
	b.sees(".job:first-child", "disk is full")
	b.sees(".job:first-child", "failed ×2, 15 skipped")
	b.sees(".job:nth-child(2)", "notify is missing")
	if got := nodetest.Call[view.JobInfo](t, node.Owner, "GET", "/v1/jobs/zebra", nil).FailingSince; !got.Equal(first.EndedAt) {
		t.Errorf("it is failing since %v, and its first failure ended at %v", got, first.EndedAt)
	}
	if got := strings.Join(strings.Fields(b.text(".chips")), " "); got != "All 34 Failing 1 Running 0 Paused 1 Cannot reach you 1" {
		t.Errorf("the totals are %q", got)
	}
	b.inspect("jobs-trouble")

	b.follow("#list-part", "Next")
	b.sees("#job-news", "08:30 IST (12:00 KST)")
	b.click("#job-news", "Pause")
	b.sees(".chips", "2")
	b.follow(".chips", "Paused")
	b.until(`document.querySelectorAll(".job").length === 2`)
	b.write("[name=q]", "8:30 NEWS")
	b.follow("#job-search", "Search")
	b.until(`document.querySelectorAll(".job").length === 1`)
	b.follow(".job", "news")
	for _, field := range []string{"every day at 8:30", "Asia/Kolkata", "Retries", "NEWS_TOKEN", "pippa.yaml"} {
		b.sees("#facts", field)
	}

	b.visit(node.URL + "/jobs/zebra")
	b.sees(".run", "15 times since")
	b.inspect("job-failing")
	b.follow("#history", "Failed")
	b.until(`document.querySelectorAll(".run").length === 2`)
}

func TestAnOldRunShowsItsOwnErrorAndEachTry(t *testing.T) {
	t.Parallel()
	node := nodetest.Start(t, `jobs:
- {id: sync, schedule: "@yearly", notify: chief, command: 'echo "broke in $PIPPA_RUN" >&2; exit 1'}
- {id: flaky, schedule: "@yearly", notify: chief, retries: 2, retry_delay: 1s, command: 'test $PIPPA_RUN = run-5'}
`)
	old, newer := runNow(t, node, "sync"), runNow(t, node, "sync")
	if old.Attention != newer.Attention {
		t.Fatal("the two failures did not fold")
	}
	b := openTab(t, node.NewSignInLink().URL)
	b.visit(node.URL + old.Job.Page(old.ID))
	b.sees("#summary", "broke in run-1")
	if text := b.text("main"); strings.Contains(text, "broke in run-2") {
		t.Errorf("the old run's page has the newer run's error:\n%s", text)
	}
	b.inspect("run-old")
	b.follow("#still-open", "a newer run")
	b.sees("#run .need", "broke in run-2")

	broke := runNow(t, node, "flaky")
	b.visit(node.URL + broke.Job.Page("run-3"))
	b.sees("#tries", "Try 3: success")
	b.inspect("run-tries")
}

func TestARemovedJobsRunGoesOnInSightAndCanBeStopped(t *testing.T) {
	t.Parallel()
	node := nodetest.Start(t, "")
	nodetest.Call[any](t, node.Owner, "POST", "/v1/jobs", map[string]any{"id": "slow", "hook": true, "command": "echo copying; sleep 600"})
	b := openTab(t, node.NewSignInLink().URL)
	b.confirmDialogs()
	b.visit(node.URL + "/jobs/slow")
	address := b.text("#address")
	b.click("#rotate", "Make a new address")
	b.until(`document.querySelector("#address").innerText !== %q`, address)
	b.click("#job", "Run now")
	b.until(`document.querySelector("#remove").dataset.confirm.includes("that run goes on")`)
	b.inspect("job-running")

	watcher := openTab(t, node.URL+"/jobs/slow")
	b.follow("#remove", "Remove the job")
	watcher.sees("#removed", "This job was removed")
	watcher.follow("#job", "its last run")
	watcher.sees("#result", "copying")
	b.sees("#jobs", "slow was removed, but its last run goes on")
	b.click("#jobs", "Stop the run")
	watcher.sees("#why", "You cancelled the run")
	b.until(`!document.querySelector("#leftover-run-1")`)
}

func TestAllOfARunningCommandsOutputCanBeRead(t *testing.T) {
	t.Parallel()
	node := nodetest.Start(t, `jobs: [{id: loud, schedule: "@yearly", command: "echo the start; seq 9000; echo the end; sleep 600"}]`)
	started := nodetest.Call[messages.Run](t, node.Owner, "POST", "/v1/jobs/loud/run", nil)
	result := func(query string) string {
		_, shown, _ := strings.Cut(get(t, node, "/parts/run/"+string(started.ID)+query).body, `id="result"`)
		return shown
	}
	nodetest.Eventually(t, "the command has printed", func() bool { return strings.Contains(result(""), "the end") })
	if cut := result(""); strings.Contains(cut, "the start") || !strings.Contains(cut, "Show all of it") {
		t.Error("the latest output is not cut, with a link to the rest")
	}
	if whole := result("?all"); !strings.Contains(whole, "the start") || !strings.Contains(whole, "the end") || !strings.Contains(whole, "data-moving") {
		t.Error("all of the output is cut, or does not stay live")
	}
	nodetest.Call[any](t, node.Owner, "POST", "/v1/runs/"+string(started.ID)+"/cancel", nil)
}

func TestAJobsPageSaysWhatRemovingItEndsAndWhenItTriesAgain(t *testing.T) {
	t.Parallel()
	node := nodetest.Start(t, "")
	nodetest.Call[any](t, node.Owner, "POST", "/v1/jobs", map[string]any{"id": "fetch", "hook": true, "command": "false", "retries": 1, "retry_delay": "5h"})
	nodetest.Call[any](t, node.Owner, "POST", "/v1/jobs", map[string]any{"id": "next", "name": "Publish", "after": "fetch", "command": "true"})
	nodetest.Call[any](t, node.Owner, "POST", "/v1/jobs/fetch/run", nil)
	nodetest.Eventually(t, "a try waits", func() bool { return strings.Contains(get(t, node, "/jobs/fetch").body, "next try") })
	nodetest.Call[any](t, node.Owner, "PATCH", "/v1/jobs/fetch", map[string]any{"retry_delay": "1h"})
	page := get(t, node, "/jobs/fetch").body
	if !strings.Contains(page, "next try") || strings.Contains(page, "tries again") {
		t.Errorf("the try has two times: %s", page)
	}
	if !strings.Contains(page, "The runs that wait to start are dropped. It will not start “Publish” any more.") {
		t.Errorf("Remove does not say what it ends: %s", page)
	}
}

func TestARunsPageExplainsItsTerms(t *testing.T) {
	t.Parallel()
	node := nodetest.Start(t, `jobs: [{id: mute, schedule: "@yearly", command: "echo 'CRON_OUTCOME: {\"status\": \"failed\", \"summary\": \"No\"}'"}]`)
	ended := runNow(t, node, "mute")
	page := get(t, node, ended.Job.Page(ended.ID)).body
	for _, want := range []string{"in which a run says how it went", "choose under “Tell me”"} {
		if !strings.Contains(page, want) {
			t.Errorf("%q is missing from %s", want, page)
		}
	}
}

func TestAMissingNotifyStaysMissingUntilItIsChosen(t *testing.T) {
	t.Parallel()
	node := nodetest.Start(t, "")
	nodetest.Call[any](t, node.Owner, "POST", "/v1/jobs", map[string]any{"id": "mute", "schedule": "@yearly", "command": "true"})
	notify := func() messages.Notify {
		return nodetest.Call[messages.Job](t, node.Owner, "GET", "/v1/jobs/mute", nil).Notify
	}
	b := openTab(t, node.NewSignInLink().URL)
	b.visit(node.URL + "/jobs/mute/edit")
	b.write("[name=schedule]", "every mon and thu at 18:00")
	b.write("[name=timezone]", "Asia/Seoul")
	b.sees("#fires", "Thursday at 18:00 (Asia/Seoul)")
	b.sees("#fires", "18:00 KST")
	b.follow("#job-form", "Save")
	b.sees(".callout", "choose under “Tell me”")
	if got := notify(); got != "" {
		t.Fatalf("notify became %q", got)
	}
	b.follow("#job", "Edit")
	b.choose("[name=notify]", "none")
	b.follow("#job-form", "Save")
	if got := notify(); got != messages.NotifyNone {
		t.Errorf("notify is %q after Never was chosen", got)
	}
}
