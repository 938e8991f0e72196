package persistence

import "github.com/pippa-runtime/pippa/messages"

var (
	// RemovedJobs is keyed by id. A job that is defined again leaves it.
	RemovedJobs = newTable("job_removed", byScheduler, func(j messages.RemovedJob) Key { return Key{j.Record.Job.ID} })
	// RemovedJobsByAge lists them by when they were removed.
	RemovedJobsByAge = newIndex(RemovedJobs, "age", func(j messages.RemovedJob) (Key, bool) { return Key{j.At}, true })
)
