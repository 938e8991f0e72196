package schedule

import (
	"fmt"
	"strings"
	"sync"
	"time"
	"unicode"
)

// zones saves reading one zone's rules again for each of thousands of jobs.
var zones sync.Map

// Zone returns the zone with this IANA name, forgiving stray spaces and the usual slips of letter case.
func Zone(name string) (*time.Location, error) {
	name = strings.Join(strings.Fields(name), "_")
	for _, spelling := range []string{name, titleCase(name), strings.ToUpper(name)} {
		if known, ok := zones.Load(spelling); ok {
			return known.(*time.Location), nil
		}
		if zone, err := time.LoadLocation(spelling); err == nil {
			zones.Store(spelling, zone)
			return zone, nil
		}
	}
	return nil, fmt.Errorf("%.60q is not a time zone; write one like Asia/Seoul, America/New_York or UTC", name)
}

func titleCase(name string) string {
	startsWord := true
	return strings.Map(func(letter rune) rune {
		change := unicode.ToLower
		if startsWord {
			change = unicode.ToUpper
		}
		startsWord = !unicode.IsLetter(letter)
		return change(letter)
	}, name)
}

// ParseTime reads a date and a time of day, which are in the zone unless they carry an offset.
func ParseTime(text string, zone *time.Location) (time.Time, error) {
	written := strings.ToUpper(strings.Join(strings.Fields(text), "T"))
	for _, layout := range []string{"2006-01-02T15:04:05", "2006-01-02T15:04"} {
		if at, err := time.Parse(layout+"Z07:00", written); err == nil {
			return at, nil
		}
		if wall, err := time.Parse(layout, written); err == nil {
			return instantOf(wall, zone), nil
		}
	}
	return time.Time{}, fmt.Errorf("%.80q is not a date and time; write one like 2027-03-01T09:00", text)
}

// instantOf finds when the zone's clocks show a time. As for cron, one that
// they show twice means the first, and one that they jump over moves forward by the jump.
func instantOf(wall time.Time, zone *time.Location) time.Time {
	under := func(probe time.Duration) (time.Time, bool) {
		offset := offsetAt(wall.Add(probe).In(zone))
		instant := wall.Add(-offset).In(zone)
		return instant, offsetAt(instant) == offset
	}
	earlier, shown := under(-day)
	if later, shownLater := under(day); !shown && shownLater {
		return later
	}
	return earlier
}

func offsetAt(at time.Time) time.Duration {
	_, seconds := at.Zone()
	return time.Duration(seconds) * time.Second
}

// lastShift returns when the clocks last changed before an instant, and by how much.
func lastShift(at time.Time) (time.Time, time.Duration) {
	start, _ := at.ZoneBounds()
	if start.IsZero() {
		return start, 0
	}
	return start, offsetAt(at) - offsetAt(start.Add(-time.Second))
}
