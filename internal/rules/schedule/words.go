package schedule

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/pippa-runtime/pippa/internal/rules/lazy"
	"github.com/pippa-runtime/pippa/messages"
)

// The grammar of schedules in words. Each pattern takes lower-case words with one space between them.
var (
	startsWithDate = lazy.Regexp(`^\d{4}-\d\d-\d\d`)
	daysAndTimes   = lazy.Regexp(`^(.+?),? (?:at (.+)|(\d+(?::\d\d)? ?[ap]m|\d+:\d\d|noon|midnight))$`)
	timeFirst      = lazy.Regexp(`^(at .+?),? ((?:every|each|on|daily)\b.*)$`)
	everyOther     = lazy.Regexp(`^every other (\w+)$`)
	nthOfMonth     = lazy.Regexp(`^(?:every |on )?(?:the )?(\w+) (\w+) of (?:the|each|every) month$`)
	dateOfMonth    = lazy.Regexp(`^(?:(?:every month|monthly) on the (\d\d?)(?:st|nd|rd|th)|(?:on )?(?:the )?(\d\d?)(?:st|nd|rd|th) of (?:the|each|every) month)$`)
	daysOfWeek     = lazy.Regexp(`^(?:(?:every|each|weekly on) (.+)|(?:on )?(daily|\w+days\b.*|weekends|\w+(?: ?- ?| to | through )\w+))$`)
	monthAlone     = lazy.Regexp(`^(?:every month|monthly)(?: at .+)?$`)
	weekAlone      = lazy.Regexp(`^(?:every (?:other )?week|weekly) at .+$`)
	timeOfDay      = lazy.Regexp(`^(\d\d?)(?::(\d\d))? ?([ap]m)?$`)
	spelledUnit    = lazy.Regexp(`(?:\b(an?|\d+) ?|^)(sec|second|min|minute|hr|hour|day|week)s?\b`)
	listed         = lazy.Regexp(`,? and |, ?`)
	dayRange       = lazy.Regexp(` ?- ?| to | through `)
)

var (
	ordinals      = []string{"first", "second", "third", "fourth", "fifth"}
	shortOrdinals = []string{"1st", "2nd", "3rd", "4th", "5th"}
)

// parseWords reads a schedule that repeats.
func parseWords(text string, zone *time.Location) (slots, error) {
	if _, known := descriptors["@"+text]; known && text != "midnight" {
		return parseCron([]string{"@" + text}, zone)
	}
	text = timeFirst().ReplaceAllString(text, "$2 $1")
	parts := daysAndTimes().FindStringSubmatch(text)
	if parts == nil {
		_, named := weekdayNamed(strings.TrimPrefix(text, "every other "))
		if _, known := cronDays(text); known || named && everyOther().MatchString(text) {
			return nil, fmt.Errorf("%q does not say at what time; write %q", text, text+" at 9:00")
		}
		if length, repeats := strings.CutPrefix(text, "every "); repeats && length != "month" && !strings.HasPrefix(length, "other ") {
			return parseInterval(length)
		}
		return nil, notASchedule(text)
	}
	days, known := cronDays(parts[1])
	other := everyOther().FindStringSubmatch(parts[1])
	if other != nil {
		var weekday time.Weekday
		weekday, known = weekdayNamed(other[1])
		days = fmt.Sprintf("* * %d", weekday)
	}
	if !known {
		return nil, notASchedule(text)
	}
	times, err := cronTimes(cmp.Or(parts[2], parts[3]), days != "* * *")
	if err != nil {
		return nil, err
	}
	parsed, err := parseCron(strings.Fields(times+" "+days), zone)
	if other != nil {
		return everyOtherWeek{parsed}, err
	}
	return parsed, err
}

// notASchedule offers the form that the text is nearest to.
func notASchedule(text string) error {
	day := strings.TrimPrefix(strings.TrimPrefix(text, "next "), "on ")
	_, named := weekdayNamed(day)
	switch {
	case named, day == "today", day == "tomorrow":
		return fmt.Errorf("%q does not say at what time; write %q", text, day+" at 9:00")
	case monthAlone().MatchString(text):
		return fmt.Errorf(`%.80q does not say on which day; write "every month on the 1st at 9:00" or "first monday of the month at 9:00"`, text)
	case weekAlone().MatchString(text):
		return fmt.Errorf(`%.80q does not say on which day; write "every monday at 9:00" or "every other monday at 9:00"`, text)
	case strings.HasPrefix(text, "every other "):
		return fmt.Errorf(`%.80q is not a schedule; write "every other monday at 9:00", or an interval such as "every 2 days"`, text)
	default:
		return fmt.Errorf("%.80q is not a schedule; %s", text, forms)
	}
}

// cronDays turns words such as "every mon and thu" into cron's last three fields.
func cronDays(text string) (string, bool) {
	if parts := dateOfMonth().FindStringSubmatch(text); parts != nil {
		return parts[1] + parts[2] + " * *", true
	}
	if parts := nthOfMonth().FindStringSubmatch(text); parts != nil {
		nth := strconv.Itoa(max(slices.Index(ordinals, parts[1]), slices.Index(shortOrdinals, parts[1])) + 1)
		if parts[1] == "last" {
			nth = "l"
		}
		weekday, named := weekdayNamed(parts[2])
		if parts[2] == "day" {
			return nth + " * *", nth != "0"
		}
		return fmt.Sprintf("* * %d#%s", weekday, nth), named && nth != "0"
	}
	parts := daysOfWeek().FindStringSubmatch(text)
	if parts == nil {
		return "", false
	}
	var days []string
	for _, entry := range listed().Split(parts[1]+parts[2], -1) {
		switch strings.TrimSuffix(entry, "s") {
		case "day", "daily":
			return "* * *", true
		case "weekday":
			entry = "mon-fri"
		case "weekend":
			entry = "sat-sun"
		}
		ends := dayRange().Split(entry, 2)
		first, known := weekdayNamed(ends[0])
		last, knownToo := weekdayNamed(ends[len(ends)-1])
		if !known || !knownToo {
			return "", false
		}
		for step := range (last-first+7)%7 + 1 {
			days = append(days, strconv.Itoa(int(first+step)%7))
		}
	}
	return "* * " + strings.Join(slices.Compact(slices.Sorted(slices.Values(days))), ","), true
}

// weekdayNamed takes a day's name, its plural, or three or more of its first letters.
func weekdayNamed(word string) (time.Weekday, bool) {
	for day := time.Sunday; day <= time.Saturday; day++ {
		if len(word) >= 3 && strings.HasPrefix(strings.ToLower(day.String())+"s", word) {
			return day, true
		}
	}
	return 0, false
}

// cronTimes turns a list of times of day into cron's first two fields.
func cronTimes(text string, onNamedDays bool) (string, error) {
	var hours []string
	var first clock
	for i, entry := range listed().Split(text, -1) {
		at, err := parseClock(entry, onNamedDays)
		if err != nil {
			return "", err
		}
		if i == 0 {
			first = at
		}
		if at.minute != first.minute {
			return "", errors.New("the times of one schedule share their minute, as in 9:30 and 17:30; add a second job for the other")
		}
		hours = append(hours, strconv.Itoa(at.hour))
	}
	return fmt.Sprintf("%d %s", first.minute, strings.Join(hours, ",")), nil
}

type clock struct{ hour, minute int }

// latestAmbiguousHour is the last that, said alone, mostly means the afternoon.
const latestAmbiguousHour = 6

// ParseTimeOfDay reads a time of day in any form that a schedule takes, such as 6pm, and returns it as 18:00.
func ParseTimeOfDay(text string, onNamedDay bool) (string, error) {
	at, err := parseClock(text, onNamedDay)
	return fmt.Sprintf("%02d:%02d", at.hour, at.minute), err
}

func parseClock(text string, onNamedDay bool) (clock, error) {
	switch {
	case text == "noon":
		return clock{hour: 12}, nil
	case text == "midnight" && onNamedDay:
		return clock{}, errors.New("midnight could be the start of that day or its end; write 0:00 or 23:59")
	case text == "midnight":
		return clock{}, nil
	}
	refusal := fmt.Errorf("%.40q is not a time of day; write one like 8:30, 18:00, 9am or noon", text)
	parts := timeOfDay().FindStringSubmatch(text)
	if parts == nil {
		return clock{}, refusal
	}
	// The pattern lets only digits through, and missing minutes are 0.
	hour, _ := strconv.Atoi(parts[1])
	minute, _ := strconv.Atoi(parts[2])
	switch half := parts[3]; {
	case hour > 23, minute > 59, half != "" && (hour < 1 || hour > 12):
		return clock{}, refusal
	case len(text) == 1 && hour >= 1 && hour <= latestAmbiguousHour:
		return clock{}, fmt.Errorf("%q could be morning or afternoon; write %dam or %[2]dpm", text, hour)
	case half == "am":
		hour %= 12
	case half == "pm":
		hour = hour%12 + 12
	}
	return clock{hour, minute}, nil
}

// ParseLength reads a duration, in short as 90m or in words as "1 hour and 30 minutes".
func ParseLength(text string) (time.Duration, error) {
	short := spelledUnit().ReplaceAllStringFunc(strings.ReplaceAll(text, " and ", " "), func(spelled string) string {
		parts := spelledUnit().FindStringSubmatch(spelled)
		count := cmp.Or(strings.Trim(parts[1], "an"), "1")
		if weeks, err := strconv.ParseUint(count, 10, 16); err == nil && parts[2] == "week" {
			return fmt.Sprint(7*weeks, "d")
		}
		return count + parts[2][:1]
	})
	length, err := messages.ParseDuration(short)
	if err != nil {
		return 0, fmt.Errorf("%.80q is not a duration such as 15m or \"2 hours\"; %s", text, forms)
	}
	return length.Std(), nil
}
