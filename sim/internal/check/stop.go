package check

import "github.com/pippa-runtime/pippa/messages"

// Drained checks that a stop at this point would cut nothing short. A turn that
// waits for the owner's approval does not count, nor does the run that waits for it.
func (c *Checker) Drained() {
	if len(c.handovers) > 0 {
		c.Fail(DrainsBeforeStop, "the actors said that they had drained, and %d hand-overs are pending", len(c.handovers))
	}
	for _, live := range c.liveTurns {
		if live.State != messages.TurnWaiting && !c.awaitingApproval[live.ID] {
			c.Fail(DrainsBeforeStop, "the actors said that they had drained, and turn %s is %s", live.ID, live.State)
		}
	}
	for _, live := range c.liveRuns {
		if live.State == messages.RunRunning && live.job.Command != "" {
			c.Fail(DrainsBeforeStop, "the actors said that they had drained, and %s of %s is running", live.ID, live.Job)
		}
	}
	for _, message := range c.unended {
		if message.State == messages.DeliverySending {
			c.Fail(DrainsBeforeStop, "the actors said that they had drained, and %s is being sent", message.ID)
		}
	}
}
