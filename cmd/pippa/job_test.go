package main

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/pippa-runtime/pippa/internal/client"
	"github.com/pippa-runtime/pippa/internal/testkit/nodetest"
	"github.com/pippa-runtime/pippa/internal/view"
	"github.com/pippa-runtime/pippa/messages"
)

func TestTheStarterJobRuns(t *testing.T) {
	t.Parallel()
	in := newInstall(t, "").serve()
	jobs := runJSON[client.List[view.JobInfo]](in, "job", "list").Items
	if len(jobs) == 0 || !jobs[0].Eligible || len(jobs[0].Warnings) > 0 {
		t.Fatalf("the starter file has the jobs %+v", jobs)
	}
	// On a machine whose disk really is full, the job is right to say so.
	run := runJSON[view.RunInfo](in, "job", "run", string(jobs[0].ID))
	if run.Failure != "" || run.Status == messages.Unknown || run.Reported != run.Status.Actionable() {
		t.Errorf("its run is %+v", run)
	}
}

func TestAFailingCommandIsOneLineUntilItIsFixed(t *testing.T) {
	t.Parallel()
	in := newInstall(t, "jobs: []\n").serve()
	wantOneLineAnd := func(items int) []messages.Need {
		t.Helper()
		needs := runJSON[client.List[messages.Need]](in, "needs").Items
		if log := in.run("log"); strings.Count(log, "Backup: ") != 1 || len(needs) != items {
			t.Fatalf("want one line and %d items, got %+v and\n%s", items, needs, log)
		}
		return needs
	}
	crash := func() {
		in.serving.kill()
		in.serve()
	}

	wantContains(t, in.run("job", "add", "--name", "Backup", "--schedule", "every 1s", "--command", "ls /no/such/disk"), "Added backup", "Next run")
	nodetest.Eventually(t, "it has failed three times", func() bool {
		needs := nodetest.Items[messages.Need](t, in.owner, "/v1/attention")
		return len(needs) > 0 && needs[0].Count >= 3
	})
	// A run that dies with the node would be a failure of another kind, with a line of its own.
	in.run("job", "pause", "backup")
	nodetest.Eventually(t, "its last run has ended", func() bool {
		return !slices.ContainsFunc(nodetest.Items[view.RunInfo](t, in.owner, "/v1/jobs/backup/runs"), func(run view.RunInfo) bool {
			return !run.State.Ended()
		})
	})
	count := wantOneLineAnd(1)[0].Count
	wantContains(t, in.run("why", "run-1"), "/no/such/disk", "counts as failed", "one line in Master Chief")
	wantContains(t, in.run("why", "backup"), "folded")
	wantContains(t, in.run("job", "runs", "backup"), "new line", "folded")

	crash()
	wantContains(t, in.run("job", "run", "backup"), "folded")
	if after := wantOneLineAnd(1)[0].Count; after != count+1 {
		t.Errorf("the count went from %d to %d", count, after)
	}

	in.run("job", "edit", "backup", "--command", "echo copied")
	wantContains(t, in.run("job", "run", "backup"), "copied", "success", "cleared 1 item")
	wantOneLineAnd(0)
	crash()
	wantOneLineAnd(0)
}

func TestACommandThatKillsTheNodeIsNotRunAgain(t *testing.T) {
	t.Parallel()
	in := newInstall(t, "jobs: []\n").serve()
	in.run("job", "add", "fatal", "--schedule", "every 365d", "--command", "kill -9 $PPID")
	in.fail("job", "run", "fatal")
	in.serving.wait()
	in.serve()
	run := nodetest.Call[view.RunInfo](t, in.owner, "GET", "/v1/runs/run-1?wait=true", nil)
	if runs := runJSON[client.List[view.RunInfo]](in, "job", "runs", "fatal").Items; run.Failure != messages.FailNodeDeath || !run.Reported || len(runs) != 1 {
		t.Errorf("got %+v among %d runs", run, len(runs))
	}
}

func TestJobVerbs(t *testing.T) {
	t.Parallel()
	in := newInstall(t, "timezone: Asia/Seoul\n").serve()
	wantContains(t, in.run("job", "add", "tea", "--schedule", "0 9 1 1 *", "--remind", "Tea \x1b[2J", "--timeout", "1m"), "09:00:00 KST")
	if listed := in.run("job", "list"); strings.Contains(listed, "\x1b") || !strings.Contains(listed, "Tea") {
		t.Errorf("the list is %q", listed)
	}
	edited := runJSON[view.JobInfo](in, "job", "edit", "tea", "--command", "true", "--timeout", "", "--push")
	if edited.Remind != "" || edited.Command != "true" || edited.Timeout != 0 || !edited.Push || edited.Notify != messages.NotifyChief {
		t.Errorf("got %+v", edited)
	}
	wantContains(t, in.run("job", "edit", "tea", "--notify", "none"), "can never reach you")
	wantContains(t, in.run("job", "run", "tea", "--dry-run"), "--- command\ntrue", "no: notify is off")
	wantContains(t, in.run("job", "runs", "tea"), "has not run yet")
	in.run("job", "pause", "tea")
	wantContains(t, in.run("job", "show", "tea"), "paused", "Asia/Seoul")
	wantContains(t, in.run("job", "resume", "tea"), "Next run")
	in.run("job", "rm", "tea")
	wantContains(t, in.fail("job", "show", "tea"), "pippa job list")
	wantContains(t, in.fail("why", "run-7"), "no run")
	wantContains(t, in.fail("job", "add", "--command", "true"), "schedule: it is missing")
}

func TestEveryFieldIsTheSameFromTheFileAndFromFlags(t *testing.T) {
	t.Parallel()
	in := newInstall(t, `queues: {drafts: {dir: drafts}}
jobs:
  - {id: filed, name: "7", schedule: "@yearly", timezone: asia/seoul, prompt: Look, precheck: ls, notify: Chief, notify_on: Always, push: true,
     chief_report: never, app: Tidings, queue: Drafts, timeout: 90s, catch_up: 0s, model: Default, tools: [Write, remember], paused: true}
`).serve()
	added := runJSON[messages.Job](in, strings.Fields(`job add typed --name 7 --schedule @yearly --timezone asia/seoul --prompt Look --precheck ls
		--notify Chief --notify-on Always --push --chief-report never --app Tidings --queue Drafts --timeout 90s --catch-up 0s
		--model Default --tools Write,remember --paused`)...)
	added.ID = "filed"
	if filed := runJSON[messages.Job](in, "job", "show", "filed"); !reflect.DeepEqual(added, filed) {
		t.Errorf("the flags gave\n%+v, and the file\n%+v", added, filed)
	}
	wantContains(t, strings.Join(strings.Fields(in.run("job", "show", "typed")), " "),
		"name 7", "notify_on always", "push true", "queue drafts", "timeout 1m30s", "catch_up 0s", "tools write, remember")
	wantContains(t, in.fail("job", "edit", "typed", "--prompt", "a", "--remind", "b"), "can't be used together")
}

func TestJobNextNeedsNoNode(t *testing.T) {
	t.Parallel()
	in := newInstall(t, "")
	got := runJSON[[]string](in, "job", "next", "--schedule", "30 1 * * *", "--timezone", "America/New_York", "--after", "2027-11-06T12:00:00Z", "--count", "2")
	if want := []string{"2027-11-07T01:30:00-04:00", "2027-11-08T01:30:00-05:00"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	wantContains(t, in.fail("job", "next", "--schedule", "0 0 30 2 *"), "never comes")
}
