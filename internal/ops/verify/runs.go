package verify

import (
	"time"

	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

func (c *checker) runs() {
	carried, setAside := c.carriedRuns()
	live := map[messages.JobID]messages.RunID{}
	for run := range persistence.Runs.Scan(c, everything) {
		switch {
		case run.State == messages.RunReporting && carried[run.ID] == 0 && !setAside[run.ID]:
			c.failf("the outcome of %s is lost: no hand-over carries it", run.ID)
		case carried[run.ID] > 1, carried[run.ID] == 1 && run.State != messages.RunReporting:
			c.failf("the outcome of %s would be told twice", run.ID)
		case run.State == messages.RunDone && run.Gate == messages.GateOpen && run.Telling == "" && !setAside[run.ID]:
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

// carriedRuns counts the hand-overs under way for each run. The owner has been told of one that was set aside.
func (c *checker) carriedRuns() (carried map[messages.RunID]int, setAside map[messages.RunID]bool) {
	carried, setAside = map[messages.RunID]int{}, map[messages.RunID]bool{}
	for handover := range persistence.Handovers.Scan(c, everything) {
		carried[runOf(handover)]++
	}
	for aside := range persistence.SetAside.Scan(c, everything) {
		setAside[runOf(aside.Handover)] = true
	}
	return carried, setAside
}

func runOf(handover messages.Handover) messages.RunID {
	switch {
	case handover.Result != nil:
		return handover.Result.Run
	case handover.Report != nil:
		return handover.Report.Run
	case handover.Recovery != nil:
		return handover.Recovery.Run
	default:
		return ""
	}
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
