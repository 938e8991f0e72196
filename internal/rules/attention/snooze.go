package attention

import (
	"strings"
	"time"

	"github.com/pippa-runtime/pippa/internal/rules/schedule"
	"github.com/pippa-runtime/pippa/messages"
)

const (
	maxSnooze = 366 * 24 * time.Hour
	// morning is when a snooze that names only a day ends.
	morning = "09:00"
)

// SnoozeEnd is when a snooze ends, given its length or its end as the owner wrote it.
func SnoozeEnd(length messages.Duration, until string, now time.Time, zone *time.Location) (time.Time, error) {
	until = strings.TrimSpace(until)
	if (length == 0) == (until == "") {
		return time.Time{}, messages.Invalid.Errorf("give either for, such as 2h, or until, such as monday")
	}
	end, understood := now.Add(length.Std()), true
	if until != "" {
		end, understood = readUntil(until, now.In(zone))
	}
	switch {
	case !understood:
		return time.Time{}, messages.Invalid.Errorf(
			"%.40q is not a time to snooze until; write one like 2h, tomorrow, monday, 18:00, friday 6pm or 2027-03-01T09:00", until)
	case !end.After(now):
		return time.Time{}, messages.Invalid.Errorf("%s is in the past", end.In(zone).Format("2006-01-02 15:04 MST"))
	case end.Sub(now) > maxSnooze:
		return time.Time{}, messages.Invalid.Errorf("a snooze lasts at most %s; acknowledge the item instead", messages.Duration(maxSnooze))
	}
	return end.UTC(), nil
}

// readUntil reads a date and time, a length from now, or a day, a time of day, or both. A weekday is never today.
func readUntil(text string, now time.Time) (time.Time, bool) {
	if at, err := schedule.ParseTime(text, now.Location()); err == nil {
		return at, true
	}
	text = strings.ToLower(strings.Join(strings.Fields(text), " "))
	if length, err := schedule.ParseLength(strings.TrimPrefix(strings.TrimPrefix(text, "in "), "for ")); err == nil {
		return now.Add(length), true
	}
	day, clock, understood := dayAndClock(strings.TrimPrefix(text, "until "))
	if !understood {
		return time.Time{}, false
	}
	on := func(date string) (time.Time, bool) {
		at, err := schedule.ParseTime(date+" "+clock, now.Location())
		return at, err == nil
	}
	for ahead := range 8 {
		date := time.Date(now.Year(), now.Month(), now.Day()+ahead, 0, 0, 0, 0, time.UTC)
		at, valid := on(date.Format(time.DateOnly))
		namesWeekday := len(day) >= len("mon") && strings.HasPrefix(strings.ToLower(date.Weekday().String()), day)
		if day == "" && at.After(now) || day == "today" || day == "tomorrow" && ahead == 1 || namesWeekday && ahead > 0 {
			return at, valid
		}
	}
	return on(day)
}

// dayAndClock splits words such as "friday at 6pm" into the day, which may be empty, and a time such as 18:00.
func dayAndClock(text string) (day, clock string, understood bool) {
	// A number alone could as well be minutes or hours.
	if clock, err := schedule.ParseTimeOfDay(text, false); err == nil && strings.Trim(text, "0123456789") != "" {
		return "", clock, true
	}
	day, said, _ := strings.Cut(strings.Replace(text, "next week", "monday", 1), " ")
	if said == "" || said == "morning" {
		return day, morning, true
	}
	clock, err := schedule.ParseTimeOfDay(strings.TrimPrefix(said, "at "), true)
	return day, clock, err == nil
}

// Snooze hides a live item until a time.
func Snooze(item messages.Attention, until, now time.Time) (messages.Attention, error) {
	if !item.State.Live() {
		return item, messages.Conflict.Errorf("%s has ended (%s), so there is nothing to snooze", item.ID, HowItEnded(item.Closure))
	}
	item.State, item.SnoozedUntil, item.UpdatedAt = messages.AttentionSnoozed, until, now
	return item, nil
}

// Return puts an item back in "Needs you".
func Return(item messages.Attention, now time.Time) messages.Attention {
	item.State, item.Closure, item.SnoozedUntil = messages.AttentionOpen, "", time.Time{}
	item.ReturnedAt, item.UpdatedAt = now, now
	return item
}

// ReturnNotices is the one message for an item that is back from a snooze. It
// goes where the item's first message went, or else to the push channel.
func ReturnNotices(item messages.Attention, settings *messages.Settings) []messages.Notice {
	channel := item.Channel
	if !settings.Channels.Has(channel) {
		channel = settings.Channels.Push
	}
	report := messages.Report{
		Source: item.Source, Name: item.Name, Status: item.Status, Summary: item.Summary, Text: item.Text,
		Reminder: item.Reminder, Link: item.Link, Job: item.Job, Run: item.Run, Push: true,
	}
	if item.Reminder {
		report.Standalone, report.Key = true, string(messages.DoRemind)
	}
	notices := Notices(report, messages.Row{Text: Line(report, settings.BaseURL), Attention: item.ID}, channel)
	for i := range notices {
		notices[i].Returned = true
	}
	return notices
}

// Reopen undoes an acknowledgement or a snooze. Live is the source's live items that can fold.
func Reopen(item messages.Attention, live []messages.Attention, now time.Time) (messages.Attention, error) {
	switch {
	case item.State == messages.AttentionOpen:
		return item, nil
	case item.State == messages.AttentionSnoozed:
		return Return(item, now), nil
	case item.State == messages.AttentionCleared:
		return item, messages.Conflict.Errorf("%s ended by itself (%s); if its cause comes back, so does an item", item.ID, HowItEnded(item.Closure))
	case !item.GoneAt.IsZero() && (!item.GoneAt.After(now) || !mayGoLater(item.Source)):
		return item, messages.Conflict.Errorf("the cause of %s has gone since you closed it; if it comes back, so does an item", item.ID)
	}
	for _, other := range live {
		bothOverflow := len(item.Overflow) > 0 && len(other.Overflow) > 0
		if !item.Standalone && (bothOverflow || other.Status == item.Status && other.Key == item.Key) {
			return item, messages.Conflict.Errorf("%s is already %s about the same thing", other.ID, other.State)
		}
	}
	return Return(item, now), nil
}

// mayGoLater is true of a cause that flaps, and of a spent budget. If any other goes at a time still to come, the clock has gone back.
func mayGoLater(source messages.Source) bool {
	return CanFlap(source) || source == messages.BudgetSource
}
