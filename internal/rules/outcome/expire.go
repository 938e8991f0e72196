package outcome

import "github.com/pippa-runtime/pippa/messages"

// Expire is what remains of a run once its output is gone. Of its queue's drafts, only their number does.
func Expire(run messages.Run) messages.Run {
	counted := func(s messages.Snapshot) messages.Snapshot {
		return messages.Snapshot{Drafts: map[string]string{}, Error: s.Error, Expired: s.Size()}
	}
	run.Expired = true
	if run.Queue != nil {
		check := *run.Queue
		check.Before = counted(check.Before)
		if check.After != nil {
			check.After = new(counted(*check.After))
		}
		run.Queue = &check
	}
	return run
}
