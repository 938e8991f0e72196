package schedule

import (
	"fmt"
	"strings"
	"time"

	"github.com/pippa-runtime/pippa/internal/rules/lazy"
	"github.com/pippa-runtime/pippa/messages"
)

// dayAndTime matches "at 10:30", "tomorrow 9:00", "on friday at noon" and "at noon tomorrow".
var dayAndTime = lazy.Regexp(`^(?:(?:on |this )?((?:next )?[a-z]+) )??(?:at )?(\d\d?(?::\d\d)?(?: ?[ap]m)?|noon|midnight)(?: (?:on )?([a-z]+))?$`)

// Fix returns the job with a relative time, such as "in 20m", replaced by the
// instant that it means now. Its error is a [*FieldError].
func Fix(job messages.Job, owner *time.Location, now time.Time) (messages.Job, error) {
	zone, err := zoneOf(job, owner)
	if err != nil {
		return job, err
	}
	at, relative, err := parseRelative(inLowerCase(job.Schedule), now.In(zone))
	if err != nil {
		return job, &FieldError{"schedule", err.Error()}
	}
	if relative {
		job.Schedule = "at " + at.Format(time.RFC3339)
	}
	return job, nil
}

// AsSaved is the schedule that the job would have if it were saved now.
func AsSaved(job messages.Job, owner *time.Location, now time.Time) (Schedule, error) {
	job, err := Fix(job, owner, now)
	if err != nil {
		return Schedule{}, err
	}
	return Of(job, owner)
}

// parseRelative reports false for text that is not a time relative to now.
func parseRelative(text string, now time.Time) (at time.Time, relative bool, err error) {
	if rest, found := strings.CutPrefix(text, "in "); found {
		length, err := ParseLength(rest)
		return now.Add(length).Round(time.Second), true, err
	}
	parts := dayAndTime().FindStringSubmatch(text)
	if parts == nil || parts[2] == text {
		return at, false, nil
	}
	dayName, next := strings.CutPrefix(parts[1]+parts[3], "next ")
	weekday, named := weekdayNamed(dayName)
	// ahead is the first day that it can be, and again is how much later it is if that time has passed.
	var ahead, again int
	switch {
	case dayName == "":
		again = 1
	case dayName == "today":
	case dayName == "tomorrow":
		ahead = 1
	case !named, strings.HasSuffix(dayName, "days"):
		return at, false, nil
	case next:
		return at, true, fmt.Errorf("\"next %s\" could be this week's or the one after; write \"%[1]s at %s\" for the coming one, or give the date", dayName, parts[2])
	default:
		ahead, again = int(weekday-now.Weekday()+7)%7, 7
	}
	said, err := parseClock(parts[2], dayName != "")
	onDay := func(ahead int) time.Time {
		return instantOf(time.Date(now.Year(), now.Month(), now.Day()+ahead, said.hour, said.minute, 0, 0, time.UTC), now.Location())
	}
	if !onDay(ahead).After(now) {
		ahead += again
	}
	return onDay(ahead), true, err
}
