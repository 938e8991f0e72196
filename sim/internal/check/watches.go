package check

import "github.com/pippa-runtime/pippa/messages"

// look is the books of a run's watch.
type look struct {
	// looked is what the watch printed, or nil if it gave no answer.
	looked *string
	// changed means that this differs from a baseline that the same command set.
	changed bool
}

func (l look) sawNoChange() bool { return l.looked != nil && !l.changed }

// WatchSaid notes what a run's watch printed.
func (c *Checker) WatchSaid(id messages.RunID, text string) {
	if working := c.runs[id]; working != nil && working.State.Live() {
		baseline := c.baselines[working.Job]
		working.look = look{&text, baseline.Command == working.job.Watch && baseline.Text != text}
	}
}

// checkMayAct is called as a run goes on to its precheck or action.
func (c *Checker) checkMayAct(working *run) {
	watches := working.job.Watch != "" && working.Trigger != messages.ByHook && working.Trigger != messages.ByAfter
	if watches && (working.looked == nil || !working.changed && !c.ownerWrote[working.Job.Conversation()]) {
		c.Fail(ChangeOnce, "%s of %s acts, and its watch has shown no change", working.ID, working.Job)
	}
}

// dealtWith reports whether a run that has its outcome saw a change through.
func (r *run) dealtWith() bool {
	return r.changed && r.Failure == "" && !isFailure(r.Status) && (r.said != nil || r.job.Remind != "" && r.Status == "question")
}

// checkWatches lets a baseline move only at a first look, or with the outcome of a run that dealt with the change.
func (c *Checker) checkWatches(changes []messages.Change, records []messages.Run) {
	ended := map[messages.JobID]*run{}
	for _, known := range c.runsOf(records) {
		if known.decided == c.commits && known.looked != nil {
			ended[known.Job] = known
		}
	}
	for _, change := range changes {
		if baseline, is := change.Record.(messages.WatchBaseline); is {
			c.checkBaseline(baseline, change.Deleted, ended[baseline.Job])
		}
	}
	for _, known := range c.runsOf(records) {
		baseline, kept := c.baselines[known.Job]
		if ended[known.Job] == known && known.dealtWith() && kept && baseline.Text != *known.looked {
			c.Fail(ChangeOnce, "%s of %s dealt with a change, and the next look would find it again", known.ID, known.Job)
		}
	}
}

func (c *Checker) checkBaseline(now messages.WatchBaseline, deleted bool, ended *run) {
	was := c.baselines[now.Job]
	c.baselines[now.Job] = now
	switch {
	case deleted:
		delete(c.baselines, now.Job)
		c.forgetLooks(now.Job)
	case now.Command != was.Command, now.Text == was.Text:
	case ended == nil || !ended.dealtWith() || *ended.looked != now.Text:
		c.Fail(ChangeOnce, "the baseline of %s became %.80q, and no run had dealt with that", now.Job, now.Text)
	}
}

// forgetLooks allows for a job that is removed between its watch's answer and the comparison.
func (c *Checker) forgetLooks(id messages.JobID) {
	for _, live := range c.liveRuns {
		if live.Job == id && live.Watch != messages.WatchChanged {
			live.changed = false
		}
	}
}
