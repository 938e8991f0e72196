// Package schedule decides when jobs fire, and whether a job is well formed.
package schedule

import (
	"errors"
	"fmt"
	"strings"
	"time"
	_ "time/tzdata" // Zones must not depend on what the host has installed.

	"github.com/pippa-runtime/pippa/messages"
)

const (
	shortestInterval = time.Second
	maxScheduleBytes = 1000
	// lastYear is the last that JSON can hold.
	lastYear = 9999

	forms = `write one like "every weekday at 8:30", "every 15 minutes", "tomorrow 9:00", "at 2027-03-01T09:00" or five cron fields`
)

// Schedule is a set of instants, called slots.
type Schedule struct {
	slots
	zone *time.Location
}

// slots is one kind of schedule. Callers never pass an instant before the anchor.
type slots interface {
	// String identifies the slots. It is stored, and a change of it moves the job's anchor.
	fmt.Stringer
	words(zone *time.Location) string
	next(after, anchor time.Time) time.Time
	// span is given the first slot, which is not after through.
	span(first, through time.Time) Span
}

// Span is the slots within a stretch of time.
type Span struct {
	Count       int
	First, Last time.Time
}

// Parse reads five cron fields, a descriptor such as @daily, or a schedule in words.
// Times of day are in the zone. A relative time must go through [Fix] first.
func Parse(text string, zone *time.Location) (Schedule, error) {
	if len(text) > maxScheduleBytes {
		return Schedule{}, fmt.Errorf("it is longer than %d bytes; %s", maxScheduleBytes, forms)
	}
	text = inLowerCase(text)
	if text == "" {
		return Schedule{}, errors.New("it is missing; " + forms)
	}
	var parsed slots
	var err error
	first, rest, _ := strings.Cut(text, " ")
	switch _, relative, _ := parseRelative(text, time.Time{}); {
	case relative:
		err = fmt.Errorf("%q depends on when it is read; here, write the date, as in \"at 2027-03-01T09:00\", or a repeat, as in \"every day at 9:00\"", text)
	case text == "@reboot":
		parsed = atStart{}
	case first == "@every":
		parsed, err = parseInterval(rest)
	case first == "at" && !timeFirst().MatchString(text):
		parsed, err = parseOnce(rest, zone)
	case startsWithDate().MatchString(text):
		parsed, err = parseOnce(text, zone)
	case looksLikeCron().MatchString(first):
		parsed, err = parseCron(strings.Fields(text), zone)
	default:
		parsed, err = parseWords(text, zone)
	}
	return Schedule{parsed, zone}, err
}

var withoutDots = strings.NewReplacer("a.m.", "am", "p.m.", "pm")

func inLowerCase(text string) string {
	return withoutDots.Replace(strings.Join(strings.Fields(strings.ToLower(text)), " "))
}

// zoneOf is the job's own zone, or else the owner's.
func zoneOf(job messages.Job, owner *time.Location) (*time.Location, error) {
	if job.Timezone == "" {
		return owner, nil
	}
	zone, err := Zone(job.Timezone)
	if err != nil {
		return nil, &FieldError{"timezone", err.Error()}
	}
	return zone, nil
}

// Of returns the job's schedule, in its own zone or else the owner's. Its error is a [*FieldError].
func Of(job messages.Job, owner *time.Location) (Schedule, error) {
	zone, err := zoneOf(job, owner)
	if err != nil {
		return Schedule{}, err
	}
	if job.Schedule == "" && (job.Hook || job.After != "") {
		return Schedule{none{}, zone}, nil
	}
	parsed, err := Parse(job.Schedule, zone)
	if err != nil {
		return Schedule{}, &FieldError{"schedule", err.Error()}
	}
	return parsed, nil
}

// Zone is the zone that the schedule's times are in.
func (s Schedule) Zone() *time.Location { return s.zone }

// Next returns the first slot that is later than both instants, in the
// schedule's zone, or the zero time if there is none. Intervals count from the anchor.
func (s Schedule) Next(after, anchor time.Time) time.Time {
	if after.Before(anchor) {
		after = anchor
	}
	slot := s.next(after, anchor)
	if slot.IsZero() || max(slot.UTC().Year(), slot.In(s.zone).Year()) > lastYear {
		return time.Time{}
	}
	return slot.In(s.zone)
}

// Upcoming returns the next slots, at most count of them.
func (s Schedule) Upcoming(after, anchor time.Time, count int) []time.Time {
	upcoming := []time.Time{}
	for len(upcoming) < count {
		after = s.Next(after, anchor)
		if after.IsZero() {
			break
		}
		upcoming = append(upcoming, after)
	}
	return upcoming
}

// Between returns the slots later than after and no later than through. Its
// cost does not grow with their number.
func (s Schedule) Between(after, through, anchor time.Time) Span {
	first := s.Next(after, anchor)
	if first.IsZero() || first.After(through) {
		return Span{}
	}
	return s.span(first, through)
}

// Once returns the only slot of a one-time schedule.
func (s Schedule) Once() (time.Time, bool) {
	only, ok := s.slots.(once)
	return only.at.In(s.zone), ok
}

// AtStart reports whether this is @reboot, whose slots only the scheduler knows.
func (s Schedule) AtStart() bool {
	_, is := s.slots.(atStart)
	return is
}

// OnceAt returns a one-time schedule in the same zone.
func (s Schedule) OnceAt(at time.Time) Schedule { return Schedule{once{at}, s.zone} }

type atStart struct{ none }

func (atStart) String() string { return "@reboot" }

type interval struct{ period time.Duration }

func parseInterval(text string) (slots, error) {
	period, err := ParseLength(text)
	if err != nil {
		return nil, err
	}
	if period < shortestInterval {
		return nil, fmt.Errorf("the shortest interval is %s", shortestInterval)
	}
	return interval{period}, nil
}

func (i interval) String() string { return "every " + messages.Duration(i.period).String() }

func (i interval) next(after, anchor time.Time) time.Time {
	return i.span(anchor, after).Last.Add(i.period)
}

func (i interval) span(first, through time.Time) Span {
	span := Span{Count: 1, First: first, Last: first}
	// A duration holds under three centuries, so a longer stretch takes more than one step.
	for through.Sub(span.Last) >= i.period {
		periods := through.Sub(span.Last) / i.period
		span.Count += int(periods)
		span.Last = span.Last.Add(time.Duration(int64(periods) * int64(i.period)))
	}
	return span
}

type once struct{ at time.Time }

func parseOnce(text string, zone *time.Location) (slots, error) {
	at, err := ParseTime(text, zone)
	return once{at}, err
}

func (o once) String() string { return "at " + o.at.UTC().Format(time.RFC3339Nano) }

func (o once) next(after, _ time.Time) time.Time {
	if o.at.After(after) {
		return o.at
	}
	return time.Time{}
}

func (o once) span(first, _ time.Time) Span { return Span{Count: 1, First: first, Last: first} }
