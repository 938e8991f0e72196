package web

import (
	"time"

	"github.com/pippa-runtime/pippa/internal/view"
	"github.com/pippa-runtime/pippa/persistence"
)

const (
	chartDays = 14
	// These are in the units of the charts' viewBox.
	chartHeight = 100
	dayWidth    = 10
	leastHeight = 4
)

// day is what happened on one of the owner's days.
type day struct {
	Start               time.Time
	Runs, Lines, Tokens int
}

// days returns so many days, ending with the one that holds now.
func (s *site) days(store persistence.Reader, now time.Time, count int) []day {
	settings := s.Settings()
	days := make([]day, count)
	for i := range days {
		start, end := dayStart(now.In(settings.Zone), i-count+1), dayStart(now.In(settings.Zone), i-count+2)
		during := persistence.Range{From: persistence.Key{start}, Before: persistence.Key{end}}
		days[i] = day{Start: start, Runs: persistence.RunsByTime.Tally(store, during), Lines: persistence.Lines.Tally(store, during)}
	}
	return days
}

// dayStart is the first instant of the day so many after that of from.
func dayStart(from time.Time, offset int) time.Time {
	noon := time.Date(from.Year(), from.Month(), from.Day()+offset, 12, 0, 0, 0, from.Location())
	start := time.Date(noon.Year(), noon.Month(), noon.Day(), 0, 0, 0, 0, from.Location())
	if start.Day() != noon.Day() {
		// The clocks skipped this midnight.
		_, start = start.ZoneBounds()
	}
	return start
}

// chart is two weeks of runs against lines, and of tokens.
type chart struct {
	Total   day
	Columns []column
}

type column struct {
	day
	X                         int
	RunBar, LineBar, TokenBar bar
}

type bar struct{ Y, Height int }

func (s *site) chart(store persistence.Reader, now time.Time) chart {
	days := s.days(store, now, chartDays)
	tokens := map[string]int{}
	for _, usage := range view.Usage(store, s.Settings().DayOf(days[0].Start)) {
		tokens[string(usage.Day)] += usage.Total()
	}
	drawn := chart{Total: day{Start: days[0].Start}}
	var mostEvents, mostTokens int
	for i := range days {
		d := &days[i]
		d.Tokens = tokens[d.Start.Format(time.DateOnly)]
		drawn.Total.Runs, drawn.Total.Lines, drawn.Total.Tokens = drawn.Total.Runs+d.Runs, drawn.Total.Lines+d.Lines, drawn.Total.Tokens+d.Tokens
		mostEvents, mostTokens = max(mostEvents, d.Runs, d.Lines), max(mostTokens, d.Tokens)
	}
	for i, d := range days {
		drawn.Columns = append(drawn.Columns, column{
			d, i * dayWidth, newBar(d.Runs, mostEvents), newBar(d.Lines, mostEvents), newBar(d.Tokens, mostTokens),
		})
	}
	return drawn
}

// newBar keeps one line among thousands of runs visible.
func newBar(value, most int) bar {
	if value == 0 {
		return bar{}
	}
	height := max(leastHeight, value*chartHeight/most)
	return bar{chartHeight - height, height}
}
