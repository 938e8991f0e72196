package check

import (
	"time"

	"github.com/pippa-runtime/pippa/messages"
)

// pause is the books of a job's pause.
type pause struct {
	pausedAt time.Time
	// unshown counts the slots of a pause that has ended, until the history has them.
	unshown int
}

// followPause is called before the job's books take in the record. ended means that its old slots are known, and stop here.
func (c *Checker) followPause(was *job, record messages.JobRecord, ended bool) {
	if was.Paused && ended && was.calendar != nil {
		passed := was.calendar.between(was.pausedAt, record.Anchor)
		// After the clock has gone back, they may have run before.
		if len(passed) > 0 && !was.accounted(passed[len(passed)-1]) {
			for _, slot := range passed {
				if !was.accounted(slot) {
					was.unshown++
				}
			}
		}
	}
	if !was.Paused {
		was.pausedAt = c.kernel.Now()
	}
	if record.Cursor.After(was.pausedAt) {
		was.pausedAt = record.Cursor
	}
}

func (c *Checker) checkPausedEntry(paused *job, entry *run) {
	if entry.WhilePaused < paused.unshown {
		c.Fail(SlotsAccounted, "%s of %s counts %d slots of a pause, and there were %d", entry.ID, entry.Job, entry.WhilePaused, paused.unshown)
	}
	paused.unshown, paused.claimed[entry.ScheduledAt.UnixNano()] = 0, entry.ID
}

func (c *Checker) auditPause(audited *job) {
	if audited.unshown > 0 {
		c.Fail(SlotsAccounted, "%d slots of %s passed while it was paused, and its history lacks them", audited.unshown, audited.ID)
	}
}

func (c *Checker) checkNotPaused(starting *run) {
	if defined := c.jobs[starting.Job]; defined != nil && defined.Paused && !starting.Manual {
		c.Fail(SlotsAccounted, "%s of %s started while the job was paused", starting.ID, starting.Job)
	}
}
