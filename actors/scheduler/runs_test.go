package scheduler_test

import (
	"strings"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus/testutil"

	"github.com/pippa-runtime/pippa/internal/view"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

func (r *rig) answerWith(text string) {
	r.model = func(messages.ModelRequest) (string, bool) { return text, true }
}

func (r *rig) hang() { r.model = func(messages.ModelRequest) (string, bool) { return "", false } }

func TestADayOfFailuresIsOneLineAndOneMessage(t *testing.T) {
	job := command("backup", "* * * * *", "false")
	job.Notify = "webhook"
	r := newRig(t, "09:00")
	r.add(job)
	r.Pass(24 * time.Hour)
	if item := r.wantOwner(1, 1)[0]; item.Count != 1440 || r.sends != 1 {
		t.Errorf("got %+v and %d messages", item, r.sends)
	}
	must(r, edit("backup", `{"command": "true"}`))
	if run := r.run("backup"); len(run.Cleared) != 1 {
		t.Errorf("got %+v", run)
	}
	r.wantOwner(1, 0)
}

func TestARefusedMessageNeverRerunsTheJob(t *testing.T) {
	job := prompt("brief", "0 9 * * *")
	job.Notify = "webhook"
	r := newRig(t, "08:59", job)
	r.refuse = true
	r.until("09:30")
	if len(r.requests) != 1 || r.sends < 2 {
		t.Errorf("%d model calls and %d sends", len(r.requests), r.sends)
	}
}

func TestRemindersNeverFold(t *testing.T) {
	r := newRig(t, "09:00", messages.Job{ID: "tea", Schedule: "every 1m", Remind: "Tea", Notify: messages.NotifyChief})
	r.until("09:07")
	r.wantOwner(7, 7)
}

func TestAJobThatKillsTheNodeFailsOnce(t *testing.T) {
	r := newRig(t, "08:59", command("fatal", "0 9 * * *", "sleep 5m"), prompt("hourly", "@hourly"))
	r.hang()
	r.until("09:01")
	r.answerWith(receipt(messages.Noop, ""))
	r.bootAt("10:00:30")
	r.bootAt("10:01")
	r.wantRuns("fatal", "09:00 failed/node_death")
	r.wantRuns("hourly", "09:00 failed/node_death", "10:00 noop")
	r.wantOwner(2, 1)
	if len(r.commands) != 1 || len(r.requests) != 2 {
		t.Errorf("%d commands and %d model calls", len(r.commands), len(r.requests))
	}
}

func TestADeathAtAnyCommitLeavesOneLineAndLosesNoDraft(t *testing.T) {
	for commits, died := 0, true; died; commits++ {
		job := prompt("draft", "0 9 * * *")
		job.Queue = "herald"
		r := newRig(t, "08:59", job)
		r.model = func(messages.ModelRequest) (string, bool) {
			r.drafts["new"] = "1"
			return receipt(messages.Success, ""), true
		}
		r.DieAfter(commits)
		r.until("09:01")
		died = r.dead
		r.boot()
		item, runs := r.wantOwner(1, 1)[0], r.runs("draft")
		told := strings.Contains(item.Summary, "1 new draft")
		if len(runs) != 1 || runs[0].State != messages.RunDone || item.Count != 1 || len(r.requests) > 1 || told != (len(r.drafts) == 1) {
			t.Errorf("death after %d commits: %d model calls, the item %+v and the runs %+v", commits, len(r.requests), item, runs)
		}
	}
}

func TestASilentModelTimesOutAndTheNextSlotFires(t *testing.T) {
	r := newRig(t, "08:59", prompt("inbox", "*/15 * * * *"))
	r.hang()
	r.until("09:14")
	r.answerWith(receipt(messages.Empty, ""))
	r.until("09:15")
	r.wantRuns("inbox", "09:00 failed/timeout", "09:15 empty")
	r.wantOwner(1, 0)
}

func TestATimedOutCommandKeepsWhatItPrinted(t *testing.T) {
	r := newRig(t, "09:00", command("stuck", "@daily", "sleep 1h"))
	id := r.run("stuck").ID
	r.until("09:10")
	if run, _ := view.Run(r.store, id); run.Output != "half done\nfailed: timed out after 10m" {
		t.Errorf("got %+v", run)
	}
}

func TestCancellingIsQuiet(t *testing.T) {
	r := newRig(t, "09:00", command("stuck", "@daily", "sleep 1h"), prompt("inbox", "@daily"))
	r.hang()
	for _, id := range []messages.JobID{"stuck", "inbox"} {
		must(r, &messages.CancelRun{ID: r.run(id).ID})
		r.wantRuns(id, "09:00 skipped/cancelled")
	}
	r.wantOwner(0, 0)
}

func TestARunReportsUnderTheDefinitionItStartedWith(t *testing.T) {
	r := newRig(t, "09:00")
	job := command("stuck", "@daily", "sleep 1h")
	job.Name = "As it was"
	r.add(job)
	r.run("stuck")
	must(r, edit("stuck", `{"name": "Renamed", "notify": null, "timeout": "2h"}`))
	must(r, &messages.RemoveJob{ID: "stuck"})
	r.until("09:10")
	if item := r.wantOwner(1, 1)[0]; item.Name != "As it was" {
		t.Errorf("got %+v", item)
	}
	r.add(command("stuck", "@daily", "true"))
	r.run("stuck")
	r.wantOwner(1, 0)
}

func TestAPanicFailsTheRunAndTheSchedulerCarriesOn(t *testing.T) {
	r := newRig(t, "08:59", command("a", "@hourly", "true"), command("b", "30 * * * *", "panic"))
	gate, panics := r.rules.Gate, 1
	r.rules.Gate = func(job messages.Job, status messages.Status) messages.GateReason {
		panics--
		if panics == 0 {
			panic("in the scheduler")
		}
		return gate(job, status)
	}
	r.shell = func(line string) (messages.CommandResult, bool) {
		if line == "panic" {
			panic("in a run")
		}
		return messages.CommandResult{}, true
	}
	r.boot()
	r.until("10:01")
	r.wantRuns("a", "09:00 failed/panic", "10:00 success")
	r.wantRuns("b", "09:30 failed/panic")
	if age := float64(r.Wall.Unix()) - testutil.ToFloat64(r.system.Metrics.SchedulerTick); age > 30 {
		t.Errorf("the last tick was %v s ago", age)
	}
}

func TestPrecheckAndTheOwnersAnswer(t *testing.T) {
	r := newRig(t, "09:00")
	job := prompt("domain", "@daily")
	job.Precheck = "echo expires soon"
	r.add(job)
	r.answerWith(receipt(messages.Question, "Renew for 1 or 5 years?"))
	r.run("domain")
	if asked := r.lastAsked(); !strings.Contains(asked, `"expires soon"`) {
		t.Errorf("asked %q", asked)
	}
	r.run("domain")
	if asked := r.lastAsked(); !strings.Contains(asked, "still open") {
		t.Errorf("the open question is missing from %q", asked)
	}
	must(r, edit("domain", `{"precheck": "echo"}`))
	r.run("domain")

	if _, err := try(r, messages.Conversations, &messages.LeaveNote{Note: messages.Note{Job: "domain", Text: "Five, please."}}); err != nil {
		t.Fatal(err)
	}
	r.hang()
	r.run("domain")
	for _, part := range []string{"Five, please.", "ended question", "Renew for 1 or 5 years?"} {
		if !strings.Contains(r.lastAsked(), part) {
			t.Errorf("%q is missing from %q", part, r.lastAsked())
		}
	}
	r.until("09:11")
	r.answerWith(receipt(messages.Success, ""))
	r.run("domain")
	if asked := r.requests[len(r.requests)-1].Messages; len(asked) != 1 || !strings.Contains(asked[0].Text, "Five, please.") {
		t.Errorf("a fresh run must get the answer that no model has finished with: %+v", asked)
	}
	r.run("domain")
	must(r, edit("domain", `{"precheck": "false"}`))
	r.run("domain")
	r.wantRuns("domain", "09:00 question", "09:00 question", "09:00 skipped", "09:00 failed/timeout", "09:11 success", "09:11 skipped", "09:11 failed/precheck")
	if len(r.requests) != 4 {
		t.Errorf("%d model calls", len(r.requests))
	}
}

func TestAnOutageCannotTurnNewDraftsIntoBacklog(t *testing.T) {
	job := command("draft", "@daily", "work")
	job.Queue = "herald"
	r := newRig(t, "09:00", job)
	step := func(before, after map[string]string, want messages.Status, summary string) {
		t.Helper()
		r.drafts = before
		r.shell = func(string) (messages.CommandResult, bool) {
			r.drafts = after
			return messages.CommandResult{}, true
		}
		if run := r.run("draft"); run.Status != want || !strings.Contains(run.Summary, summary) {
			t.Fatalf("got %s %q, want %s %q\n%s", run.Status, run.Summary, want, summary, run.Why)
		}
	}
	one, two, revised := map[string]string{"a": "1"}, map[string]string{"a": "1", "b": "1"}, map[string]string{"a": "2", "b": "2"}
	step(one, one, messages.Success, "")
	step(one, nil, messages.Unknown, "could not be read")
	step(nil, nil, messages.Unknown, "")
	r.boot()
	step(two, two, messages.ApprovalRequired, "1 new draft")
	step(two, two, messages.Success, "")
	step(nil, revised, messages.Unknown, "")
	step(revised, revised, messages.ApprovalRequired, "2 new drafts")
	r.wantOwner(2, 2)
}

func TestThreeUnknownsWarnAndTellNobody(t *testing.T) {
	r := newRig(t, "09:00", prompt("inbox", "every 1m"))
	r.answerWith(receipt(messages.Failed, "quoted") + "\nThe backup FAILED.")
	warned := func() bool {
		return len(r.job("inbox").Warnings) == 1 && testutil.ToFloat64(r.system.Metrics.JobsUnknown) == 1
	}
	r.until("09:02")
	if warned() {
		t.Error("warned after two")
	}
	r.until("09:03")
	r.boot()
	if !warned() {
		t.Error("not warned after three")
	}
	r.answerWith(receipt(messages.Noop, ""))
	r.until("09:04")
	if len(r.job("inbox").Warnings) > 0 || testutil.ToFloat64(r.system.Metrics.JobsUnknown) > 0 {
		t.Error("still warned")
	}
	r.wantOwner(0, 0)
}

func TestOnlyEligibleWorkersAreAskedForAReceipt(t *testing.T) {
	silent := prompt("silent", "@daily")
	silent.Notify = messages.NotifyNone
	r := newRig(t, "09:00", prompt("eligible", "@daily"), silent)
	r.answerWith(receipt(messages.Failed, "Broken"))
	r.run("eligible")
	r.run("silent")
	if !strings.Contains(r.requests[0].System, "CRON_OUTCOME") || strings.Contains(r.requests[1].System, "CRON_OUTCOME") {
		t.Errorf("asked %q and then %q", r.requests[0].System, r.requests[1].System)
	}
	r.wantOwner(1, 1)
}

func TestASpentBudgetIsOneLineForAllJobs(t *testing.T) {
	r := newRig(t, "09:00", prompt("a", "every 1m"), prompt("b", "every 1m"))
	r.reload(func(s *messages.Settings) { s.BackgroundTokensPerDay = new(int) })
	r.until("09:02")
	r.wantRuns("b", "09:01 failed/budget", "09:02 failed/budget")
	r.wantOwner(1, 1)
	if pending := persistence.Handovers.Count(r.store, persistence.Range{}); len(r.requests) > 0 || pending > 0 {
		t.Errorf("%d model calls, %d hand-overs pending", len(r.requests), pending)
	}
}
