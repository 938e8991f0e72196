package world

import (
	"slices"
	"time"

	"github.com/pippa-runtime/pippa/internal/config/yamlfile"
	"github.com/pippa-runtime/pippa/internal/rules/schedule"
	"github.com/pippa-runtime/pippa/internal/view"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
	"github.com/pippa-runtime/pippa/sim/internal/script"
)

func (w *World) actOnJobs(cue script.Cue) {
	change := func(request func() messages.Request[messages.JobRecord]) { insist(w, messages.Scheduler, request, nil) }
	switch {
	case cue.AddJob.Shape == yamlfile.Mapping:
		w.addJob(cue)
	case cue.EditJob.Shape == yamlfile.Mapping:
		id, patch := messages.JobID(cue.EditJob.Entry("id").Text), script.JobJSON(cue.EditJob)
		change(func() messages.Request[messages.JobRecord] { return &messages.EditJob{ID: id, Patch: patch} })
	case cue.RemoveJob != "":
		change(func() messages.Request[messages.JobRecord] { return &messages.RemoveJob{ID: cue.RemoveJob} })
	case cue.RotateJob != "":
		w.rotate(cue.RotateJob)
	case cue.ReadJobs:
		w.look(w.readJobs)
	case cue.RunJob != "":
		insist(w, messages.Scheduler,
			func() messages.Request[messages.Run] { return &messages.RunJob{ID: cue.RunJob} }, w.check.RunAcknowledged)
	case cue.CancelRun != "":
		w.cancelRun(cue.CancelRun)
	case cue.Hook != nil:
		w.deliver(cue)
	case cue.Ping != nil:
		w.ping(cue.Ping)
	case cue.Answer != nil:
		w.answerJob(cue)
	}
}

// addJob ties a key to its body as the API does, so the same key with another body is another request.
func (w *World) addJob(cue script.Cue) {
	body, request := script.JobJSON(cue.AddJob), ""
	// Its fields were checked when the file was read.
	job, _ := schedule.Patch(messages.Job{}, body)
	if cue.IdempotencyKey != "" {
		request = messages.Digest(cue.IdempotencyKey, string(body))
	}
	w.perhapsTwice(cue, func() {
		insist(w, messages.Scheduler,
			func() messages.Request[messages.JobRecord] { return &messages.CreateJob{Job: job, Request: request} }, nil)
	})
}

// cancelRun cancels the job's live run, and the one that waits to be tried again.
func (w *World) cancelRun(job messages.JobID) {
	w.look(func(store persistence.Reader) {
		var ids []messages.RunID
		for run := range persistence.LiveRuns.Scan(store, persistence.Range{}) {
			if run.Job == job {
				ids = append(ids, run.ID)
			}
		}
		for owed := range persistence.Triggers.Scan(store, persistence.Under(job)) {
			if owed.RetryOf != "" {
				ids = append(ids, owed.RetryOf)
			}
		}
		for _, id := range ids {
			w.check.Cancelling(id)
			insist(w, messages.Scheduler, func() messages.Request[messages.Run] { return &messages.CancelRun{ID: id} }, nil)
		}
	})
}

// jobShown is what `pippa job show`, `job next` and `job run --dry-run` say of a job.
type jobShown struct {
	view.JobInfo
	Upcoming []time.Time `json:"upcoming"`
	DryRun   view.DryRun `json:"dry_run"`
}

func (j jobShown) String() string { return string(j.ID) + ": " + j.InWords }

// runShown is what `pippa why` says of a run.
type runShown struct{ view.RunInfo }

func (r runShown) String() string { return string(r.ID) + ": " + r.Why }

// readJobs looks at every job and at the newest runs, as the owner can.
func (w *World) readJobs(store persistence.Reader) {
	const upcoming, newestRuns = 3, 100
	settings, now := w.node.Settings(), w.kernel.Now()
	for _, record := range slices.Collect(persistence.Jobs.Scan(store, persistence.Range{})) {
		// The job is there, and it was saved with a schedule that can be read.
		preview, _ := view.PreviewJob(settings, now, record.Job, upcoming)
		dry, _ := view.Rehearse(store, settings, now, messages.Briefing{}, record.Job.ID)
		shown := jobShown{view.DescribeJob(store, settings, now, record), preview.Times, dry}
		w.kernel.Record("job_shown", shown)
		w.check.NextRunShown(shown.ID, shown.NextRun)
	}
	for _, run := range slices.Collect(persistence.Runs.Scan(store, persistence.Range{Reverse: true, Limit: newestRuns})) {
		shown, _ := view.Run(store, run.ID)
		w.kernel.Record("run_shown", runShown{shown})
	}
}
