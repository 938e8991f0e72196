package schedule

import (
	"cmp"
	"fmt"
	"math/bits"
	"strconv"
	"strings"
	"time"

	cron "github.com/netresearch/go-cron"

	"github.com/pippa-runtime/pippa/internal/rules/wordlist"
)

// InWords says the schedule back, with its zone.
func (s Schedule) InWords() string {
	if s.slots == (none{}) {
		return s.words(s.zone)
	}
	return fmt.Sprintf("%s (%s)", s.words(s.zone), strings.Replace(s.zone.String(), "Local", "local time", 1))
}

func (o once) words(zone *time.Location) string {
	return strings.TrimSuffix(o.at.In(zone).Format("once, on Monday 2 January 2006 at 15:04:05"), ":00")
}

func (atStart) words(*time.Location) string { return "each time the node starts" }

func (i interval) words(*time.Location) string {
	var parts []string
	rest := i.period
	for _, unit := range []struct {
		length time.Duration
		name   string
	}{{day, "day"}, {time.Hour, "hour"}, {time.Minute, "minute"}, {time.Second, "second"}, {time.Millisecond, "millisecond"}} {
		switch count := rest / unit.length; {
		case i.period == day:
			// "Every day" would suggest one time of day, which a change of the clocks moves.
			return "every 24 hours"
		case i.period == unit.length:
			return "every " + unit.name
		case count > 0:
			parts = append(parts, wordlist.Count(int(count), unit.name))
		}
		rest %= unit.length
	}
	return "every " + wordlist.And(parts)
}

func (c cronSlots) words(*time.Location) string {
	const mostTimesListed = 4
	minutes, hours := members(c.spec.Minute, 0, 59), members(c.spec.Hour, 0, 23)
	days := c.daysInWords()
	if len(minutes)*len(hours) > mostTimesListed {
		return strings.TrimSuffix(hourlyInWords(minutes, hours)+", "+days, ", every day")
	}
	var times []string
	for _, hour := range hours {
		for _, minute := range minutes {
			times = append(times, fmt.Sprintf("%02d:%02d", hour, minute))
		}
	}
	return days + " at " + wordlist.And(times)
}

func hourlyInWords(minutes, hours []int) string {
	text := "at minute " + rangesInWords(minutes, strconv.Itoa) + " of every hour"
	switch step := evenStep(minutes, 60); {
	case step == 1:
		text = "every minute"
	case step == 60:
		text = "every hour on the hour"
	case step > 1:
		text = fmt.Sprintf("every %d minutes", step)
	}
	first, last := hours[0], hours[len(hours)-1]
	switch step := evenStep(hours, 24); {
	case step == 1:
		return text
	case last-first == len(hours)-1:
		return fmt.Sprintf("%s from %02d:%02d to %02d:%02d", text, first, minutes[0], last, minutes[len(minutes)-1])
	case step > 1 && len(minutes) == 1:
		return fmt.Sprintf("every %d hours from 00:%02d", step, minutes[0])
	default:
		return text + " in the hours " + rangesInWords(hours, strconv.Itoa)
	}
}

func (c cronSlots) daysInWords() string {
	var dates, weekdays []string
	if numbers := members(c.spec.Dom, 1, 31); len(numbers) > 0 && len(numbers) < 31 {
		dates = append(dates, "day "+rangesInWords(numbers, strconv.Itoa))
	}
	for _, constraint := range c.spec.DomConstraints {
		if constraint.Type == cron.DomLastOffset {
			dates = append(dates, fmt.Sprintf("the day %d before the last", constraint.N))
		} else {
			dates = append(dates, "the last day")
		}
	}
	// Monday comes first, and Sunday is both 0 and 7.
	numbers := members(c.spec.Dow|c.spec.Dow&1<<7, 1, 7)
	if len(numbers) > 0 && len(numbers) < 7 {
		named := rangesInWords(numbers, func(day int) string { return time.Weekday(day % 7).String() })
		if named == "Monday to Friday" {
			named = "weekday"
		}
		weekdays = append(weekdays, "every "+named)
	}
	for _, constraint := range c.spec.DowConstraints {
		nth := "last"
		if constraint.N > 0 {
			nth = ordinals[constraint.N-1]
		}
		weekdays = append(weekdays, fmt.Sprintf("the %s %s of the month", nth, time.Weekday(constraint.Weekday%7)))
	}
	text, onWeekdays := wordlist.And(dates), wordlist.And(weekdays)
	fields := strings.Fields(c.text)
	// As in cron, either field is enough unless one of them starts with a star.
	either := !strings.ContainsAny(fields[2][:1]+fields[4][:1], "*?")
	switch {
	case either && (text == "" || onWeekdays == ""):
		text = "every day"
	case text == "":
		text = cmp.Or(onWeekdays, "every day")
	case onWeekdays == "":
		text += " of the month"
	case either:
		text += " of the month, and also " + onWeekdays + ","
	default:
		text += " of the month, if it falls on " + strings.NewReplacer("every ", "a ", " and ", " or ").Replace(onWeekdays) + ","
	}
	return inMonths(text, members(c.spec.Month, 1, 12))
}

func inMonths(days string, months []int) string {
	named := rangesInWords(months, func(month int) string { return time.Month(month).String() })
	which, monthly := strings.CutSuffix(days, " of the month")
	date, notOneDate := strconv.Atoi(strings.TrimPrefix(which, "day "))
	switch {
	case len(months) == 12:
		return days
	case !monthly || strings.Contains(which, " of the month") || strings.Contains(which, "every "):
		return days + " in " + named
	case len(months) == 1 && notOneDate == nil:
		return fmt.Sprintf("every %d %s", date, named)
	default:
		return which + " of " + named
	}
}

func members(set uint64, least, most int) (numbers []int) {
	for set &= 1<<(most+1) - 1<<least; set != 0; set &= set - 1 {
		numbers = append(numbers, bits.TrailingZeros64(set))
	}
	return numbers
}

// evenStep returns the step of numbers that divide a cycle evenly from 0, or else 0.
func evenStep(numbers []int, cycle int) int {
	for i, number := range numbers {
		if number*len(numbers) != i*cycle {
			return 0
		}
	}
	return cycle / len(numbers)
}

// rangesInWords writes three or more neighbours as "a to c".
func rangesInWords(numbers []int, name func(int) string) string {
	var parts []string
	for len(numbers) > 0 {
		run := 1
		for run < len(numbers) && numbers[run] == numbers[0]+run {
			run++
		}
		if run < 3 {
			parts, numbers = append(parts, name(numbers[0])), numbers[1:]
		} else {
			parts, numbers = append(parts, name(numbers[0])+" to "+name(numbers[run-1])), numbers[run:]
		}
	}
	return wordlist.And(parts)
}
