package capture

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/pippa-runtime/pippa/internal/rules/schedule"
	"github.com/pippa-runtime/pippa/sim/internal/script"
)

// daysBack counts from the day of the export's last record.
var daysBack = map[string]int{"today": 0, "yesterday": 1}

func (c *capture) setWindow() error {
	first, last := c.signs[0], c.signs[len(c.signs)-1]
	// The margin lets what came last reach Master Chief.
	from, to := first, last.Add(2*grain)
	if c.From != "" {
		found, understood := c.moment(c.From)
		if !understood {
			return c.notATime("--from", c.From)
		}
		from = found.Time
	}
	if c.To != "" {
		found, understood := c.moment(c.To)
		switch {
		case !understood:
			return c.notATime("--to", c.To)
		case found.wholeDay:
			found.Time = found.AddDate(0, 0, 1).Add(-grain)
		case found.anyDay && c.From != "":
			found.Time = found.firstAfter(from)
		}
		to = earliest(to, found.Time)
	}
	c.begin, c.end = latest(from, first).Truncate(grain), to.Truncate(grain)
	switch span := c.end.Sub(c.begin); {
	case span <= 0:
		return fmt.Errorf("nothing falls between those times; the export goes from %s to %s", c.clock(first), c.clock(last))
	case span > script.MaxDays*24*time.Hour:
		return fmt.Errorf("a scenario lasts at most %d days, and the export goes from %s to %s; choose a part with --from and --to",
			script.MaxDays, c.clock(first), c.clock(last))
	}
	return nil
}

func (c *capture) notATime(flag, text string) error {
	return fmt.Errorf("%s: %.60q is not a time in %s; write one like 2027-03-01, 2027-03-01T22:00, 22:00, \"yesterday 22:00\" or \"8h ago\"", flag, text, c.zone)
}

// moment is a time as it was typed: wholeDay had no time of day, and anyDay no date.
type moment struct {
	time.Time
	wholeDay, anyDay bool
}

// firstAfter is the first time after start that the clock shows the same.
func (m moment) firstAfter(start time.Time) time.Time {
	year, month, day := start.In(m.Location()).Date()
	at := time.Date(year, month, day, m.Hour(), m.Minute(), 0, 0, m.Location())
	if !at.After(start) {
		return at.AddDate(0, 0, 1)
	}
	return at
}

// moment counts back from the export's end and not from now, so that the same words always take the same part.
func (c *capture) moment(text string) (found moment, understood bool) {
	last := c.signs[len(c.signs)-1].In(c.zone)
	text = strings.ToLower(strings.Join(strings.Fields(text), " "))
	if at, err := schedule.ParseTime(text, c.zone); err == nil {
		return moment{Time: at}, true
	}
	// This is how pippa prints times. Go takes an abbreviation that the zone lacks for UTC, which the comparison refuses.
	for _, layout := range []string{"2006-01-02 15:04:05 MST", "2006-01-02 15:04 MST", "2006-01-02T15:04 MST"} {
		if at, err := time.ParseInLocation(layout, strings.ToUpper(text), c.zone); err == nil {
			return moment{Time: at}, at.Location() == c.zone || at.Location() == time.UTC
		}
	}
	if clock, err := schedule.ParseTimeOfDay(text, false); err == nil {
		at, _ := schedule.ParseTime(last.Format(time.DateOnly)+"T"+clock, c.zone)
		if at.After(last) {
			at = at.AddDate(0, 0, -1)
		}
		return moment{Time: at, anyDay: true}, true
	}
	if length, err := schedule.ParseLength(strings.TrimSuffix(text, " ago")); err == nil {
		return moment{Time: last.Add(-length)}, true
	}
	day, rest, _ := strings.Cut(text, " ")
	if back, named := daysBack[day]; named {
		day = last.AddDate(0, 0, -back).Format(time.DateOnly)
	}
	clock, clockErr := schedule.ParseTimeOfDay(cmp.Or(strings.TrimPrefix(rest, "at "), "0:00"), true)
	at, err := schedule.ParseTime(day+"T"+clock, c.zone)
	return moment{Time: at, wholeDay: rest == ""}, clockErr == nil && err == nil
}
