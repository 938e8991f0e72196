package check

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/pippa-runtime/pippa/messages"
)

// calendar works out a job's slots the slow way, as a second opinion on the scheduler's.
type calendar interface {
	between(after, through time.Time) []time.Time
}

// readSchedule returns nil for the rarer forms, such as L for a month's last day.
func readSchedule(text, zoneName string, anchor time.Time) calendar {
	zone, err := time.LoadLocation(zoneName)
	if err != nil {
		return nil
	}
	switch form, rest, _ := strings.Cut(strings.ToLower(text), " "); form {
	case "every":
		if period, err := messages.ParseDuration(rest); err == nil {
			return interval{anchor, period.Std()}
		}
	case "at":
		for _, layout := range []string{"2006-01-02T15:04", "2006-01-02T15:04:05", time.RFC3339} {
			if at, err := time.ParseInLocation(layout, strings.ToUpper(rest), zone); err == nil && shift(at.Add(3*time.Hour), 6*time.Hour) == 0 {
				return oneTime(at)
			}
		}
	case "@hourly":
		return readCron("0 * * * *", zone)
	case "@daily":
		return readCron("0 0 * * *", zone)
	default:
		return readCron(strings.ToLower(text), zone)
	}
	return nil
}

type oneTime time.Time

func (o oneTime) between(after, through time.Time) []time.Time {
	if at := time.Time(o); at.After(after) && !at.After(through) {
		return []time.Time{at}
	}
	return nil
}

type interval struct {
	anchor time.Time
	period time.Duration
}

func (i interval) between(after, through time.Time) []time.Time {
	var slots []time.Time
	passed := max(after.Sub(i.anchor), 0).Truncate(i.period)
	for slot := i.anchor.Add(passed + i.period); !slot.After(through); slot = slot.Add(i.period) {
		slots = append(slots, slot)
	}
	return slots
}

type cron struct {
	zone *time.Location
	// sets holds the minutes, hours, days, months and weekdays, and starred those written with a leading star.
	sets    [5]uint64
	starred [5]bool
}

func readCron(text string, zone *time.Location) calendar {
	fields := strings.Fields(text)
	if len(fields) != len(cron{}.sets) {
		return nil
	}
	table := cron{zone: zone}
	for i, bounds := range [5][2]int{{0, 59}, {0, 23}, {1, 31}, {1, 12}, {0, 7}} {
		table.starred[i] = fields[i][0] == '*'
		for part := range strings.SplitSeq(fields[i], ",") {
			set, ok := readRange(part, bounds)
			if !ok {
				return nil
			}
			table.sets[i] |= set
		}
	}
	// Sunday is 0 or 7.
	table.sets[4] |= table.sets[4] >> 7
	return table
}

func readRange(part string, bounds [2]int) (set uint64, ok bool) {
	span, stride, stepped := strings.Cut(part, "/")
	first, last, ranged := strings.Cut(span, "-")
	from, through, step := number(first), number(last), 1
	switch {
	case span == "*":
		from, through = bounds[0], bounds[1]
	case !ranged && !stepped:
		through = from
	}
	if stepped {
		step = number(stride)
	}
	if from < 0 || through < from || step < 1 {
		return 0, false
	}
	for value := from; value <= through; value += step {
		set |= 1 << value
	}
	return set, true
}

func number(text string) int {
	if value, err := strconv.Atoi(text); err == nil {
		return value
	}
	return slices.Index([]string{"sun", "mon", "tue", "wed", "thu", "fri", "sat"}, text)
}

func (c cron) between(after, through time.Time) []time.Time {
	var slots []time.Time
	for at := after.Truncate(time.Minute).Add(time.Minute); !at.After(through); at = at.Add(time.Minute) {
		if c.fires(at.In(c.zone)) {
			slots = append(slots, at)
		}
	}
	return slots
}

// shift is how far the zone's clocks were put forward in the span before an instant.
func shift(at time.Time, span time.Duration) time.Duration {
	_, now := at.Zone()
	_, then := at.Add(-span).Zone()
	return time.Duration(now-then) * time.Second
}

// fires gives a fixed time of day one slot on both daylight-saving days: the
// first of the two in autumn, and in spring the time that it was pushed to.
func (c cron) fires(at time.Time) bool {
	moved := shift(at, 2*time.Hour)
	if c.starred[0] || c.starred[1] || moved == 0 || shift(at, moved.Abs()) == 0 {
		return c.shows(at)
	}
	_, offset := at.Zone()
	return moved > 0 && (c.shows(at) || c.shows(at.In(time.FixedZone("", offset-int(moved.Seconds())))))
}

func (c cron) shows(at time.Time) bool {
	has := func(field, value int) bool { return c.sets[field]>>value&1 == 1 }
	if !has(0, at.Minute()) || !has(1, at.Hour()) || !has(3, int(at.Month())) {
		return false
	}
	date, weekday := has(2, at.Day()), has(4, int(at.Weekday()))
	if c.starred[2] || c.starred[4] {
		return date && weekday
	}
	return date || weekday
}
