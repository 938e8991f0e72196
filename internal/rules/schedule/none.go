package schedule

import "time"

// none is the schedule of a job that only a hook or another job starts.
type none struct{}

func (none) String() string { return "none" }

func (none) words(*time.Location) string { return "on no schedule" }

func (none) next(_, _ time.Time) time.Time { return time.Time{} }

func (none) span(_, _ time.Time) Span { return Span{} }
