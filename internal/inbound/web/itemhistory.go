package web

import (
	"slices"
	"time"

	"github.com/pippa-runtime/pippa/messages"
)

// An item's page shows this much of its history until the owner asks for all of it.
const (
	historyEntries  = 30
	historyBytes    = 8 << 10
	progressEntries = 3
)

// historyEntry is a reply, a report or an event. The newest of a run of progress reports stands for the run.
type historyEntry struct {
	ID       string
	At       time.Time
	Who, Did string
	Text     string
	// Written is set for replies and reports.
	Written bool
	// Unread is set for a reply that has yet to reach the worker.
	Unread bool
	// Progress holds the run, newest first, and Reports counts it.
	Progress []historyEntry
	Reports  int
}

// itemHistory lists the newest first.
func itemHistory(item messages.ItemDetail) []historyEntry {
	var all []historyEntry
	for _, report := range item.Reports {
		entry := historyEntry{ID: string(report.ID), At: report.At, Who: actorName(report.Worker), Did: reportWords[report.Kind], Text: report.Text, Written: true}
		if report.Kind == messages.WorkProgress {
			entry.Progress, entry.Reports, entry.Text = []historyEntry{entry}, 1, ""
		}
		all = append(all, entry)
	}
	for _, reply := range item.Replies {
		unread := item.Binding != nil && slices.Contains(item.Binding.UnreadReplies(), reply.ID)
		all = append(all, historyEntry{ID: string(reply.ID), At: reply.At, Who: actorName(reply.Author), Did: "replied", Text: reply.Text, Written: true, Unread: unread})
	}
	for _, event := range item.Events {
		// A reply or report stands for its own event.
		if event.Action != messages.DeedReply && event.Action != messages.DeedReport {
			all = append(all, historyEntry{ID: string(event.ID), At: event.At, Who: actorName(event.Actor), Did: didWords(event.Action), Text: event.Reason})
		}
	}
	slices.SortStableFunc(all, func(a, b historyEntry) int { return a.At.Compare(b.At) })
	return foldProgress(all)
}

func foldProgress(oldestFirst []historyEntry) []historyEntry {
	var folded []historyEntry
	for _, entry := range slices.Backward(oldestFirst) {
		if last := len(folded) - 1; last >= 0 && entry.Reports > 0 && folded[last].Reports > 0 && folded[last].Who == entry.Who {
			// The run keeps the id of its first report, so that its fold stays open as it grows.
			folded[last].ID = entry.ID
			folded[last].Progress = append(folded[last].Progress, entry.Progress...)
			folded[last].Reports++
		} else {
			folded = append(folded, entry)
		}
	}
	return folded
}

// abridge keeps the newest part of a history, and reports whether it left anything out.
func abridge(history []historyEntry) (kept []historyEntry, cut bool) {
	room := historyBytes
	fit := func(text *string, limit int) {
		short := shorten(*text, limit)
		cut, room, *text = cut || short != *text, room-len(short), short
	}
	for i := range history {
		entry := &history[i]
		fit(&entry.Text, excerptBytes/2)
		cut = cut || entry.Reports > progressEntries
		entry.Progress = entry.Progress[:min(entry.Reports, progressEntries)]
		for j := range entry.Progress {
			fit(&entry.Progress[j].Text, briefBytes)
		}
		if room < 0 || i == historyEntries {
			return history[:i], true
		}
	}
	return history, cut
}
