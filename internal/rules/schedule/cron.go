package schedule

import (
	"fmt"
	"math/bits"
	"strconv"
	"strings"
	"time"

	cron "github.com/netresearch/go-cron"

	"github.com/pippa-runtime/pippa/internal/rules/lazy"
)

const (
	day = 24 * time.Hour
	// countedYears bounds the work of counting slots after the clock jumps far ahead.
	countedYears = 10
)

// The parser must search far ahead, since leap days can be eight years apart.
var cronParser = cron.MustNewParser(
	cron.Minute | cron.Hour | cron.Dom | cron.Month | cron.Dow | cron.DowOrDom | cron.StepWildcard | cron.DomL |
		cron.DowNth | cron.DowLast | cron.LenientSteps | cron.StrictDays,
).WithMaxSearchYears(countedYears)

var descriptors = map[string]string{
	"@hourly":   "0 * * * *",
	"@daily":    "0 0 * * *",
	"@midnight": "0 0 * * *",
	"@weekly":   "0 0 * * 0",
	"@monthly":  "0 0 1 * *",
	"@yearly":   "0 0 1 1 *",
	"@annually": "0 0 1 1 *",
}

var cronFields = [...]struct {
	name, legal string
	values      int
}{
	{"minute", "0 to 59", 60},
	{"hour", "0 to 23", 24},
	{"day of month", "1 to 31, or L for the last", 31},
	{"month", "1 to 12 or jan to dec", 12},
	{"day of week", "0 to 7 or mon to sun, or 5#2 for the second Friday", 8},
}

var (
	looksLikeCron = lazy.Regexp(`^(@|[^a-z]+$)`)
	cronStep      = lazy.Regexp(`/(\d+)`)
)

type cronSlots struct {
	text string
	spec cron.SpecSchedule
	// fixed means that the schedule names a time of day, which fires once even when the clocks show it twice.
	fixed bool
}

func parseCron(fields []string, zone *time.Location) (slots, error) {
	written := strings.Join(fields, " ")
	if expanded, ok := descriptors[written]; ok {
		fields = strings.Fields(expanded)
	}
	if len(fields) == len(cronFields)+1 {
		return nil, fmt.Errorf("%.80q has six fields; write five cron fields, with none for seconds or years", written)
	}
	if len(fields) != len(cronFields) || strings.ContainsAny(written, "=") {
		return nil, notASchedule(written)
	}
	text := strings.Join(fields, " ")
	parsed, err := cronParser.Parse(text)
	spec, ok := parsed.(*cron.SpecSchedule)
	if err != nil || !ok {
		return nil, explainRefusal(fields)
	}
	if err := checkSteps(fields); err != nil {
		return nil, err
	}
	slots := cronSlots{text: text, spec: *spec, fixed: fields[0][0] != '*' && fields[1][0] != '*'}
	slots.spec.Location = zone
	return slots, nil
}

// explainRefusal names the field that the parser refuses even when it stands alone.
func explainRefusal(fields []string) error {
	for i, field := range fields {
		alone := []string{"*", "*", "*", "*", "*"}
		alone[i] = field
		if _, err := cronParser.Parse(strings.Join(alone, " ")); err != nil {
			return fmt.Errorf("%.40q is not a valid %s; use %s, or a list, range or step of those", field, cronFields[i].name, cronFields[i].legal)
		}
	}
	return fmt.Errorf("%.80q never comes: none of its months has that day", strings.Join(fields, " "))
}

// checkSteps refuses a step such as */90, which reads as every 90 minutes and would fire every 60.
func checkSteps(fields []string) error {
	for i, field := range cronFields {
		for _, found := range cronStep().FindAllStringSubmatch(fields[i], -1) {
			step, _ := strconv.Atoi(found[1])
			if step > field.values {
				return fmt.Errorf("%.40q is a longer step than the %s field has room for; write an interval, as in \"every 90m\"", fields[i], field.name)
			}
		}
	}
	return nil
}

func (c cronSlots) String() string { return c.text + " " + c.spec.Location.String() }

func (c cronSlots) next(after, _ time.Time) time.Time {
	slot := c.spec.Next(after.In(c.spec.Location))
	for c.fixed && !slot.IsZero() && isRepeatedTime(slot) {
		slot = c.spec.Next(slot)
	}
	return slot
}

// isRepeatedTime reports whether the clocks, having gone back, show this time for the second time.
func isRepeatedTime(at time.Time) bool {
	changed, shift := lastShift(at)
	return shift < 0 && at.Sub(changed) < -shift
}

func (c cronSlots) span(first, through time.Time) Span {
	span := Span{First: first, Last: first}
	slot := first
	if horizon := through.AddDate(-countedYears, 0, 0); first.Before(horizon) {
		span.Count, slot = 1, c.next(horizon, horizon)
	}
	for !slot.IsZero() && !slot.After(through) {
		count, last := c.restOfDay(slot, through)
		span.Count, span.Last = span.Count+count, last
		slot = c.next(last, last)
	}
	return span
}

// restOfDay counts slots from one of them until the day ends, the clocks change or through comes.
func (c cronSlots) restOfDay(slot, through time.Time) (count int, last time.Time) {
	if changed, shift := lastShift(slot); slot.Sub(changed) < shift.Abs() {
		// Slots here may have been moved or dropped, so the fields do not describe them.
		return 1, slot
	}
	if _, change := slot.ZoneBounds(); change.After(slot) && !change.After(through) {
		through = change.Add(-time.Second)
	}
	from := slot.Hour()*60 + slot.Minute()
	until := from + int(min(through.Sub(slot), day)/time.Minute)
	last = slot
	for hour := slot.Hour(); hour <= min(until/60, 23); hour++ {
		minutes := c.spec.Minute & lowBits(until-hour*60+1) &^ lowBits(from-hour*60)
		if c.spec.Hour>>hour&1 == 1 && minutes != 0 {
			count += bits.OnesCount64(minutes)
			last = slot.Add(time.Duration(hour*60+bits.Len64(minutes)-1-from) * time.Minute)
		}
	}
	return count, last
}

// lowBits selects the first minutes of an hour.
func lowBits(minutes int) uint64 { return 1<<min(max(minutes, 0), 60) - 1 }
