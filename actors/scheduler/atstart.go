package scheduler

import (
	"maps"
	"slices"
	"time"

	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

// crashLoopWithin is how soon after a run began a new start suggests that the run itself stopped the node.
const crashLoopWithin = time.Minute

// planStartJobs gives each @reboot job one slot, now. A restart of this actor alone is not a start of the node.
func (s *scheduler) planStartJobs(b *persistence.Batch) {
	if s.Reborn() {
		return
	}
	for _, id := range slices.Sorted(maps.Keys(s.jobs)) {
		job, live := s.jobs[id], s.live[id]
		switch {
		case job.slots == nil || !job.slots.AtStart():
		case live != nil && live.State == messages.RunWaiting:
			// That run is this start's.
		case live != nil && s.startedAt.Sub(live.StartedAt).Abs() < crashLoopWithin:
			s.skip(b, newRun(b, id, s.startedAt), "the node stopped just after "+string(live.ID)+" began, which may have been the cause", s.startedAt)
		default:
			job.slots = new(job.slots.OnceAt(s.startedAt))
			job.anchor, job.cursor = s.startedAt.Add(-1), s.startedAt.Add(-1)
			s.agenda.plan(job)
		}
	}
}
