package node_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pippa-runtime/pippa/internal/client"
	"github.com/pippa-runtime/pippa/internal/testkit/modeltest"
	"github.com/pippa-runtime/pippa/internal/testkit/nodetest"
	"github.com/pippa-runtime/pippa/messages"
)

func (f *fixture) inWorkspace(name string) string { return filepath.Join(f.Settings().Workspace, name) }

func (f *fixture) waitingApproval() messages.Need {
	f.t.Helper()
	nodetest.Eventually(f.t, "a call waits for approval", func() bool { return len(f.needs()) == 1 })
	return f.needs()[0]
}

func TestBadCallsComeBackAsShortToolErrors(t *testing.T) {
	f := startWith(t, "", obey)
	if err := os.WriteFile(f.inWorkspace("huge"), []byte(strings.Repeat("line\n", 200_000)), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, c := range [][2]string{
		{`teleport {}`, "no tool named"},
		{`shell {"command":"ls"}`, "may not use shell"},
		{`read {"path":`, "not valid"},
		{`status {"id":7}`, "not valid"},
		{`status {"id":"run-404"}`, "nothing has the id"},
		{`schedule {"action":"add","schedule":"61 * * * *","prompt":"x"}`, "minute"},
		{`coop {"action":"close"}`, "add or reply"},
		{`read {"path":"../owner.key"}`, "workspace"},
		{`read {"path":"huge"}`, "cut to fit"},
	} {
		turn := f.say(c[0])
		f.wantTurn(turn, messages.TurnDone, c[1])
		if strings.Contains(turn.Reply, f.Keys.Owner) || len(turn.Reply) > 20_000 {
			t.Errorf("%s gave %d bytes: %.200s", c[0], len(turn.Reply), turn.Reply)
		}
	}
}

func TestTheEnginesOwnTools(t *testing.T) {
	f := startWith(t, "timezone: Asia/Seoul\n", obey)
	for _, c := range [][2]string{
		{`schedule {"action":"add","name":"Mail","schedule":"0 8 * * 1-5","prompt":"Check the mail.","command":""}`, "08:00 KST (Asia/Seoul)"},
		{`schedule {"action":"change","id":"mail","timezone":"UTC"}`, "08:00 UTC"},
		{`status {"id":"mail"}`, `"notify":"chief"`},
		{`coop {"action":"add","title":"Fix the build"}`, "item-1"},
		{`coop {"action":"reply","id":"item-1","text":"Use Go."}`, "Replied"},
		{`status {"id":"item-1"}`, "Use Go."},
		{`schedule {"action":"remove","id":"mail"}`, "Removed"},
		{`status {}`, `"job_count":0,"newest_unfinished_coop_items":[{"id":"item-1"`},
	} {
		f.wantTurn(f.say(c[0]), messages.TurnDone, c[1])
	}
}

func TestAJobCannotScheduleAndAnAskHasNoTools(t *testing.T) {
	call := modeltest.Call("schedule", `{"action":"add","schedule":"every 1m","remind":"again"}`)
	f := startWith(t, "jobs:\n  - {id: loop, schedule: '@yearly', prompt: remind me in a minute}\n", func(request modeltest.Request) modeltest.Reply {
		if request.Last().Role == "tool" {
			return obey(request)
		}
		return call
	})
	if run := nodetest.Call[body](t, f.Owner, "POST", "/v1/jobs/loop/run?wait=true", nil); !strings.Contains(f.rows("cron:job:loop")[2].Text, "may not use") {
		t.Errorf("the run was %v", run)
	}
	ask := body{"text": "go", "automated": true, "conversation": "tidings:daily"}
	f.wantTurn(nodetest.Call[messages.Turn](t, f.app("tidings", false), "POST", "/v1/ask?wait=true", ask), messages.TurnDone, "may not use")
	if jobs, offered := nodetest.Items[body](t, f.Owner, "/v1/jobs"), f.model.Requests()[2].Tools; len(jobs) != 1 || len(offered) != 0 {
		t.Errorf("%d jobs, and the ask was offered %v", len(jobs), offered)
	}
}

func TestToolStepsJustBelowAndAboveTheirLimit(t *testing.T) {
	f := startWith(t, "", func(request modeltest.Request) modeltest.Reply {
		if request.Number == messages.MaxToolSteps+1 {
			return modeltest.Reply{Text: "enough"}
		}
		return modeltest.Call("status", "{}")
	})
	f.wantTurn(f.say("twenty-five"), messages.TurnDone, "enough")
	f.wantTurn(f.say("without end"), messages.TurnFailed, "25 tool steps")
}

func TestALastingApprovalCoversOneExactCallUntilItIsRevoked(t *testing.T) {
	f := startWith(t, "shell: true\n", obey)
	const count = `shell {"command":"echo x >> count; wc -l < count"}`
	turn := f.submit(count)
	need := f.waitingApproval()
	if _, err := os.Stat(f.inWorkspace("count")); err == nil || need.Approval.Arguments != strings.TrimPrefix(count, "shell ") {
		t.Fatalf("before the approval of %+v, the file gave %v", need.Approval, err)
	}
	nodetest.Call[body](t, f.Owner, "POST", client.Path("/v1/attention/%s/approve", need.ID), body{"always": true})
	f.wantTurn(f.await(turn.ID), messages.TurnDone, "1")
	f.wantRefusal(f.Owner, client.Path("/v1/attention/%s/approve", need.ID), body{}, 404, "no tool call waits")

	f.Restart()
	f.wantTurn(f.say(count), messages.TurnDone, "2")
	decline := func(call string) {
		t.Helper()
		turn := f.submit(call)
		nodetest.Call[body](t, f.Owner, "POST", client.Path("/v1/attention/%s/ack", f.waitingApproval().ID), nil)
		f.wantTurn(f.await(turn.ID), messages.TurnDone, "declined")
	}
	decline(`shell {"command":"echo y >> count"}`)
	decline(`schedule {"action":"add","schedule":"every 1s","command":"echo z >> count"}`)
	grants := nodetest.Items[messages.Grant](t, f.Owner, "/v1/approvals")
	nodetest.Call[body](t, f.Owner, "DELETE", client.Path("/v1/approvals/%s", grants[0].ID), nil)
	decline(count)
	if written, _ := os.ReadFile(f.inWorkspace("count")); string(written) != "x\nx\n" || len(grants) != 1 {
		t.Errorf("the commands wrote %q, under %d lasting approvals", written, len(grants))
	}
}

func TestNoAnswerIsANo(t *testing.T) {
	f := startWith(t, "shell: true\n", obey)
	const touch = `shell {"command":"touch ran"}`
	lost := f.submit(touch)
	f.waitingApproval()
	f.Configure(f.model.Config() + "shell: true\nturn_timeout: 1s\n")
	f.Restart()
	f.wantTurn(f.await(lost.ID), messages.TurnInterrupted, "")
	f.wantTurn(f.say(touch), messages.TurnFailed, "deadline")
	if _, err := os.Stat(f.inWorkspace("ran")); err == nil || len(f.needs()) != 0 {
		t.Errorf("the file gave %v, and these still wait: %+v", err, f.needs())
	}
}
