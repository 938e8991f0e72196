package scheduler_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/pippa-runtime/pippa/internal/view"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

func hooked(id messages.JobID, line string) messages.Job {
	return messages.Job{ID: id, Hook: true, Command: line, Notify: messages.NotifyChief}
}

func expecting(when string, grace string) messages.Job {
	limit, _ := messages.ParseDuration(grace)
	return messages.Job{ID: "nas", Schedule: when, Expect: true, Grace: &limit, Notify: messages.NotifyChief}
}

func (r *rig) delivery(id messages.JobID, body string, ids ...string) *messages.DeliverHook {
	return &messages.DeliverHook{Job: id, Token: persistence.Jobs.MustGet(r.store, id).Token, Body: []byte(body), IDs: ids}
}

func (r *rig) ping(signal messages.PingSignal, body string) {
	r.t.Helper()
	must(r, &messages.SendPing{Job: "nas", Token: persistence.Jobs.MustGet(r.store, "nas").Token, Ping: messages.Ping{Signal: signal, Body: body}})
}

func TestDeliveriesWaitUpToTheLimitAndGoWithTheirJob(t *testing.T) {
	t.Parallel()
	r := newRig(t, "08:00")
	r.add(hooked("deploy", "sleep 5m"))
	for n := range messages.MaxWaitingTriggers {
		must(r, r.delivery("deploy", "push", fmt.Sprint(n)))
	}
	refused(r, r.delivery("deploy", "push", "one more"), messages.TooMany, "limit of 1000")
	if again := must(r, r.delivery("deploy", "push", "another header", "7")); !again.Repeated || again.ID != "trigger-8" {
		t.Errorf("a repeat at the limit got %+v", again)
	}
	r.until("08:06")
	must(r, r.delivery("deploy", "push", "one more"))
	must(r, &messages.RemoveJob{ID: "deploy"})
	r.until("08:20")
	r.wantRuns("deploy", "08:00 success", "08:00 success")
	if left := persistence.TriggerInputs.Count(r.store, persistence.Range{}); left != 0 {
		t.Errorf("%d inputs outlived their job", left)
	}
}

func TestAnAddressLastsUntilItIsRotatedAndNoModelSeesIt(t *testing.T) {
	t.Parallel()
	r := newRig(t, "08:00", hooked("deploy", "true"))
	old := r.delivery("deploy", "push")
	r.bootAt("08:01")
	must(r, old)
	status, _ := view.Status(r.store, r.settings, r.Wall, "deploy")
	if told := status + view.Scheduled(r.job("deploy"), r.settings); strings.Contains(told, string(old.Token)) {
		t.Errorf("a model is told the token: %s", told)
	}
	must(r, &messages.RotateToken{ID: "deploy"})
	refused(r, &messages.DeliverHook{Job: "deploy", Token: old.Token}, messages.NotFound, "no job has this address")
	must(r, r.delivery("deploy", "push"))
}

func TestAfterRefusesACycleAndAJobThatIsNotThere(t *testing.T) {
	t.Parallel()
	r := newRig(t, "08:00")
	r.add(hooked("a", "true"))
	r.add(messages.Job{ID: "b", After: "a", Command: "true"})
	r.add(messages.Job{ID: "c", After: "B", Command: "true"})
	refused(r, edit("a", `{"after": "c"}`), messages.Invalid, "cycle: a after c after b after a")
	refused(r, edit("a", `{"after": "a"}`), messages.Invalid, "cycle")
	refused(r, edit("a", `{"after": "d"}`), messages.Invalid, `no job "d"`)
	must(r, &messages.RemoveJob{ID: "b"})
	if warnings := fmt.Sprint(r.job("c").Warnings); !strings.Contains(warnings, "it runs after b, and there is no such job") {
		t.Errorf("c warns of %s", warnings)
	}
}

func TestAFollowedPromptIsAskedForItsReceipt(t *testing.T) {
	t.Parallel()
	quiet := prompt("read", "@daily")
	quiet.Notify = messages.NotifyNone
	r := newRig(t, "08:00", quiet, messages.Job{ID: "file", After: "read", Command: "true"})
	r.model = func(request messages.ModelRequest) (string, bool) {
		if strings.Contains(fmt.Sprint(request.System, request.Messages), "CRON_OUTCOME") {
			return receipt(messages.Success, ""), true
		}
		return "Done.", true
	}
	r.run("read")
	r.wantRuns("file", "08:00 success")
}

func TestAWatchTakesExitOneAsAnAnswerOnlyWithNoErrorText(t *testing.T) {
	t.Parallel()
	job := command("stock", "@daily", "true")
	job.Watch = "look"
	r := newRig(t, "08:00", job)
	for _, look := range []struct {
		result messages.CommandResult
		why    string
		open   int
	}{
		{messages.CommandResult{Failure: "exit status 1"}, "first look", 0},
		{messages.CommandResult{Failure: "exit status 1", Stderr: "no route"}, "the watch failed with exit status 1: no route", 1},
		{messages.CommandResult{Failure: "exit status 1"}, "It cleared 1 item", 0},
		{messages.CommandResult{Stdout: "In stock\n"}, "output differed", 0},
		{messages.CommandResult{Stdout: "In stock\n"}, "was the same", 0},
	} {
		r.shell = func(line string) (messages.CommandResult, bool) { return look.result, line == "look" }
		why := r.run("stock").Why
		if open := persistence.OpenAttention.Count(r.store, persistence.Range{}); !strings.Contains(why, look.why) || open != look.open {
			t.Errorf("after %+v, %d items are open, and why says: %s", look.result, open, why)
		}
	}
}

func TestRetriesHoldSlotsBackAndCanBeHurriedOrDropped(t *testing.T) {
	t.Parallel()
	job := command("sync", "*/2 * * * *", "false")
	job.Retries, job.RetryDelay = 2, new(messages.DefaultRetryDelay*3)
	r := newRig(t, "08:01", job)
	r.until("08:05:30")
	r.wantRuns("sync", "08:02 failed/exit", "08:04 skipped", "08:05 failed/exit")
	r.wantOwner(0, 0)
	if next := r.job("sync").NextRun.Format("15:04"); next != "08:08" {
		t.Errorf("the next run is shown at %s, and not at the next try", next)
	}
	if last := r.run("sync"); last.Retry != 2 || !last.Reported {
		t.Errorf("the run by hand is %+v", last)
	}
	must(r, &messages.CancelRun{ID: r.run("sync").ID})
	if waiting := r.job("sync").Waiting; waiting != 0 {
		t.Errorf("%d tries wait after a cancel", waiting)
	}
}

func TestAnEditBringsAWaitingTryForward(t *testing.T) {
	t.Parallel()
	job := hooked("sync", "false")
	job.Retries, job.RetryDelay = 5, new(messages.DefaultRetryDelay*60)
	r := newRig(t, "08:00")
	r.add(job)
	must(r, r.delivery("sync", "push"))
	r.until("08:02")
	must(r, edit("sync", `{"retry_delay": "10m"}`))
	r.bootAt("08:03")
	r.until("08:12")
	r.wantRuns("sync", "08:00 failed/exit", "08:10 failed/exit")
	r.wantOwner(0, 0)
	must(r, edit("sync", `{"retries": 0}`))
	r.until("08:13")
	r.wantRuns("sync", "08:00 failed/exit", "08:10 failed/exit", "08:10 failed/exit")
	r.wantOwner(1, 1)
}

func TestAnIntervalCountsFromTheLastPingAndAStartMustEnd(t *testing.T) {
	t.Parallel()
	r := newRig(t, "08:00", expecting("every 1h", "10m"))
	refused(r, &messages.RunJob{ID: "nas"}, messages.Conflict, "only expects pings")
	r.until("08:40")
	r.ping(messages.PingSuccess, "")
	r.until("09:45")
	r.ping(messages.PingStart, "")
	r.until("09:50")
	r.ping(messages.PingStart, "")
	r.ping(messages.PingLog, "half way")
	r.until("09:54")
	r.wantOwner(0, 0)
	r.until("09:56")
	r.wantRuns("nas", "08:40 success", "09:45 failed/late")
	if run, _ := view.Run(r.store, r.wantOwner(1, 1)[0].Run); !strings.Contains(run.Output, "half way") {
		t.Errorf("the log is not in the output: %q", run.Output)
	}
	r.ping(messages.PingSuccess, "")
	r.wantOwner(1, 0)
}

func TestSleepIsNotHeldAgainstAPing(t *testing.T) {
	t.Parallel()
	r := newRig(t, "08:30", expecting("0 * * * *", "20m"))
	r.until("08:55")
	r.Wall = at("09:10")
	r.until("10:15")
	r.wantRuns("nas", "09:00 missed 1")
	r.until("10:21")
	r.wantRuns("nas", "09:00 missed 1", "10:00 failed/late")
}
