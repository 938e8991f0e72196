package schedule

import (
	"time"

	"github.com/pippa-runtime/pippa/messages"
)

// PassedWhilePaused returns the slots that a paused job has had since it last ran, and none for any other job.
func PassedWhilePaused(record messages.JobRecord, owner *time.Location, now time.Time) Span {
	if !record.Job.Paused {
		return Span{}
	}
	slots, err := Of(record.Job, owner)
	// Under another zone these are not the slots that the job had.
	if err != nil || slots.String() != record.Timing {
		return Span{}
	}
	return slots.Between(record.Cursor, now, record.Anchor)
}
