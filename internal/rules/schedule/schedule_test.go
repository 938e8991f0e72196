package schedule_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/pippa-runtime/pippa/internal/rules/schedule"
)

func parse(t *testing.T, text, zoneName string) schedule.Schedule {
	t.Helper()
	zone, err := schedule.Zone(zoneName)
	if err != nil {
		t.Fatal(err)
	}
	parsed, err := schedule.Parse(text, zone)
	if err != nil {
		t.Fatalf("%q: %v", text, err)
	}
	return parsed
}

func instant(t *testing.T, text string) time.Time {
	t.Helper()
	at, err := schedule.ParseTime(text, time.UTC)
	if err != nil {
		t.Fatal(err)
	}
	return at
}

func TestSlots(t *testing.T) {
	const york, howe, santiago = "America/New_York", "Australia/Lord_Howe", "America/Santiago"
	for _, c := range []struct{ name, schedule, zone, after, want string }{
		{"spring gap moves forward", "30 2 * * *", york, "2027-03-13T12:00Z", "03-14 03:30 -0400, 03-15 02:30 -0400"},
		{"asked from inside the moved hour", "30 2 * * *", york, "2027-03-14T07:10Z", "03-14 03:30 -0400, 03-15 02:30 -0400"},
		{"autumn hour fires once", "30 1 * * *", york, "2027-11-06T12:00Z", "11-07 01:30 -0400, 11-08 01:30 -0500"},
		{"hourly keeps both hours", "@hourly", york, "2027-11-07T04:30Z", "11-07 01:00 -0400, 11-07 01:00 -0500, 11-07 02:00 -0500"},
		{"half-hour gap", "15 2 * * *", howe, "2027-10-02T00:00Z", "10-03 02:45 +1100, 10-04 02:15 +1100"},
		{"half hour shown twice", "45 1 * * *", howe, "2027-04-03T00:00Z", "04-04 01:45 +1100, 04-05 01:45 +1030"},
		{"gap at midnight", "@daily", santiago, "2027-09-04T12:00Z", "09-05 01:00 -0300, 09-06 00:00 -0300"},
		{"day's last hour shown twice", "30 23 * * *", santiago, "2027-04-03T12:00Z", "04-03 23:30 -0300, 04-04 23:30 -0400"},
		{"day of month or of week", "0 9 1 * 1", "UTC", "2027-03-28T00:00Z", "03-29 09:00 +0000, 04-01 09:00 +0000, 04-05 09:00 +0000"},
		{"names, case and spaces", " 0  9 * JAN Mon-Fri\r\n", " asia/seoul ", "2027-01-01T01:00Z", "01-04 09:00 +0900"},
		{"last day", "0 0 L * *", "utc", "2028-02-01T00:00Z", "02-29 00:00 +0000, 03-31 00:00 +0000"},
		{"leap day across 2100", "0 0 29 2 *", "UTC", "2096-03-01T00:00Z", "02-29 00:00 +0000"},
		{"an interval ignores the zone", "Every 1d", york, "2027-03-13T12:00Z", "03-14 08:00 -0400, 03-15 08:00 -0400"},
		{"one time in a gap", "at 2027-03-14T02:30", york, "2027-01-01T00:00Z", "03-14 03:30 -0400"},
		{"one time shown twice", "AT 2027-04-04 01:45", howe, "2027-01-01T00:00Z", "04-04 01:45 +1100"},
		{"one time after a change", "at 2027-03-14T09:00", york, "2027-01-01T00:00Z", "03-14 09:00 -0400"},
		{"one time with an offset", "at 2027-03-01T09:00:00+09:00", "UTC", "2027-01-01T00:00Z", "03-01 00:00 +0000"},
	} {
		t.Run(c.name, func(t *testing.T) {
			after := instant(t, c.after)
			var got []string
			for _, slot := range parse(t, c.schedule, c.zone).Upcoming(after, after, strings.Count(c.want, ",")+1) {
				got = append(got, slot.Format("01-02 15:04 -0700"))
			}
			if strings.Join(got, ", ") != c.want {
				t.Errorf("got %q, want %s", got, c.want)
			}
		})
	}
}

func TestRefusalsNameTheirCause(t *testing.T) {
	for text, cause := range map[string]string{
		"":                         "missing",
		"61 * * * *":               "minute",
		"0 25 * * *":               "hour",
		"0 0 32 * *":               "day of month",
		"0 0 * 13 *":               "month",
		"0 0 * * funday":           "day of week",
		"*/0 * * * *":              "minute",
		"0 0 30 2 *":               "never comes",
		"0 0 * * * *":              "five cron fields",
		"@fortnightly":             "five cron fields",
		"TZ=UTC 0 0 * *":           "five cron fields",
		"every 500ms":              "shortest interval is 1s",
		"every fortnight":          "not a duration",
		"at tomorrow":              "not a date and time",
		"at 2027-02-30T09:00":      "not a date and time",
		strings.Repeat("1,", 1000): "longer than",
	} {
		if _, err := schedule.Parse(text, time.UTC); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%.20q: got %v, want %q", text, err, cause)
		}
	}
}

var shiftingZones = []string{"America/New_York", "Australia/Lord_Howe", "America/Santiago", "Europe/Berlin", "Pacific/Chatham", "Africa/Cairo"}

// shiftOf returns one of the zone's clock changes.
func shiftOf(random *rand.Rand, zone *time.Location) time.Time {
	_, end := time.Date(2025+random.IntN(10), time.Month(1+random.IntN(12)), 1, 0, 0, 0, 0, zone).ZoneBounds()
	return end
}

func pick[T any](random *rand.Rand, from ...T) T { return from[random.IntN(len(from))] }

func TestAFixedTimeFiresOnceEveryDay(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 3000 {
		text := fmt.Sprintf("%d %d * * *", random.IntN(60), pick(random, 0, 1, 2, 3, 23, random.IntN(24)))
		daily := parse(t, text, pick(random, shiftingZones...))
		start := shiftOf(random, daily.Zone()).Add(-72 * time.Hour)
		slots := daily.Upcoming(start, start, 6)
		for i := 1; i < len(slots); i++ {
			if gap := slots[i].Sub(slots[i-1]); gap < 23*time.Hour || gap > 25*time.Hour {
				t.Fatalf("%s: %s is followed by %s", daily, slots[i-1], slots[i])
			}
		}
	}
}

func randomSchedule(t *testing.T, random *rand.Rand) schedule.Schedule {
	text := strings.Join([]string{
		pick(random, "*", "*/15", "0", "30", "0,30", "10-50/20", "59"),
		pick(random, "*", "*/2", "0", "1", "2", "0-3", "2,3", "23", "22-2"),
		pick(random, "*", "*", "*", "1-15", "L"), "*", pick(random, "*", "*", "sun", "1-5"),
	}, " ")
	if random.IntN(6) == 0 {
		text = fmt.Sprintf("every %ds", 300+random.IntN(90000))
	}
	return parse(t, text, pick(random, shiftingZones...))
}

// A restart asks for the next slot from any instant, and counts without walking. Both must agree with a walk.
func TestSlotsDoNotDependOnWhenTheyAreAskedFor(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	hours := func(most int) time.Duration { return time.Duration(random.Int64N(int64(most) * int64(time.Hour))) }
	for range 1500 {
		slots := randomSchedule(t, random)
		shift := shiftOf(random, slots.Zone())
		anchor := shift.Add(-4*time.Hour - hours(30))
		after := shift.Add(2*time.Hour - hours(4))
		through := after.Add(hours(pick(random, 2, 30)))

		var want schedule.Span
		slot := slots.Next(anchor, anchor)
		for ; !slot.After(after); slot = slots.Next(slot, anchor) {
		}
		if got := slots.Next(after, anchor); !got.Equal(slot) {
			t.Fatalf("%s after %s: got %s, and a walk gives %s", slots, after, got, slot)
		}
		for ; !slot.After(through); slot = slots.Next(slot, anchor) {
			want.Count++
			if want.Count == 1 {
				want.First = slot
			}
			want.Last = slot
		}
		if got := slots.Between(after, through, anchor); got.Count != want.Count || !got.First.Equal(want.First) || !got.Last.Equal(want.Last) {
			t.Fatalf("%s from %s through %s: got %v, and a walk gives %v", slots, after, through, got, want)
		}
	}
}

func TestCountingAWildStepOfTheClock(t *testing.T) {
	start, end := instant(t, "2027-01-01T00:00Z"), instant(t, "9000-01-01T00:00Z")
	if got := parse(t, "every 1s", "UTC").Between(start, end, start); int64(got.Count) != end.Unix()-start.Unix() || !got.Last.Equal(end) {
		t.Errorf("every second: %v", got)
	}
	minutely := parse(t, "* * * * *", "America/New_York")
	if got := minutely.Between(start, start.AddDate(1, 0, 0), start); got.Count != 365*1440 {
		t.Errorf("a year of minutes: %v", got)
	}
	if got := minutely.Between(start, end, start); !got.Last.Equal(end) || got.Count < 3650*1440 {
		t.Errorf("millennia of minutes: %v", got)
	}
}

func TestDue(t *testing.T) {
	anchor := instant(t, "2027-03-01T00:00Z")
	for _, c := range []struct {
		schedule, now, run string
		missed             int
	}{
		{"30 8 * * *", "2027-03-01T08:29Z", "", 0},
		{"30 8 * * *", "2027-03-01T09:30Z", "2027-03-01T08:30Z", 0},
		{"30 8 * * *", "2027-03-01T09:31Z", "", 1},
		{"30 8 * * *", "2027-03-04T08:31Z", "2027-03-04T08:30Z", 3},
		{"every 10m", "2027-03-01T01:05Z", "2027-03-01T01:00Z", 5},
		{"at 2027-03-01T09:00", "2029-01-01T00:00Z", "2027-03-01T09:00Z", 0},
		{"at 2027-02-01T09:00", "2029-01-01T00:00Z", "", 0},
	} {
		var run time.Time
		if c.run != "" {
			run = instant(t, c.run)
		}
		if due := parse(t, c.schedule, "UTC").Due(anchor, instant(t, c.now), anchor, time.Hour); !due.Run.Equal(run) || due.Missed.Count != c.missed {
			t.Errorf("%+v: got %+v", c, due)
		}
	}
}
