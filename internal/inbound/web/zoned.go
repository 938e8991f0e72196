package web

import (
	"html/template"
	"time"

	"github.com/pippa-runtime/pippa/internal/rules/schedule"
)

// zoned is a job's time with its zone. If the job's clock is not the owner's, it comes first, and the owner's follows.
func (s *site) zoned(at time.Time, timezone string) template.HTML {
	owners := at.In(s.Settings().Zone)
	own := owners
	if zone, err := schedule.Zone(timezone); timezone != "" && err == nil {
		own = at.In(zone)
	}
	clock := "15:04 MST"
	if at.Second() != 0 {
		clock = "15:04:05 MST"
	}
	shown := timeOnItsClock(own, clock)
	switch {
	case own.Format(time.DateTime) == owners.Format(time.DateTime):
		return shown
	case own.Day() != owners.Day():
		clock = "Mon " + clock
	}
	return shown + template.HTML(" ("+owners.Format(clock)+")") //nolint:gosec // only a time
}

// timeOnItsClock adds the day, and the year, unless they are the present ones in the time's own zone.
func timeOnItsClock(at time.Time, layout string) template.HTML {
	switch now := time.Now().In(at.Location()); {
	case at.Year() != now.Year():
		layout = "2 Jan 2006 " + layout
	case at.YearDay() != now.YearDay():
		layout = "Mon 2 Jan " + layout
	}
	return template.HTML(`<time datetime="` + at.Format(time.RFC3339) + `">` + at.Format(layout) + `</time>`) //nolint:gosec // only a time
}
