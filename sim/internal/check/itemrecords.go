package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pippa-runtime/pippa/messages"
)

// ItemIsTrue is the invariant that an item of "Needs you", its line and its run agree on what has happened.
const ItemIsTrue Invariant = "item-is-true"

func (c *Checker) checkItemRecord(item, was messages.Attention, batch commit) {
	problem := c.itemProblem(item, was)
	if problem == "" && len(item.Overflow) > 0 {
		problem = overflowProblem(item)
	}
	if problem == "" && item.Seq != was.Seq {
		problem = lineProblem(item, batch)
	}
	if problem != "" {
		c.Fail(ItemIsTrue, "%s (%s, %s) %s", item.ID, item.Source, item.State, problem)
	}
}

func (c *Checker) itemProblem(item, was messages.Attention) string {
	byOwner := item.Closure == "acknowledged" || item.Closure == "answered"
	switch {
	case item.Name == "" || item.Summary == "" || item.Text == "" || item.Link == "":
		return "lacks its name, its words or its link"
	case was.ID == "" && (item.State != "open" || item.Count != 1 || !c.isNow(item.CreatedAt)):
		return "did not start now, open and with a count of one"
	case was.ID != "" && !item.CreatedAt.Equal(was.CreatedAt):
		return "has changed the time at which it opened"
	case (item.State != was.State || item.Count > was.Count && isLive(item)) && !c.isNow(item.UpdatedAt):
		return "has changed, and does not say when"
	case isLive(item) != (item.Closure == ""), item.State == "acknowledged" && !byOwner:
		return fmt.Sprintf("says that it ended as %q", item.Closure)
	case (item.State == "snoozed") == item.SnoozedUntil.IsZero(), item.State == "cleared" && !item.GoneAt.IsZero():
		return "waits for a time that does not fit its state"
	case item.State == "open" && (was.State == "snoozed" || was.State == "acknowledged") && !c.isNow(item.ReturnedAt):
		return "has come back, and does not say when"
	case item.HeldBack && (item.Seq != 0 || item.Channel != "" && item.ReturnedAt.IsZero()):
		return "says that a storm held it back, and has a line or a message"
	default:
		return ""
	}
}

func overflowProblem(item messages.Attention) string {
	const mostEntries = 500
	counted, number := 0, 0
	for _, entry := range item.Overflow {
		if entry.Number <= number || entry.Number > item.LastEntry {
			return "has used an entry's number twice"
		}
		counted, number = counted+entry.Count, entry.Number
	}
	newest := item.Overflow[len(item.Overflow)-1]
	switch {
	case counted != item.Count && item.LastEntry <= mostEntries:
		return fmt.Sprintf("counts %d outcomes, and its entries %d", item.Count, counted)
	case item.Status != newest.Status || !strings.HasPrefix(item.Summary, fmt.Sprint(item.Count, " more")) || !strings.HasSuffix(item.Text, newest.Words()):
		return "does not show its count and its newest entry"
	default:
		return ""
	}
}

func lineProblem(item messages.Attention, batch commit) string {
	at := slices.IndexFunc(batch.rows, func(row messages.Row) bool { return row.Conversation == messages.Master && row.Seq == item.Seq })
	if at < 0 {
		return "names a line that was not written with it"
	}
	if line := batch.rows[at]; line.Attention != item.ID || line.Link != item.Link || line.Run != item.Run || !strings.HasPrefix(line.Plain, item.Name) {
		return "has a line that is about something else"
	}
	var sentBy messages.Channel
	for _, handover := range batch.handed {
		if handover.Notice != nil && handover.Notice.Attention == item.ID {
			sentBy = handover.Notice.Channel
		}
	}
	if sentBy != "" && item.Channel != sentBy {
		return fmt.Sprintf("sent a message by %s, and says %q", sentBy, item.Channel)
	}
	return ""
}

// checkAftermath wants a run to record what Master Chief did with its report or its recovery.
func (c *Checker) checkAftermath(done messages.Run, batch commit) {
	for _, taken := range batch.taken {
		switch {
		case taken.Report != nil && taken.Report.Run == done.ID:
			lined := slices.ContainsFunc(batch.rows, func(row messages.Row) bool { return row.Attention == done.Attention })
			if c.items[done.Attention].ID == "" || done.Telling == "" || done.Telling.MadeRow() != lined {
				c.Fail(ItemIsTrue, "%s says that it was %q in %q; it has a line: %t", done.ID, done.Telling, done.Attention, lined)
			}
		case taken.Recovery != nil && taken.Recovery.Run == done.ID:
			c.checkCleared(done, batch.items)
		}
	}
}

func (c *Checker) checkCleared(done messages.Run, changed []messages.Attention) {
	for _, item := range changed {
		if item.Source != done.Job.Source() {
			continue
		}
		if slices.Contains(done.Cleared, item.ID) != (item.State == "cleared") || slices.Contains(done.KeptOpen, item.ID) != (isLive(item) && !item.GoneAt.IsZero()) {
			c.Fail(ItemIsTrue, "%s left %s %s, and says that it cleared %v and kept %v open", done.ID, item.ID, item.State, done.Cleared, done.KeptOpen)
		}
	}
}

// closedAsAsked reports whether an acknowledged item or entry has gone from "Needs you".
func (c *Checker) closedAsAsked(sent *messages.Acknowledge) bool {
	id, entry := sent.ID.Split()
	item, entry := c.items[id], max(entry, sent.Entry)
	listed := entry == 0 || slices.ContainsFunc(item.Overflow, func(left messages.OverflowEntry) bool { return left.Number == entry })
	_, isCall := c.approvals[id]
	return (!isLive(item) || !listed) && (!isCall || !c.awaitingApproval[c.approvals[id].Turn])
}
