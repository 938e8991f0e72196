package scheduler_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

func TestARestartDoesNotRepeatASlot(t *testing.T) {
	r := newRig(t, "21:59", command("nightly", "0 22 * * *", "true"))
	r.until("22:01")
	r.bootAt("22:30")
	r.until("23:00")
	r.wantRuns("nightly", "22:00 success")
}

func TestASlotThatPassedWhileDownRunsLateOnce(t *testing.T) {
	r := newRig(t, "08:29:45", command("brief", "30 8 * * *", "true"))
	r.bootAt("08:31")
	r.bootAt("08:32")
	r.wantRuns("brief", "08:30 success")
}

func TestSlotsPastCatchUpAreMissed(t *testing.T) {
	strict := command("strict", "59 21 * * *", "true")
	strict.CatchUp = new(messages.Duration)
	jobs := []messages.Job{strict, command("often", "*/10 * * * *", "true"), command("once", "at 2027-03-01T11:00", "true")}
	for i := range 5 {
		jobs = append(jobs, command(messages.JobID(fmt.Sprint("daily", i)), "0 11 * * *", "false"))
	}
	r := newRig(t, "10:55", jobs...)
	r.bootAt("21:59:20")
	r.bootAt("21:59:30")
	for _, job := range jobs[3:] {
		r.wantRuns(job.ID, "11:00 missed 1")
	}
	r.wantRuns("strict", "21:59 missed 1")
	r.wantRuns("often", "21:40 missed 65", "21:50 success")
	r.wantRuns("once", "11:00 success")
	r.wantOwner(0, 0)
	r.Pass(24 * time.Hour)
	r.wantRuns("strict", "21:59 missed 1", "21:59 success")
}

func TestTheClockStepsOnAndBack(t *testing.T) {
	r := newRig(t, "09:50", command("half", "*/30 * * * *", "true"), command("noon", "0 12 * * *", "true"))
	r.until("10:10")
	r.Wall = r.Wall.Add(2 * time.Hour)
	r.Pass(30 * time.Second)
	r.wantRuns("half", "10:00 success", "11:30 missed 3", "12:00 success")
	r.Wall = r.Wall.Add(-2 * time.Hour)
	r.Pass(30 * time.Second)
	if next := r.job("noon").NextRun; !next.Equal(at("12:00").AddDate(0, 0, 1)) {
		t.Errorf("the next run is said to be %s", next)
	}
	r.until("12:30")
	r.wantRuns("half", "10:00 success", "11:30 missed 3", "12:00 success", "10:30 success", "11:00 success", "11:30 success", "12:30 success")
	r.wantRuns("noon", "12:00 success")
}

func TestTheClockStepsBackAndOn(t *testing.T) {
	r := newRig(t, "09:50", command("half", "*/30 * * * *", "true"))
	r.until("11:10")
	r.bootAt("09:55")
	r.until("10:10")
	r.Wall = at("11:15")
	r.until("11:30")
	r.wantRuns("half", "10:00 success", "10:30 success", "11:00 success", "11:30 success")
}

func TestMovingAJobIntoThePastFiresNothingUntilTomorrow(t *testing.T) {
	r := newRig(t, "18:59", command("filed", "0 19 * * *", "true"))
	r.add(command("stored", "0 19 * * *", "true"))
	r.until("21:10")
	must(r, edit("stored", `{"schedule": "0 21 * * *"}`))
	r.reload(func(s *messages.Settings) { s.Jobs[0].Schedule = "0 21 * * *" })
	r.bootAt("21:11")
	r.Pass(24 * time.Hour)
	r.wantRuns("stored", "19:00 success", "21:00 success")
	r.wantRuns("filed", "19:00 success", "21:00 success")
}

func TestChangingTheOwnersZoneIsAScheduleChange(t *testing.T) {
	r := newRig(t, "18:59", command("daily", "0 19 * * *", "true"), command("interval", "every 2h", "true"))
	r.until("20:10")
	r.reload(func(s *messages.Settings) { s.Zone = time.FixedZone("West", -3600) })
	r.until("21:00")
	r.wantRuns("daily", "19:00 success")
	r.wantRuns("interval", "20:59 success")
}

func TestOnlyAScheduleChangeOrAResumeMovesAnInterval(t *testing.T) {
	r := newRig(t, "09:07")
	r.add(command("poll", "every 1h", "true"))
	r.until("09:20")
	r.run("poll")
	must(r, edit("poll", `{"schedule": "every 60m", "timeout": "1m", "paused": false}`))
	r.bootAt("09:40")
	r.until("10:06")
	r.Wall = at("10:07")
	must(r, edit("poll", `{"name": "Renamed as it falls due"}`))
	must(r, edit("poll", `{"paused": true}`))
	r.until("12:30")
	must(r, edit("poll", `{"paused": false}`))
	r.until("14:00")
	r.wantRuns("poll", "09:20 success", "10:07 success", "12:07 skipped", "13:30 success")
}

func TestASlotDuringARunIsSkippedUnlessItIsTheOnlyOne(t *testing.T) {
	r := newRig(t, "09:00", command("slow", "*/2 * * * *", "sleep 3m"), command("once", "at 2027-03-01T09:01", "sleep 2m"))
	r.run("once")
	r.until("09:06")
	r.wantRuns("slow", "09:02 success", "09:04 skipped", "09:06 running")
	r.wantRuns("once", "09:00 success", "09:01 success")
	refused(r, &messages.RunJob{ID: "slow"}, messages.Conflict, "still running")
}

func TestWaitingForTheLimitDoesNotCountTowardsTheTimeout(t *testing.T) {
	jobs := []messages.Job{{ID: "tea", Schedule: "1 9 * * *", Remind: "Tea", Notify: messages.NotifyChief}}
	for i := range 6 {
		job := command(messages.JobID(fmt.Sprint("job", i)), "0 9 * * *", "sleep 9m")
		jobs = append(jobs, job)
	}
	r := newRig(t, "08:59", jobs...)
	r.until("09:05")
	r.wantRuns("tea", "09:01 question")
	r.wantRuns("job4", "09:00 waiting")
	must(r, &messages.CancelRun{ID: r.runs("job5")[0].ID})
	r.until("09:20")
	r.wantRuns("job4", "09:00 success")
	r.wantRuns("job5", "09:00 skipped")
	if len(r.commands) != 5 {
		t.Errorf("ran %q", r.commands)
	}
}

func TestARunThatWaitedThroughARestartObeysCatchUp(t *testing.T) {
	for restart, want := range map[string]string{"09:30": "09:00 success", "10:30": "09:00 missed 1"} {
		r := newRig(t, "08:59", command("a", "0 9 * * *", "sleep 5m"), command("b", "0 9 * * *", "true"))
		r.reload(func(s *messages.Settings) { s.MaxConcurrentRuns = 1 })
		r.until("09:01")
		r.bootAt(restart)
		r.wantRuns("b", want)
	}
}

func TestADrainingNodeClaimsNothing(t *testing.T) {
	r := newRig(t, "08:59", command("brief", "0 9 * * *", "true"))
	r.system.Drain()
	r.until("09:01")
	r.wantRuns("brief")
	r.boot()
	r.wantRuns("brief", "09:00 success")
}

func crowd(count int, when, line string) []messages.Job {
	jobs := make([]messages.Job, count)
	for i := range jobs {
		jobs[i] = command(messages.JobID(fmt.Sprint("job", i)), when, line)
	}
	return jobs
}

func TestACrowdIsClaimedInFewCommitsAndDelaysNoTurn(t *testing.T) {
	r := newRig(t, "08:59", crowd(1000, "0 9 * * *", "sleep 5m")...)
	before := r.Commits
	r.until("09:00")
	if live := persistence.LiveRuns.Count(r.store, persistence.Range{}); live != 1000 || r.Commits-before > 5 || len(r.commands) != 4 {
		t.Errorf("%d runs claimed in %d commits, and %d started", live, r.Commits-before, len(r.commands))
	}
	hello := messages.TurnSpec{Conversation: messages.Master, Sender: messages.Owner, Origin: messages.FromOwner, Text: "hi"}
	if turn, err := try(r, messages.Conversations, &messages.SubmitTurn{Spec: hello, Wait: true}); err != nil || turn.State != messages.TurnDone {
		t.Errorf("the owner's turn: %+v, %v", turn, err)
	}
}

func BenchmarkLookAtRestWith10000Jobs(b *testing.B) {
	r := newRig(b, "09:00", crowd(messages.MaxJobs, "every 36000d", "true")...)
	for b.Loop() {
		r.Pass(30 * time.Second)
	}
}

func BenchmarkStartWith10000Jobs(b *testing.B) {
	r := newRig(b, "09:00", crowd(messages.MaxJobs, "0 8 * * 1-5", "true")...)
	for b.Loop() {
		r.boot()
	}
}

func BenchmarkRun1000JobsDueTogether(b *testing.B) {
	r := newRig(b, "09:00", crowd(1000, "every 1m", "true")...)
	before := r.Commits
	for b.Loop() {
		r.Pass(time.Minute)
	}
	b.ReportMetric(float64(r.Commits-before)/float64(b.N), "commits/op")
}
