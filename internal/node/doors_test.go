package node_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/pippa-runtime/pippa/internal/client"
	"github.com/pippa-runtime/pippa/internal/testkit/modeltest"
	"github.com/pippa-runtime/pippa/internal/testkit/nodetest"
	"github.com/pippa-runtime/pippa/messages"
)

func TestWhatAPayloadDeclaresDecidesWhereItRuns(t *testing.T) {
	f := startWith(t, "", modeltest.Say("ok"))
	tidings, journal := f.app("tidings", false), f.app("journal", true)
	automated := func(conversation string) body {
		return body{"text": "brief", "automated": true, "conversation": conversation}
	}
	f.wantRefusal(tidings, "/v1/ask", automated("master"), 409, "Master Chief")
	for _, foreign := range []string{"", "cron:job:x", "coop:chief:main", "journal:daily", "tidings:", "tidings:A B", "tidings:report-log"} {
		f.wantRefusal(tidings, "/v1/ask", automated(foreign), 422, "")
	}
	f.wantRefusal(tidings, "/v1/ask", body{"text": "brief"}, 403, "automated")
	f.wantRefusal(journal, "/v1/ask", body{"text": "hi", "source": "tidings"}, 403, "journal")
	f.wantRefusal(journal, "/v1/ask", body{"text": " "}, 422, "empty")

	brief := nodetest.Call[messages.Turn](t, tidings, "POST", "/v1/ask?wait=true", automated("tidings:daily"))
	f.wantKinds("tidings:daily", "user assistant")
	f.wantKinds(messages.Master, "")

	spoken := nodetest.Call[messages.Turn](t, journal, "POST", "/v1/ask?wait=true", body{"text": "hi", "conversation": "journal:today"})
	f.wantKinds(messages.Master, "user assistant")
	if brief.Doorway != nil || *spoken.Doorway != (messages.Doorway{Source: "journal", Conversation: "journal:today"}) {
		t.Errorf("the doorways are %+v and %+v", brief.Doorway, spoken.Doorway)
	}
	nodetest.Call[body](t, tidings, "GET", client.Path("/v1/turns/%s", brief.ID), nil)
	if _, err := client.Get[body](t.Context(), tidings, client.Path("/v1/turns/%s", spoken.ID)); client.StatusOf(err) != 404 {
		t.Errorf("reading another app's turn gave %v", err)
	}
}

func TestTheReportDoor(t *testing.T) {
	f := startWith(t, "", modeltest.Say("never asked"))
	herald := f.app("herald", false)
	failure := body{"id": "1", "name": "Send", "status": " Failed", "summary": "The *queue* is stuck.", "body": "the details"}
	first := f.report(herald, failure)
	quiet := f.report(herald, body{"name": "Draft", "status": "success"})
	folded := f.report(herald, body{"name": "Send", "status": "failed", "summary": "The queue is stuck."})
	if !first.Posted || quiet.Posted || folded.Posted || folded.Attention != first.Attention || f.report(herald, failure) != first {
		t.Errorf("first %+v, quiet %+v, folded %+v", first, quiet, folded)
	}
	f.wantRefusal(herald, "/v1/reports", body{"id": "1", "name": "Send", "status": "failed", "summary": "Other."}, 409, "other content")
	f.wantRefusal(herald, "/v1/reports", body{"name": "Send", "status": "urgent", "summary": "x"}, 422, "approval_required")
	f.wantRefusal(herald, "/v1/reports", body{"name": "Send", "status": "question"}, 422, "summary")

	f.wantKinds(messages.Master, "report")
	if line := f.rows(messages.Master)[0].Text; line != "Send: The queue is stuck. [open]("+f.URL+"/c/herald:report-log?seq=1)" {
		t.Errorf("the line is %q", line)
	}
	if kept := f.rows("herald:report-log"); len(kept) != 3 || !strings.HasSuffix(kept[0].Text, "the details") {
		t.Errorf("the app's conversation holds %+v", kept)
	}
	if needs := f.needs(); len(needs) != 1 || needs[0].Count != 2 || len(f.model.Requests()) != 0 {
		t.Errorf("needs are %+v, after %d model calls", needs, len(f.model.Requests()))
	}
	nodetest.Call[body](t, f.Owner, "POST", client.Path("/v1/attention/%s/ack", first.Attention), nil)
	if !f.report(herald, body{"name": "Send", "status": "failed", "summary": "The queue is stuck."}).Posted {
		t.Error("a failure after its acknowledgement made no line")
	}
}

func TestOneKeysLinesJustBelowAndAboveTheirLimit(t *testing.T) {
	f := startWith(t, "", nil)
	noisy := f.app("noisy", false)
	failure := func(n int) body { return body{"name": fmt.Sprint("Part ", n), "status": "failed", "summary": "Broke."} }
	for n := range messages.MaxReportLinesPerHour {
		f.report(noisy, failure(n))
	}
	f.wantRefusal(noisy, "/v1/reports", failure(-1), 429, "60")
	if folded, other := f.report(noisy, failure(0)), f.report(f.app("calm", false), failure(0)); folded.Posted || !other.Posted {
		t.Errorf("a fold gave %+v, and another key's line %+v", folded, other)
	}
	if lines, kept := len(f.rows(messages.Master)), len(f.rows("noisy:report-log")); lines != 61 || kept != 61 {
		t.Errorf("%d lines, and %d reports kept", lines, kept)
	}
}

func TestOnlyAQuietRunsOutputExpires(t *testing.T) {
	f := startWith(t, `keep_output: 1s
jobs:
  - {id: loud, schedule: '@yearly', command: 'echo evidence; false'}
  - {id: quiet, schedule: '@yearly', command: echo chatter}
`, nil)
	nodetest.Call[body](t, f.Owner, "POST", "/v1/jobs/loud/run?wait=true", nil)
	run := nodetest.Call[messages.Run](t, f.Owner, "POST", "/v1/jobs/quiet/run?wait=true", nil)
	nodetest.Eventually(t, "the output expires", func() bool { return f.rows("cron:job:quiet")[0].Expired })
	run = nodetest.Call[messages.Run](t, f.Owner, "GET", client.Path("/v1/runs/%s", run.ID), nil)
	if quiet, loud := f.rows("cron:job:quiet")[0].Text, f.rows("cron:job:loud")[0].Text; !strings.Contains(quiet, "expired") || !strings.Contains(loud, "evidence") || !run.Expired {
		t.Errorf("the rows say %q and %q, and the run is %+v", quiet, loud, run)
	}
}
