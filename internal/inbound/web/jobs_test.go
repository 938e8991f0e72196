package web_test

import (
	"reflect"
	"strings"
	"testing"

	"github.com/pippa-runtime/pippa/internal/testkit/modeltest"
	"github.com/pippa-runtime/pippa/internal/testkit/nodetest"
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
	b.visit(node.URL + "/jobs/nightly-backup/edit")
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
	runJob := func() messages.Run {
		return nodetest.Call[messages.Run](t, node.Owner, "POST", "/v1/jobs/domain/run?wait=true", nil)
	}
	runJob()
	b.write("#needs [name=text]", "five years")
	runJob()
	b.sees("#needs", "2 times")
	if !evaluate[bool](b, `document.activeElement.value === "five years"`) {
		t.Fatal("a refresh took the focus or the text from the answer")
	}
	b.click("#needs", "Answer")
	b.sees("#needs", "Nothing needs you")
	if run := runJob(); run.Summary != "Renewed" {
		t.Errorf("the next run said %q", run.Summary)
	}
}
