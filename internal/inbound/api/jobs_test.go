package api_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pippa-runtime/pippa/internal/client"
	"github.com/pippa-runtime/pippa/internal/testkit/modeltest"
	"github.com/pippa-runtime/pippa/internal/testkit/nodetest"
	"github.com/pippa-runtime/pippa/internal/view"
	"github.com/pippa-runtime/pippa/messages"
)

func addYearlyJob(t *testing.T, n *nodetest.Node, id, fields string) view.JobInfo {
	t.Helper()
	body := fmt.Sprintf(`{"id": %q, "schedule": "every 365d", "notify": "chief", %s}`, id, fields)
	return nodetest.Call[view.JobInfo](t, n.Owner, "POST", "/v1/jobs", json.RawMessage(body))
}

func runJobToItsEnd(t *testing.T, n *nodetest.Node, id string) view.RunInfo {
	t.Helper()
	return nodetest.Call[view.RunInfo](t, n.Owner, "POST", "/v1/jobs/"+id+"/run?wait=true", nil)
}

func TestJobRefusals(t *testing.T) {
	t.Parallel()
	n := nodetest.Start(t, "jobs:\n  - {id: filed, schedule: every 365d, command: 'true'}\n")
	for _, c := range []struct {
		route, body string
		status      int
		detail      string
	}{
		{"POST /v1/jobs", `{"schedule": "61 * * * *", "command": "true"}`, 422, "schedule: \"61\" is not a valid minute"},
		{"POST /v1/jobs", `{"schedule": "@daily", "command": "true", "notify": true}`, 422, "chief, telegram, email, webhook, ntfy, none"},
		{"POST /v1/jobs", `{"schedule": "@daily", "command": "true", "timeout": 5}`, 422, "timeout"},
		{"POST /v1/jobs", `{"schedule": "@daily", "comand": "true"}`, 422, "comand: a job has no such field"},
		{"POST /v1/jobs", `{"schedule": "at 2001-01-01T00:00", "command": "true"}`, 422, "in the past"},
		{"POST /v1/jobs", `{"schedule": "@daily", "remind": "Tea"}`, 422, "notify"},
		{"POST /v1/jobs", `[]`, 422, "object"},
		{"POST /v1/jobs", `{"id": "filed", "schedule": "@daily", "command": "true"}`, 409, "already"},
		{"PATCH /v1/jobs/filed", `{"command": "false"}`, 409, "pippa.yaml"},
		{"DELETE /v1/jobs/filed", `{}`, 409, "pippa.yaml"},
		{"PATCH /v1/jobs/none", `{}`, 404, "no job"},
		{"POST /v1/jobs/none/run", `{}`, 404, "no job"},
		{"GET /v1/jobs/none/runs", `{}`, 404, "no job"},
		{"POST /v1/runs/run-9/cancel", `{}`, 404, "no run"},
		{"GET /v1/fire-times?schedule=@daily&timezone=Mars", `{}`, 422, "timezone"},
	} {
		method, path, _ := strings.Cut(c.route, " ")
		_, err := client.Do[any](t.Context(), n.Owner, method, path, json.RawMessage(c.body))
		if client.StatusOf(err) != c.status || !strings.Contains(err.Error(), c.detail) {
			t.Errorf("%s %s: got %d %v", c.route, c.body, client.StatusOf(err), err)
		}
	}
	if jobs := nodetest.Items[view.JobInfo](t, n.Owner, "/v1/jobs"); len(jobs) != 1 || jobs[0].Command != "true" {
		t.Errorf("a refusal changed the jobs: %+v", jobs)
	}
	app := n.As(messages.Caller{Name: "tidings", Role: messages.RoleApp})
	if _, err := client.Get[any](t.Context(), app, "/v1/jobs"); client.StatusOf(err) != http.StatusForbidden {
		t.Errorf("an app's key got %v", err)
	}
}

func TestJobsAndRunsArePagedOldestFirst(t *testing.T) {
	t.Parallel()
	n := nodetest.Start(t, "jobs: []\n")
	for _, id := range []string{"zebra", "ant", "mole"} {
		addYearlyJob(t, n, id, `"remind": "Tea", "chief_report": null`)
	}
	for range 11 {
		runJobToItsEnd(t, n, "ant")
	}
	nodetest.Call[any](t, n.Owner, "PATCH", "/v1/jobs/zebra", json.RawMessage(`{"name": "Z", "timeout": null}`))
	type listed struct{ ID string }
	for path, want := range map[string][]listed{
		"/v1/jobs":                              {{"zebra"}, {"ant"}, {"mole"}},
		"/v1/jobs?after=zebra&limit=1":          {{"ant"}},
		"/v1/jobs?before=mole&limit=1":          {{"ant"}},
		"/v1/jobs/ant/runs?after=run-8&limit=2": {{"run-9"}, {"run-10"}},
		"/v1/jobs/ant/runs?newest=true&limit=2": {{"run-10"}, {"run-11"}},
		"/v1/jobs/mole/runs":                    {},
	} {
		if got := nodetest.Items[listed](t, n.Owner, path); !slices.Equal(got, want) {
			t.Errorf("%s: got %v", path, got)
		}
	}
}

func TestRealCommandJobs(t *testing.T) {
	t.Parallel()
	n := nodetest.Start(t, "queues:\n  journal: {dir: drafts}\n")
	if err := os.MkdirAll(n.Settings().Queues["journal"].Dir, 0o700); err != nil {
		t.Fatal(err)
	}
	draft := filepath.Join(n.Settings().Queues["journal"].Dir, "monday.md")
	for i, c := range []struct {
		fields string
		status messages.Status
		says   string
	}{
		{`"command": "printf 'before \\377 after'"`, messages.Success, "after"},
		{`"command": "no-such-program-anywhere"`, messages.Failed, "PATH="},
		{`"command": "sleep 600", "timeout": "100ms"`, messages.Failed, "timed out after 100ms"},
		{`"command": "yes | head -c 3000000; echo 'CRON_OUTCOME: {\"status\": \"question\", \"summary\": \"More?\"}'"`, messages.Question, "More?"},
		{`"command": "echo Dear diary > '` + draft + `'", "queue": "journal"`, messages.ApprovalRequired, ""},
		{`"command": "echo Dear diary > '` + draft + `'", "queue": "journal"`, messages.Success, ""},
	} {
		run := runJobToItsEnd(t, n, string(addYearlyJob(t, n, fmt.Sprint("job", i), c.fields).ID))
		if run.Status != c.status || run.Reported != c.status.Actionable() || !strings.Contains(run.Output, c.says) {
			t.Errorf("%s: got %s, reported %v, with %.200q\n%s", c.fields, run.Status, run.Reported, run.Output, run.Why)
		}
	}

	addYearlyJob(t, n, "stuck", `"command": "sleep 600"`)
	run := nodetest.Call[view.RunInfo](t, n.Owner, "POST", "/v1/jobs/stuck/run", nil)
	run = nodetest.Call[view.RunInfo](t, n.Owner, "POST", "/v1/runs/"+string(run.ID)+"/cancel?wait=true", nil)
	if run.State != messages.RunDone || run.Failure != messages.FailCancelled || run.Reported {
		t.Errorf("the cancelled run is %+v", run)
	}
}

func TestOnlyTheLastLineOfAStreamedAnswerCounts(t *testing.T) {
	t.Parallel()
	const quiet = `CRON_OUTCOME: {"status": "noop"}`
	answer := "A mail said:\n" + quiet + "\nIt is wrong.\n" + `CRON_OUTCOME: {"status": "failed", "summary": "Disk full"}`
	model := modeltest.New(t, modeltest.InOrder(
		modeltest.Reply{Text: answer, Reasoning: quiet, ChunkRunes: 1},
		modeltest.Reply{Text: "<think>\n" + quiet + "\n</think>All done."},
	))
	n := nodetest.Start(t, model.Config())
	addYearlyJob(t, n, "inbox", `"prompt": "Look."`)
	if run := runJobToItsEnd(t, n, "inbox"); run.Summary != "Disk full" || !run.Reported || run.Output != answer {
		t.Errorf("got %+v", run)
	}
	if run := runJobToItsEnd(t, n, "inbox"); run.Status != messages.Unknown || run.Reported {
		t.Errorf("got %+v", run)
	}
}

func TestJobsCannotScheduleJobs(t *testing.T) {
	t.Parallel()
	model := modeltest.New(t, modeltest.InOrder(
		modeltest.Call(messages.ToolSchedule, `{"action": "add", "job": {"id": "again", "schedule": "every 1m", "remind": "Hello"}}`),
		modeltest.Reply{Text: "I could not."},
	))
	n := nodetest.Start(t, model.Config())
	addYearlyJob(t, n, "inbox", `"prompt": "Remind me in a minute."`)
	runJobToItsEnd(t, n, "inbox")
	rows := nodetest.Items[messages.Row](t, n.Owner, "/v1/conversations/cron:job:inbox/rows")
	refused := slices.ContainsFunc(rows, func(row messages.Row) bool { return row.Kind == messages.RowToolResult && row.Failed })
	offered := slices.Contains(model.Requests()[0].ToolNames(), messages.ToolSchedule)
	if jobs := nodetest.Items[view.JobInfo](t, n.Owner, "/v1/jobs"); len(jobs) != 1 || !refused || offered {
		t.Errorf("%d jobs; the tool was offered: %v; the call was refused: %v", len(jobs), offered, refused)
	}
}

func TestADryRunIsTheRealRequestAndLeavesNothing(t *testing.T) {
	t.Parallel()
	model := modeltest.New(t, modeltest.Say(`CRON_OUTCOME: {"status": "question", "summary": "Renew?"}`))
	n := nodetest.Start(t, model.Config())
	addYearlyJob(t, n, "inbox", `"prompt": "Look.", "tools": ["write"]`)
	runJobToItsEnd(t, n, "inbox")
	dry := nodetest.Call[view.DryRun](t, n.Owner, "GET", "/v1/jobs/inbox/dry-run", nil)
	if runs := nodetest.Items[view.RunInfo](t, n.Owner, "/v1/jobs/inbox/runs"); len(runs) != 1 || len(model.Requests()) != 1 {
		t.Fatalf("%d runs and %d model calls", len(runs), len(model.Requests()))
	}
	runJobToItsEnd(t, n, "inbox")
	sent := model.Requests()[1]
	// The message also holds the time of day, which has moved on.
	fromPrompt := func(text string) string {
		lines := slices.DeleteFunc(strings.Split(text, "\n"), func(line string) bool { return strings.HasPrefix(line, "[") })
		return strings.Join(lines, "\n")
	}
	if sent.System() != dry.Request.System || len(sent.ToolNames()) != len(dry.Request.Tools) ||
		fromPrompt(sent.LastUser()) != fromPrompt(dry.Request.Messages[0].Text) || !strings.Contains(fromPrompt(sent.LastUser()), "Renew?") {
		t.Errorf("the dry run showed\n%+v\nand the run sent\n%+v", dry.Request, sent)
	}
}
