package node_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/pippa-runtime/pippa/internal/client"
	"github.com/pippa-runtime/pippa/internal/testkit/modeltest"
	"github.com/pippa-runtime/pippa/internal/testkit/nodetest"
	"github.com/pippa-runtime/pippa/internal/view"
	"github.com/pippa-runtime/pippa/messages"
)

const diskFull = `{"status": "failed", "summary": "The disk is full."}`

// runOnce runs a prompt job with these further fields, and returns the run once it has ended.
func (f *fixture) runOnce(job body) view.RunInfo {
	f.t.Helper()
	job["schedule"], job["prompt"] = "every 24h", "Check the backup."
	id := nodetest.Call[messages.Job](f.t, f.Owner, "POST", "/v1/jobs", job).ID
	run := nodetest.Call[view.RunInfo](f.t, f.Owner, "POST", client.Path("/v1/jobs/%s/run", id), nil)
	nodetest.Eventually(f.t, "the run ends", func() bool {
		run = nodetest.Call[view.RunInfo](f.t, f.Owner, "GET", client.Path("/v1/runs/%s", run.ID), nil)
		return run.State.Ended()
	})
	return run
}

func TestASloppyReceiptReachesTheOwnerThroughTheSecondAsk(t *testing.T) {
	for name, sloppy := range map[string]string{
		"fenced":         "It broke.\n```\nCRON_OUTCOME: " + diskFull + "\n```",
		"pleasantry":     "CRON_OUTCOME: " + diskFull + "\nLet me know if you need anything else!",
		"pretty-printed": "CRON_OUTCOME: {\n  \"status\": \"failed\",\n  \"summary\": \"The disk is full.\"\n}",
		"in prose":       "It broke, so CRON_OUTCOME: " + diskFull,
		"status error":   `CRON_OUTCOME: {"status": "error", "summary": "The disk is full."}`,
	} {
		t.Run(name, func(t *testing.T) {
			f := startWith(t, "", modeltest.InOrder(modeltest.Call("status", "{}"), modeltest.Reply{Text: sloppy}, modeltest.Reply{Text: diskFull}))
			run := f.runOnce(body{"id": "backup", "notify": "chief"})
			if run.Status != messages.Failed || !run.Reported || run.Output != sloppy || !strings.Contains(run.Why, "asked the model once more") {
				t.Errorf("the run is %+v", run)
			}
			f.wantKinds("cron:job:backup", "user tool_call tool_result assistant")
			requests := f.model.Requests()
			if again := requests[len(requests)-1]; len(requests) != 3 || len(again.Tools) > 0 || !bytes.Contains(again.Body, []byte("backup")) {
				t.Errorf("the last of %d requests is %s", len(requests), again.Body)
			}
		})
	}
}

func TestWhenThereIsNoSecondAskOrItBringsNothing(t *testing.T) {
	prose := modeltest.Reply{Text: "It failed."}
	for name, c := range map[string]struct {
		config  string
		job     body
		replies []modeltest.Reply
		status  messages.Status
		why     string
	}{
		"valid":        {"", body{}, []modeltest.Reply{{Text: "CRON_OUTCOME: " + diskFull}}, messages.Failed, "receipt said failed"},
		"turned off":   {"    second_ask: false\n", body{}, []modeltest.Reply{prose}, messages.Unknown, "is not a receipt"},
		"not eligible": {"", body{"chief_report": "never"}, []modeltest.Reply{prose}, messages.Unknown, "was not asked"},
		"broken":       {"", body{}, []modeltest.Reply{{Text: "half", Finish: "length"}}, messages.Failed, "The run broke"},
		"prose again":  {"", body{}, []modeltest.Reply{prose, prose}, messages.Unknown, "its reply is not a receipt"},
		"code block":   {"", body{}, []modeltest.Reply{prose, {Text: "```json\r\n" + diskFull + "\r\n```"}}, messages.Failed, "then gave said failed"},
		"quoted block": {"", body{}, []modeltest.Reply{prose, {Text: "Like so?\n```\n" + diskFull + "\n```"}}, messages.Unknown, "is not a receipt"},
		"bad status":   {"", body{}, []modeltest.Reply{prose, {Text: `{"status": "error"}`}}, messages.Unknown, `"error" is not a status`},
		"a tool call":  {"", body{}, []modeltest.Reply{prose, modeltest.Call("status", "{}")}, messages.Unknown, "not a receipt"},
		"cut":          {"", body{}, []modeltest.Reply{prose, {Text: diskFull, Finish: "length"}}, messages.Unknown, "brought none"},
		"timed out":    {"", body{"timeout": "3s"}, []modeltest.Reply{prose, {Hang: true}}, messages.Unknown, "brought none"},
		"retried":      {"", body{}, []modeltest.Reply{prose, {Status: 503}, {Text: "CRON_OUTCOME: " + diskFull}}, messages.Failed, "then gave said failed"},
		"no budget": {
			"budget: {background_tokens_per_day: 5000}\n", body{},
			[]modeltest.Reply{{Text: "It failed.", Tokens: messages.Tokens{Input: 900, Output: 4100}}}, messages.Unknown, "could not be asked again",
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := startWith(t, c.config, modeltest.InOrder(c.replies...))
			c.job["notify"] = "chief"
			run := f.runOnce(c.job)
			if calls := len(f.model.Requests()); calls != len(c.replies) || run.Status != c.status || !strings.Contains(run.Why, c.why) {
				t.Errorf("after %d calls the run is %s: %s", calls, run.Status, run.Why)
			}
		})
	}
}
