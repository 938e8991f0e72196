package schedule_test

import (
	"strings"
	"testing"
	"time"

	"github.com/pippa-runtime/pippa/internal/rules/schedule"
	"github.com/pippa-runtime/pippa/messages"
)

// saved is Friday 19 March 2027, 11:00 in Berlin, nine days before its clocks go forward.
var saved = time.Date(2027, time.March, 19, 10, 0, 0, 0, time.UTC)

func save(text string) (schedule.Schedule, error) {
	return schedule.AsSaved(messages.Job{Schedule: text, Timezone: "Europe/Berlin"}, time.UTC, saved)
}

func TestSchedulesAreUnderstoodAndSaidBack(t *testing.T) {
	for _, c := range []struct{ text, words, slots string }{
		{"every weekday at 8:30", "every weekday at 08:30", "03-22 08:30, 03-23 08:30"},
		{" Every  Day at 9AM", "every day at 09:00", "03-20 09:00, 03-21 09:00"},
		{"daily at 12 am and 12pm", "every day at 00:00 and 12:00", "03-19 12:00, 03-20 00:00"},
		{"daily", "every day at 00:00", "03-20 00:00"},
		{"every 5 minutes", "every 5 minutes", "03-19 11:05, 03-19 11:10"},
		{"every hour", "every hour", "03-19 12:00, 03-19 13:00"},
		{"every 1 hour and 30 mins", "every 1 hour and 30 minutes", "03-19 12:30"},
		{"every 2 weeks", "every 14 days", "04-02 12:00"},
		{"every mon and thu at 18:00", "every Monday and Thursday at 18:00", "03-22 18:00, 03-25 18:00"},
		{"every fri-mon 7:15pm", "every Monday and Friday to Sunday at 19:15", "03-19 19:15, 03-20 19:15, 03-21 19:15, 03-22 19:15, 03-26 19:15"},
		{"on tuesdays at noon", "every Tuesday at 12:00", "03-23 12:00, 03-30 12:00"},
		{"weekends at 10", "every Saturday and Sunday at 10:00", "03-20 10:00, 03-21 10:00"},
		{"every other friday at 9", "every other Friday at 09:00", "03-26 09:00, 04-09 09:00, 04-23 09:00"},
		{"first monday of the month at 10", "the first Monday of the month at 10:00", "04-05 10:00, 05-03 10:00"},
		{"last friday of every month at 17:00", "the last Friday of the month at 17:00", "03-26 17:00, 04-30 17:00"},
		{"last day of the month at 23:00", "the last day of the month at 23:00", "03-31 23:00"},
		{"every month on the 15th at 9", "day 15 of the month at 09:00", "04-15 09:00"},
		{"at 9 a.m. every day", "every day at 09:00", "03-20 09:00"},
		{"at 7pm on mondays", "every Monday at 19:00", "03-22 19:00"},
		{"mon-fri at 9", "every weekday at 09:00", "03-22 09:00"},
		{"2nd tuesday of the month at 10", "the second Tuesday of the month at 10:00", "04-13 10:00"},
		{"2027-04-01 09:00", "once, on Thursday 1 April 2027 at 09:00", "04-01 09:00"},
		{"0 9 */15 * 1,4", "day 1, 16 and 31 of the month, if it falls on a Monday or Thursday, at 09:00", "04-01 09:00"},
		{"in 20m", "once, on Friday 19 March 2027 at 11:20", "03-19 11:20"},
		{"in an hour", "once, on Friday 19 March 2027 at 12:00", "03-19 12:00"},
		{"at 10:30", "once, on Saturday 20 March 2027 at 10:30", "03-20 10:30"},
		{"at 5 pm", "once, on Friday 19 March 2027 at 17:00", "03-19 17:00"},
		{"tomorrow 9:00", "once, on Saturday 20 March 2027 at 09:00", "03-20 09:00"},
		{"at 9am tomorrow", "once, on Saturday 20 March 2027 at 09:00", "03-20 09:00"},
		{"friday at noon", "once, on Friday 19 March 2027 at 12:00", "03-19 12:00"},
		{"friday at 9", "once, on Friday 26 March 2027 at 09:00", "03-26 09:00"},
		{"0 9 * * 5#2", "the second Friday of the month at 09:00", "04-09 09:00, 05-14 09:00"},
		{"*/15 9-17 * * 1-5", "every 15 minutes from 09:00 to 17:45, every weekday", "03-19 11:15"},
		{"*/60 * * * *", "every hour on the hour", "03-19 12:00"},
		{"5 */2 * * *", "every 2 hours from 00:05", "03-19 12:05"},
		{"0 9 1 * 1", "day 1 of the month, and also every Monday, at 09:00", "03-22 09:00, 03-29 09:00, 04-01 09:00"},
		{"0 0 1 1,7 *", "day 1 of January and July at 00:00", "07-01 00:00"},
		{"0 0 1 7 *", "every 1 July at 00:00", "07-01 00:00"},
		{"@reboot", "each time the node starts", ""},
	} {
		parsed, err := save(c.text)
		if err != nil {
			t.Errorf("%q: %v", c.text, err)
			continue
		}
		var slots []string
		for _, slot := range parsed.Upcoming(saved, saved, strings.Count(c.slots, ",")+1) {
			slots = append(slots, slot.Format("01-02 15:04"))
		}
		if got := strings.Join(slots, ", "); got != c.slots || parsed.InWords() != c.words+" (Europe/Berlin)" {
			t.Errorf("%q is %q, at %s; want %q, at %s", c.text, parsed.InWords(), got, c.words, c.slots)
		}
	}
}

func TestWhatIsAmbiguousIsRefusedWithAFormToUse(t *testing.T) {
	for text, form := range map[string]string{
		"every monday":             `"every monday at 9:00"`,
		"every other friday":       `"every other friday at 9:00"`,
		"every other day":          `"every 2 days"`,
		"every other week":         `"every other monday at 9:00"`,
		"at 9 sharp":               `"9 sharp" is not a date`,
		"0 0 9 * * *":              "none for seconds",
		"tomorrow at 3":            "3am or 3pm",
		"next friday at noon":      `"friday at noon"`,
		"every friday at midnight": "0:00 or 23:59",
		"every day at 13pm":        "18:00",
		"every day at 9 and 17:30": "second job",
		"every 2 days at 9":        "every weekday at 8:30",
		"every month":              "every month on the 1st at 9:00",
		"monthly at 9":             "every month on the 1st at 9:00",
		"every week at 9":          "every monday at 9:00",
		"tomorrow":                 `"tomorrow at 9:00"`,
		"next friday":              `"friday at 9:00"`,
		"in a while":               "15m",
		"biweekly":                 "every weekday at 8:30",
		"0 9 * * 5#6":              "5#2",
		"*/90 * * * *":             `"every 90m"`,
	} {
		if _, err := save(text); err == nil || !strings.Contains(err.Error(), form) {
			t.Errorf("%q: got %v, want %s", text, err, form)
		}
	}
}

func TestARelativeTimeThatWasNotFixedIsRefused(t *testing.T) {
	for _, text := range []string{"in 20m", "at 10:30", "tomorrow 9:00", "friday at noon"} {
		if _, err := schedule.Parse(text, time.UTC); err == nil || !strings.Contains(err.Error(), "depends on when it is read") {
			t.Errorf("%q: got %v", text, err)
		}
	}
}

func TestEveryOtherWeekKeepsItsStepWheneverItIsAsked(t *testing.T) {
	parsed := parse(t, "every other sunday at 2:30", "Europe/Berlin")
	slots := parsed.Upcoming(saved, saved, 60)
	for i, slot := range slots[1:] {
		if gap := slot.Sub(slots[i]).Round(24 * time.Hour); gap != 14*24*time.Hour || !parsed.Next(slot.Add(-8*24*time.Hour), saved).Equal(slot) {
			t.Fatalf("%s follows %s", slot, slots[i])
		}
	}
	if span := parsed.Between(slots[3], slots[59], saved); span.Count != 56 || !span.Last.Equal(slots[59]) {
		t.Errorf("got %+v", span)
	}
}
