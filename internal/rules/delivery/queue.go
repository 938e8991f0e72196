package delivery

import (
	"cmp"
	"iter"
	"slices"
	"time"

	"github.com/pippa-runtime/pippa/messages"
)

// Queue orders one channel's waiting messages. They go oldest first, but the
// owner who is in a conversation never waits behind jobs. Finding the next
// costs the same however many wait. The zero Queue is empty.
type Queue struct {
	answers, reminders, rest entries
}

type entry struct {
	id       messages.DeliveryID
	queuedAt time.Time
	faults   int
}

// entries is sorted by id.
type entries []entry

func byID(e entry, id messages.DeliveryID) int {
	return cmp.Or(cmp.Compare(len(e.id), len(id)), cmp.Compare(e.id, id))
}

// Conversational reports whether the owner is waiting for notices of this kind.
func Conversational(kind messages.NoticeKind) bool {
	return kind == messages.NoticeAnswer || kind == messages.NoticeApproval
}

func (q *Queue) listFor(kind messages.NoticeKind) *entries {
	switch {
	case Conversational(kind):
		return &q.answers
	case kind == messages.NoticeReminder:
		return &q.reminders
	default:
		return &q.rest
	}
}

// Put adds a message, or brings its entry up to date.
func (q *Queue) Put(d messages.Delivery) {
	list, updated := q.listFor(d.Notice.Kind), entry{d.ID, d.QueuedAt, d.Faults}
	if at, found := slices.BinarySearchFunc(*list, d.ID, byID); found {
		(*list)[at] = updated
	} else {
		*list = slices.Insert(*list, at, updated)
	}
}

// Remove takes a message out, if it is in.
func (q *Queue) Remove(d messages.Delivery) {
	list := q.listFor(d.Notice.Kind)
	switch at, found := slices.BinarySearchFunc(*list, d.ID, byID); {
	case !found:
	case at == 0:
		*list = (*list)[1:]
	default:
		*list = slices.Delete(*list, at, at+1)
	}
}

// Len is how many messages wait.
func (q *Queue) Len() int { return len(q.answers) + len(q.reminders) + len(q.rest) }

// due yields the messages that may go now, in the order they should.
func (q *Queue) due(quiet bool) iter.Seq[entry] {
	return func(yield func(entry) bool) {
		answers, reminders, rest := q.answers, q.reminders, q.rest
		if quiet {
			rest = nil
		}
		for len(answers)+len(reminders)+len(rest) > 0 {
			from := &rest
			if len(answers) > 0 {
				from = &answers
			} else if len(reminders) > 0 && (len(rest) == 0 || byID(reminders[0], rest[0].id) < 0) {
				from = &reminders
			}
			if !yield((*from)[0]) {
				return
			}
			*from = (*from)[1:]
		}
	}
}

// Next returns the message that goes next.
func (q *Queue) Next(quiet bool) (messages.DeliveryID, bool) {
	for first := range q.due(quiet) {
		return first.id, true
	}
	return "", false
}

// NextInstead returns the message to try in place of one that keeps failing, to learn
// whether that one or the channel is at fault. It is the first with the fewest faults.
func (q *Queue) NextInstead(failing messages.DeliveryID, quiet bool) (messages.DeliveryID, bool) {
	var best entry
	for other := range q.due(quiet) {
		if other.id != failing && (best.id == "" || other.faults < best.faults) {
			best = other
		}
		if best.id != "" && best.faults == 0 {
			break
		}
	}
	return best.id, best.id != ""
}

// Age is how long the oldest message that may go now has waited.
func (q *Queue) Age(now time.Time, quiet bool) time.Duration {
	lists := []entries{q.answers, q.reminders}
	if !quiet {
		lists = append(lists, q.rest)
	}
	var age time.Duration
	for _, list := range lists {
		if len(list) > 0 {
			age = max(age, now.Sub(list[0].queuedAt))
		}
	}
	return age
}

// QueuedBefore lists the messages that have waited since before an instant.
func (q *Queue) QueuedBefore(instant time.Time) []messages.DeliveryID {
	var ids []messages.DeliveryID
	for waiting := range q.due(false) {
		if waiting.queuedAt.Before(instant) {
			ids = append(ids, waiting.id)
		}
	}
	return ids
}

// Quiet reports whether an instant is within the owner's quiet hours.
func Quiet(settings *messages.Settings, now time.Time) bool {
	hours := settings.Channels.QuietHours
	if hours == nil {
		return false
	}
	hour, minute, _ := now.In(settings.Zone).Clock()
	minute += 60 * hour
	if hours.From <= hours.Until {
		return hours.From <= minute && minute < hours.Until
	}
	return hours.From <= minute || minute < hours.Until
}
