package attention

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/pippa-runtime/pippa/messages"
)

const (
	// maxOpenPerSource items from one source get a line each; the rest share one.
	maxOpenPerSource = 5
	// maxOverflowEntries keeps one item's record small. Older entries are still
	// counted, and their runs or reports keep them in full.
	maxOverflowEntries = 500

	overflowSummary = "More needs you than is worth a line each. The rest are listed together in Needs you."
)

// Fold returns the item that a report opens or adds to. open is the source's
// open items that can fold. A new item has no id yet.
func Fold(report messages.Report, open []messages.Attention) (messages.Attention, messages.Telling) {
	fresh := messages.Attention{
		State: messages.AttentionOpen, Source: report.Source, Name: plainName(report), Status: report.Status,
		Summary: summaryOf(report), Count: 1, Key: foldKey(report), Standalone: report.Standalone,
		Text: plainWords(report), Reminder: report.Reminder, Link: report.Link, Job: report.Job, Run: report.Run,
	}
	if report.Standalone {
		return fresh, messages.Told
	}
	if report.Shared != "" && report.Shared == report.Source {
		fresh.Shared = true
		fresh.Causes = causesOf(fresh)
	}
	var overflow *messages.Attention
	single := 0
	for _, item := range open {
		switch {
		case len(item.Overflow) > 0:
			overflow = &item
		case item.Status == fresh.Status && item.Key == fresh.Key:
			return foldInto(item, fresh), messages.Folded
		default:
			single++
		}
	}
	switch {
	case overflow != nil && (single >= maxOpenPerSource || entryFor(overflow.Overflow, fresh) >= 0):
		return addToOverflow(*overflow, fresh), messages.Overflowed
	case single >= maxOpenPerSource:
		opened := fresh
		opened.Count, opened.Key = 0, ""
		return addToOverflow(opened, fresh), messages.OverflowOpened
	default:
		return fresh, messages.Told
	}
}

// foldKey is what two reports must share to fold. A long one ends in a digest of
// the whole, so that summaries which differ only at the end do not fold.
func foldKey(report messages.Report) string {
	key := Clean(report.Summary)
	if report.Status.Failure() {
		key = cmp.Or(report.Key, key)
	}
	if short := cut(key, maxSummary); short != key {
		return short + "…" + messages.Digest(key)
	}
	return key
}

func entryFor(entries []messages.OverflowEntry, outcome messages.Attention) int {
	return slices.IndexFunc(entries, func(entry messages.OverflowEntry) bool {
		return entry.Status == outcome.Status && entry.Key == outcome.Key
	})
}

func addToOverflow(item, outcome messages.Attention) messages.Attention {
	entries := slices.Clone(item.Overflow)
	if at := entryFor(entries, outcome); at >= 0 {
		entries[at].Count++
		entries[at].Summary, entries[at].Text, entries[at].Run = outcome.Summary, ownWords(outcome), outcome.Run
	} else {
		item.LastEntry++
		entries = append(entries, messages.OverflowEntry{
			Number: item.LastEntry, Status: outcome.Status, Summary: outcome.Summary, Text: ownWords(outcome),
			Key: outcome.Key, Count: 1, Run: outcome.Run,
		})
	}
	item.Overflow = entries[max(len(entries)-maxOverflowEntries, 0):]
	item.Count++
	item.Link, item.Run = outcome.Link, outcome.Run
	return describeOverflow(item)
}

func describeOverflow(item messages.Attention) messages.Attention {
	newest := item.Overflow[len(item.Overflow)-1]
	item.Status = newest.Status
	item.Summary = cut(fmt.Sprintf("%d more, most recently: %s", item.Count, newest.Summary), maxSummary)
	item.Text = fmt.Sprintf("%d more, most recently: %s", item.Count, newest.Words())
	return item
}
