package scheduler_test

import (
	"testing"

	"github.com/pippa-runtime/pippa/messages"
)

func TestFileJobsBelongToTheFile(t *testing.T) {
	r := newRig(t, "09:00", command("disk", "@hourly", "true"))
	refused(r, edit("disk", `{"command": "false", "paused": true}`), messages.Conflict, "pippa.yaml")
	refused(r, &messages.RemoveJob{ID: "disk"}, messages.Conflict, "pippa.yaml")
	refused(r, &messages.CreateJob{Job: command("disk", "@daily", "true")}, messages.Conflict, "already")

	must(r, edit("disk", `{"paused": true}`))
	r.reload(func(s *messages.Settings) { s.Jobs[0].Name = "Disk" })
	r.boot()
	if job := r.job("disk"); !job.Paused || job.Name != "Disk" {
		t.Errorf("a pause must outlast an edit of the file and a restart: %+v", job)
	}
	r.reload(func(s *messages.Settings) { s.Jobs[0].Paused = true })
	r.reload(func(s *messages.Settings) { s.Jobs[0].Paused = false })
	r.until("10:30")
	r.reload(func(s *messages.Settings) { s.Jobs = nil })
	r.until("12:00")
	r.wantRuns("disk", "10:00 success")
}

func TestTheFileNeverOverwritesAStoredJob(t *testing.T) {
	r := newRig(t, "09:00")
	r.add(command("disk", "@hourly", "stored"))
	r.reload(func(s *messages.Settings) { s.Jobs = []messages.Job{command("disk", "@hourly", "filed")} })
	if job := r.job("disk"); job.Command != "stored" || len(job.Warnings) != 1 || job.Warnings[0].Kind != messages.WarnAlsoInFile {
		t.Errorf("got %+v", job)
	}
	must(r, &messages.RemoveJob{ID: "disk"})
	if job := r.job("disk"); job.Command != "filed" || job.Home != messages.InFile {
		t.Errorf("got %+v", job)
	}
}

func TestAOneTimeJobInThePast(t *testing.T) {
	past := command("past", "at 2027-03-01T08:59", "true")
	r := newRig(t, "09:00", past)
	past.ID = "another"
	refused(r, &messages.CreateJob{Job: past}, messages.Invalid, "in the past")
	r.add(command("soon", "at 2027-03-01T09:01", "true"))
	r.until("09:05")
	r.wantRuns("past")
	if warnings := r.job("past").Warnings; len(warnings) != 1 || warnings[0].Kind != messages.WarnExpired {
		t.Errorf("got %v", warnings)
	}
	refused(r, edit("soon", `{"schedule": "at 2027-03-01T09:02"}`), messages.Invalid, "in the past")
	must(r, edit("soon", `{"name": "Done with"}`))
	r.wantRuns("soon", "09:01 success")
	if warnings := r.job("soon").Warnings; len(warnings) != 0 {
		t.Errorf("a job that ran has not expired: %v", warnings)
	}
}

func TestAJobThatLostItsQueueCanStillBePaused(t *testing.T) {
	r := newRig(t, "09:00")
	job := command("draft", "@hourly", "true")
	job.Queue = "herald"
	r.add(job)
	r.reload(func(s *messages.Settings) { s.Queues = nil })
	must(r, edit("draft", `{"paused": true}`))
	refused(r, edit("draft", `{"id": "other", "queue": null}`), messages.Invalid, "cannot change")
	if run := r.run("draft"); run.Status != messages.Unknown {
		t.Errorf("got %+v", run)
	}
}

func TestTheLimitOnJobs(t *testing.T) {
	r := newRig(t, "09:00", crowd(messages.MaxJobs-1, "every 1d", "true")...)
	r.add(command("", "@daily", "true"))
	refused(r, &messages.CreateJob{Job: command("", "@daily", "true")}, messages.Invalid, "limit of 10000 jobs")
}
