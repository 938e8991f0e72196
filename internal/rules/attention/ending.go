package attention

import (
	"cmp"
	"slices"
	"time"

	"github.com/pippa-runtime/pippa/messages"
)

// Clear ends an item whose cause has gone.
func Clear(item messages.Attention, how messages.Closure, now time.Time) messages.Attention {
	item.State, item.Closure, item.UpdatedAt = messages.AttentionCleared, how, now
	item.SnoozedUntil, item.GoneAt = time.Time{}, time.Time{}
	return item
}

// Acknowledge closes an item for the owner or, with an entry's number, that entry of an overflow item.
func Acknowledge(item messages.Attention, entry int, answered bool, now time.Time) (messages.Attention, error) {
	if entry < 0 || entry > item.LastEntry {
		return item, messages.NotFound.Errorf("%s has no entry %d; `pippa needs` lists them", item.ID, entry)
	}
	if !item.State.Live() {
		return item, nil
	}
	item.UpdatedAt = now
	if entry != 0 {
		rest, emptied := withoutEntries(item, func(listed messages.OverflowEntry) bool { return listed.Number == entry })
		if !emptied {
			return rest, nil
		}
	}
	item.State, item.Closure, item.SnoozedUntil = messages.AttentionAcknowledged, messages.ClosedAcknowledged, time.Time{}
	if answered {
		item.Closure = messages.ClosedAnswered
	}
	return item, nil
}

// withoutEntries removes some entries of an overflow item. If that would leave none, it says so and removes none.
func withoutEntries(item messages.Attention, goes func(messages.OverflowEntry) bool) (rest messages.Attention, emptied bool) {
	kept := slices.DeleteFunc(slices.Clone(item.Overflow), goes)
	if len(kept) == 0 {
		return item, true
	}
	for _, entry := range item.Overflow {
		if goes(entry) {
			item.Count -= entry.Count
		}
	}
	item.Overflow = kept
	return describeOverflow(item), false
}

// ApplyRecovery applies the news that its source's cause has gone to a live or an
// acknowledged item, and reports whether the item changed. An acknowledged one
// only notes it, so that it is not reopened. With notBefore set, the source is
// flapping, and the item waits for that time.
func ApplyRecovery(item messages.Attention, recovery messages.Recovery, notBefore, now time.Time) (messages.Attention, bool) {
	switch {
	case item.Standalone, !recovery.All && !item.HoldsFailure():
		return item, false
	case !notBefore.IsZero():
		changed := !item.GoneAt.Equal(notBefore)
		item.GoneAt = notBefore
		return item, changed
	}
	rest, emptied := withoutEntries(item, func(entry messages.OverflowEntry) bool { return entry.Status.Failure() })
	if !recovery.All && !emptied {
		rest.Flapping, rest.GoneAt = false, time.Time{}
		return rest, true
	}
	if !item.State.Live() {
		item.GoneAt = now
		return item, true
	}
	return Clear(item, cmp.Or(recovery.Closure, messages.ClosedRecovered), now), true
}

// Leave takes a job that has recovered, or was removed, off a shared item, and
// reports whether the item changed. The item shows a job that it still lists, and ends with its last.
func Leave(item messages.Attention, recovery messages.Recovery, now time.Time) (messages.Attention, bool) {
	rest := slices.DeleteFunc(slices.Clone(item.Causes), func(cause messages.FoldedCause) bool { return cause.Job.Source() == recovery.Source })
	switch {
	case len(rest) == len(item.Causes), !item.GoneAt.IsZero():
		return item, false
	case len(rest) == 0:
		return Clear(item, cmp.Or(recovery.Closure, messages.ClosedRecovered), now), true
	}
	item.Causes = rest
	if item.Job.Source() == recovery.Source {
		next := rest[0]
		item.Job, item.Name, item.Summary, item.Text = next.Job, next.Name, next.Summary, next.Words()
		item.Link, item.Run = next.Job.Conversation().Page(), ""
	}
	return item, true
}

// AtItsTime is a live item once the time that it waited for has come: that of
// its cause's end, or of its snooze's. It reports whether it is back from a snooze.
func AtItsTime(item messages.Attention, now time.Time) (_ messages.Attention, returned bool) {
	if !item.GoneAt.IsZero() && !item.GoneAt.After(now) {
		recovery := messages.Recovery{Closure: messages.ClosedExpired}
		if CanFlap(item.Source) {
			recovery.Closure = messages.ClosedRecovered
		}
		item.GoneAt = time.Time{}
		item, _ = ApplyRecovery(item, recovery, time.Time{}, now)
	}
	if item.State == messages.AttentionSnoozed && !item.SnoozedUntil.After(now) {
		return Return(item, now), true
	}
	return item, false
}

// HowItEnded says in a few words how an item was closed.
func HowItEnded(closure messages.Closure) string {
	switch closure {
	case messages.ClosedAcknowledged:
		return "you acknowledged it"
	case messages.ClosedAnswered:
		return "you answered it"
	case messages.ClosedRecovered:
		return "it recovered"
	case messages.ClosedMended:
		return "its cause was mended"
	case messages.ClosedWorkEnded:
		return "its work ended"
	case messages.ClosedJobRemoved:
		return "its job was removed"
	case messages.ClosedExpired:
		return "its time passed"
	}
	return string(closure)
}

// OnlyAbout reports whether the item is about this job and no other.
func OnlyAbout(item messages.Attention, job messages.JobID) bool {
	if !item.Shared {
		return item.Job == job
	}
	return !slices.ContainsFunc(item.Causes, func(cause messages.FoldedCause) bool { return cause.Job != job })
}
