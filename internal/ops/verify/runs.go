package verify

import (
	"time"

	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

func (c *checker) runs() {
	carried := c.carriedRuns()
	live := map[messages.JobID]messages.RunID{}
	for run := range persistence.Runs.Scan(c, everything) {
		switch {
		case run.State == messages.RunReporting && carried[run.ID] == 0:
			c.failf("the outcome of %s is lost: no hand-over carries it", run.ID)
		case carried[run.ID] > 1, carried[run.ID] == 1 && run.State != messages.RunReporting:
			c.failf("the outcome of %s would be told twice", run.ID)
		case run.State == messages.RunDone && run.Gate == messages.GateOpen && run.Telling == "":
			c.failf("%s needed the owner and never reached Master Chief", run.ID)
		case run.Attention != "" && !persistence.Attention.Has(c, run.Attention):
			c.failf("%s names %s, which is not there", run.ID, run.Attention)
		case run.LastSeq > 0 && !persistence.Rows.Has(c, run.Job.Conversation(), run.LastSeq):
			c.failf("the output of %s is not in its job's conversation", run.ID)
		}
		if run.State == messages.RunRunning {
			if other, overlaps := live[run.Job]; overlaps {
				c.failf("%s and %s of job %s overlap", other, run.ID, run.Job)
			}
			live[run.Job] = run.ID
		}
	}
}

// carriedRuns counts the hand-overs, pending or set aside, that hold each run's outcome.
func (c *checker) carriedRuns() map[messages.RunID]int {
	carried := map[messages.RunID]int{}
	count := func(handover messages.Handover) {
		switch {
		case handover.Result != nil:
			carried[handover.Result.Run]++
		case handover.Report != nil:
			carried[handover.Report.Run]++
		case handover.Recovery != nil:
			carried[handover.Recovery.Run]++
		}
	}
	for handover := range persistence.Handovers.Scan(c, everything) {
		count(handover)
	}
	for aside := range persistence.SetAside.Scan(c, everything) {
		count(aside.Handover)
	}
	return carried
}

func (c *checker) slots() {
	var previous messages.Run
	for run := range persistence.Claims.Scan(c, everything) {
		if run.Job == previous.Job && run.ScheduledAt.Equal(previous.ScheduledAt) {
			c.failf("job %s fired twice for %s: %s and %s", run.Job, run.ScheduledAt.Format(time.RFC3339), previous.ID, run.ID)
		}
		previous = run
	}
}
