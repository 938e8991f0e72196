package schedule

import "time"

// Due splits the slots since a job's cursor into the one to run and those missed.
type Due struct {
	// Run is the slot to run, or the zero time.
	Run    time.Time
	Missed Span
}

// Due picks the newest slot after the cursor if it is no later than the
// limit, and counts the others as missed. A one-time slot is never too late.
func (s Schedule) Due(cursor, now, anchor time.Time, lateLimit time.Duration) Due {
	span := s.Between(cursor, now, anchor)
	if span.Count == 0 || s.TooLate(span.Last, now, lateLimit) {
		return Due{Missed: span}
	}
	return Due{Run: span.Last, Missed: s.Between(cursor, span.Last.Add(-time.Nanosecond), anchor)}
}

// TooLate reports whether a slot has waited too long to be run.
func (s Schedule) TooLate(slot, now time.Time, lateLimit time.Duration) bool {
	_, once := s.Once()
	return !once && now.Sub(slot) > lateLimit
}
