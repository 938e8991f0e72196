package scheduler_test

import (
	"testing"
	"time"

	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

func listing(jobs ...messages.Job) func(*messages.Settings) {
	return func(s *messages.Settings) { s.Jobs = jobs }
}

func TestAFilesJobKeepsItsPauseForAWeekAway(t *testing.T) {
	job := command("disk", "@yearly", "true")
	r := newRig(t, "09:00", job)
	must(r, edit("disk", `{"paused": true}`))
	for _, away := range []time.Duration{keptFor, keptFor + time.Second} {
		r.reload(listing())
		r.Wall = r.Wall.Add(away)
		r.boot()
		r.reload(listing(job))
		if paused := r.job("disk").Paused; paused != (away == keptFor) {
			t.Errorf("after %s away, paused is %v", away, paused)
		}
	}
	if persistence.RemovedJobs.Has(r.store, "disk") {
		t.Error("the old state was left in the store")
	}
}

const keptFor = 7 * 24 * time.Hour

func TestARunThatEndsWhileItsJobIsAwayIsRemembered(t *testing.T) {
	job := command("slow", "0 10 * * *", "sleep 10m")
	job.Timeout = messages.Duration(time.Hour)
	r := newRig(t, "09:59", job)
	r.until("10:05")
	r.reload(listing())
	r.until("10:20")
	r.reload(listing(job))
	r.wantRuns("slow", "10:00 success")
	if last := r.job("slow").Last; last == nil || last.Status != messages.Success {
		t.Errorf("its last run is %+v", last)
	}
}
