package schedule

import (
	"strings"
	"time"
)

// everyOtherWeek keeps the slots of a weekly schedule in every second week, starting with the first after the anchor.
type everyOtherWeek struct{ weekly slots }

func (e everyOtherWeek) String() string { return "every other " + e.weekly.String() }

func (e everyOtherWeek) words(zone *time.Location) string {
	return strings.Replace(e.weekly.words(zone), "every ", "every other ", 1)
}

func (e everyOtherWeek) next(after, anchor time.Time) time.Time {
	return e.nextInStep(after, e.weekly.next(anchor, anchor))
}

// nextInStep returns the next slot that is an even number of weeks from the first.
func (e everyOtherWeek) nextInStep(after, first time.Time) time.Time {
	const week = int64(7 * day / time.Second)
	slot := e.weekly.next(after, after)
	for !slot.IsZero() && (slot.Unix()-first.Unix()+week/2)/week%2 == 1 {
		slot = e.weekly.next(slot, slot)
	}
	return slot
}

func (e everyOtherWeek) span(first, through time.Time) Span {
	span := Span{First: first}
	for slot := first; !slot.IsZero() && !slot.After(through); slot = e.nextInStep(slot, first) {
		span.Count, span.Last = span.Count+1, slot
	}
	return span
}
