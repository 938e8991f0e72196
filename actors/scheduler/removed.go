package scheduler

import (
	"slices"
	"time"

	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

// keepRemoved is how long the state of a job that left the file waits for it to come back.
const keepRemoved = 7 * 24 * time.Hour

// removeFromFile keeps the job's state, because a bad save or a slip of the editor removes jobs too.
func (s *scheduler) removeFromFile(b *persistence.Batch, record messages.JobRecord) {
	persistence.RemovedJobs.Put(b, messages.RemovedJob{Record: record, At: s.Now()})
	s.forget(b, record.Job.ID)
}

// addFromFile treats the slots that passed while a job was away as it does those that pass while the node is down.
func (s *scheduler) addFromFile(b *persistence.Batch, job messages.Job) {
	removed, wasHere := persistence.RemovedJobs.Get(b, job.ID)
	if !wasHere {
		s.followFile(b, s.newRecord(b, job.ID, messages.InFile), job)
		return
	}
	persistence.RemovedJobs.Delete(b, job.ID)
	s.followFile(b, removed.Record, job)
}

// followFile lets a pause made through the API stand until the file's own paused changes.
func (s *scheduler) followFile(b *persistence.Batch, record messages.JobRecord, job messages.Job) {
	if job.Paused == record.PausedInFile {
		job.Paused = record.Job.Paused
	} else {
		record.PausedInFile = job.Paused
	}
	s.define(b, record, job)
}

func (s *scheduler) expireRemoved(b *persistence.Batch) {
	expired := persistence.Range{Before: persistence.Key{s.Now().Add(-keepRemoved)}}
	for _, removed := range slices.Collect(persistence.RemovedJobsByAge.Scan(b, expired)) {
		persistence.RemovedJobs.Delete(b, removed.Record.Job.ID)
		s.forgetTriggers(b, removed.Record.Job.ID)
	}
}

// updateRemoved applies what a run has found to the state of a job that left the file while it ran.
func updateRemoved(b *persistence.Batch, id messages.JobID, update func(messages.JobRecord) messages.JobRecord) {
	if removed, found := persistence.RemovedJobs.Get(b, id); found {
		removed.Record = update(removed.Record)
		persistence.RemovedJobs.Put(b, removed)
	}
}
