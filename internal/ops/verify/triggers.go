package verify

import (
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

func (c *checker) triggers() {
	owed := map[messages.TriggerID]bool{}
	for trigger := range persistence.Triggers.Scan(c, everything) {
		owed[trigger.TriggerID] = true
		if !persistence.Jobs.Has(c, trigger.Job) && !persistence.RemovedJobs.Has(c, trigger.Job) {
			c.failf("%s is for the job %s, which is not there", trigger.TriggerID, trigger.Job)
		}
	}
	for input := range persistence.TriggerInputs.Scan(c, everything) {
		if !owed[input.ID] {
			c.failf("the input of %s is kept, and no run is owed for it", input.ID)
		}
	}
	type try struct {
		trigger messages.TriggerID
		number  int
	}
	tried := map[try]messages.RunID{}
	for run := range persistence.Runs.Scan(c, everything) {
		if run.TriggerID == "" || run.StartedAt.IsZero() {
			continue
		}
		if other, twice := tried[try{run.TriggerID, run.Retry}]; twice {
			c.failf("%s ran twice: as %s and %s", run.TriggerID, other, run.ID)
		}
		tried[try{run.TriggerID, run.Retry}] = run.ID
		if !run.State.Live() && run.RetryAt.IsZero() && owed[run.TriggerID] {
			c.failf("%s would run again, though %s has seen it through", run.TriggerID, run.ID)
		}
	}
}
