package scheduler

import (
	"slices"
	"time"

	"github.com/pippa-runtime/pippa/internal/view"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

// tokenFor keeps a job's token for as long as it serves the same kind of address.
func (s *scheduler) tokenFor(record messages.JobRecord, job messages.Job) messages.Token {
	switch {
	case !job.Hook && !job.Expect:
		return ""
	case record.Token != "" && record.Job.Hook == job.Hook:
		return record.Token
	default:
		return messages.Token(s.Random() + s.Random())
	}
}

func (s *scheduler) rotate(b *persistence.Batch, id messages.JobID) (messages.JobRecord, error) {
	record, found := persistence.Jobs.Get(b, id)
	switch {
	case !found:
		return record, view.NoSuchJob(id)
	case record.Token == "":
		return record, messages.Conflict.Errorf("the job %q has no address; one with hook or expect does", id)
	}
	record.Token = ""
	return s.define(b, record, record.Job), nil
}

// checkAddress wants the job to have this token. The edge has found that it does, but it may have changed since.
func (s *scheduler) checkAddress(id messages.JobID, token messages.Token) error {
	if job := s.jobs[id]; job == nil || token == "" || job.token != token {
		return view.NoSuchAddress()
	}
	return nil
}

func (s *scheduler) deliver(b *persistence.Batch, delivery *messages.DeliverHook) (messages.HookAccepted, error) {
	if err := s.checkAddress(delivery.Job, delivery.Token); err != nil {
		return messages.HookAccepted{}, err
	}
	digests := make([]string, len(delivery.IDs))
	for i, id := range delivery.IDs {
		// A job that is made anew does not inherit the ids that the old one saw.
		digests[i] = messages.Digest(s.jobs[delivery.Job].createdAt.UTC().Format(time.RFC3339Nano), id)
		if seen, repeated := persistence.SeenDeliveries.Get(b, delivery.Job, digests[i]); repeated {
			return messages.HookAccepted{ID: seen.Trigger, Repeated: true}, nil
		}
	}
	if err := s.checkRoom(delivery.Job); err != nil {
		return messages.HookAccepted{}, err
	}
	now := s.Now()
	id := s.addTrigger(b, messages.Trigger{Job: delivery.Job, RunCause: messages.RunCause{Trigger: messages.ByHook}, At: now}, delivery.Body)
	for _, digest := range digests {
		persistence.SeenDeliveries.Insert(b, messages.SeenDelivery{Job: delivery.Job, Digest: digest, Trigger: id, At: now})
	}
	b.Then(s.Metrics.Triggers.WithLabelValues(string(messages.ByHook)).Inc)
	return messages.HookAccepted{ID: id}, nil
}

// forgetOldDeliveries bounds the memory of ids.
func forgetOldDeliveries(b *persistence.Batch, now time.Time) {
	const perCommit = 1000
	old := persistence.Range{Through: persistence.Key{now.Add(-messages.HookMemory.Std())}, Limit: perCommit}
	for _, seen := range slices.Collect(persistence.SeenDeliveriesByAge.Scan(b, old)) {
		persistence.SeenDeliveries.Remove(b, seen)
	}
}
