package scheduler

import (
	"github.com/pippa-runtime/pippa/internal/rules/address"
	"github.com/pippa-runtime/pippa/internal/rules/outcome"
	"github.com/pippa-runtime/pippa/internal/rules/trigger"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

type (
	// watchPrinted is a runner's word of what its watch printed. It waits for watchCompared.
	watchPrinted struct {
		job  messages.JobID
		text string
	}
	// watchCompared says how that compares with the baseline. A change is on disk by then.
	watchCompared struct {
		result      messages.WatchResult
		before, now string
	}
)

func (r *runner) watch() {
	if !trigger.Watches(r.run) {
		r.precheck()
		return
	}
	r.execute(messages.Command{Line: r.job().Watch, Watch: true, Fetch: address.Is(r.job().Watch)}, trigger.OfWatch, func(work outcome.Work) {
		if work.Failure != "" {
			r.finish(work)
		} else {
			r.SendParent(watchPrinted{r.run.Job, work.Answer})
		}
	})
}

func (r *runner) afterWatch(compared watchCompared) {
	switch {
	case r.finishing:
	case compared.result == messages.WatchChanged:
		r.context.Input.Change = trigger.ChangeFrom(compared.before, compared.now)
		r.precheck()
	case len(r.context.Answers) > 0:
		r.precheck()
	default:
		r.finish(outcome.Work{NothingToDo: true})
	}
}

// compareWatch stores a change before the action starts, because a turn can
// outlive its runner, and its success must still consume the change.
func (s *scheduler) compareWatch(b *persistence.Batch, printed watchPrinted) {
	live, baseline := s.live[printed.job], persistence.WatchBaselines.GetOrZero(b, printed.job)
	live.Watch = trigger.Compare(baseline, live.Definition.Watch, printed.text)
	switch live.Watch {
	case messages.WatchFirst:
		if s.jobs[live.Job] != nil {
			persistence.WatchBaselines.Put(b, messages.WatchBaseline{Job: live.Job, Command: live.Definition.Watch, Text: printed.text})
		}
	case messages.WatchChanged:
		baseline.Pending = &printed.text
		persistence.WatchBaselines.Put(b, baseline)
		persistence.Runs.Put(b, live.Run)
	case messages.WatchUnchanged:
	}
	b.Then(func() { live.child.Send(watchCompared{live.Watch, baseline.Text, printed.text}) })
}

// consumeChange makes the change that a run has dealt with the baseline.
func consumeChange(b *persistence.Batch, job messages.JobID) {
	if baseline := persistence.WatchBaselines.GetOrZero(b, job); baseline.Pending != nil {
		baseline.Text, baseline.Pending = *baseline.Pending, nil
		persistence.WatchBaselines.Put(b, baseline)
	}
}
