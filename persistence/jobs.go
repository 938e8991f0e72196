package persistence

import (
	"slices"
	"time"

	"github.com/pippa-runtime/pippa/messages"
)

// Tables that the scheduler writes. A run in the reporting state is written by
// whoever holds its [messages.RunResult].
var (
	// Jobs is keyed by id.
	Jobs = newTable("job", byScheduler, func(j messages.JobRecord) Key { return Key{j.Job.ID} })
	// JobsByAge lists jobs by creation, then id.
	JobsByAge = newIndex(Jobs, "age", func(j messages.JobRecord) (Key, bool) { return Key{j.CreatedAt}, true })
	// JobsByRequest lists the jobs that were made under an idempotency key.
	JobsByRequest = newIndex(Jobs, "request", func(j messages.JobRecord) (Key, bool) { return Key{j.Request}, j.Request != "" })

	// Runs is keyed by id, which is oldest first.
	Runs = newTable("run", slices.Concat(byScheduler, byConversation), func(r messages.Run) Key { return Key{r.ID} }).packedBy(runCodec{})
	// RunsByJob lists runs by job, oldest first.
	RunsByJob = newIndex(Runs, "job", func(r messages.Run) (Key, bool) { return Key{r.Job}, true })
	// RunsByTime lists runs by slot, without the slots that were missed or skipped.
	RunsByTime = newIndex(Runs, "time", func(r messages.Run) (Key, bool) {
		return Key{r.ScheduledAt}, r.State != messages.RunMissed && r.State != messages.RunSkipped
	})
	// LiveRuns lists the runs that wait or are running, oldest first.
	LiveRuns = newIndex(Runs, "live", func(r messages.Run) (Key, bool) { return nil, r.State.Live() })
	// Claims lists runs by job and slot. A slot that is listed here never fires again.
	Claims = newIndex(Runs, "slot", func(r messages.Run) (Key, bool) {
		return Key{r.Job, r.ScheduledAt}, r.HasSlot() && r.State != messages.RunMissed
	})
	// FailedOutputs lists the runs that needed the owner and still have their output, by attention item and end.
	FailedOutputs = newIndex(Runs, "failed", func(r messages.Run) (Key, bool) {
		return Key{r.Attention, r.EndedAt}, r.State == messages.RunDone && r.Status.Actionable() && !r.Expired
	})
)

// Claimed counts the job's claimed slots from one instant through another.
func Claimed(r Reader, job messages.JobID, from, through time.Time) int {
	return Claims.Count(r, Range{Prefix: Key{job}, From: Key{from}, Through: Key{through}})
}

// HasRuns reports whether a job of this id, removed or not, has left any run.
func HasRuns(r Reader, job messages.JobID) bool {
	return RunsByJob.Count(r, Range{Prefix: Key{job}, Limit: 1}) > 0
}
