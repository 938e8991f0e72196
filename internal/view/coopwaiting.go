package view

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/pippa-runtime/pippa/internal/rules/coop"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

// CoopStall says why no review could run now, if none could.
func CoopStall(r persistence.Reader, settings *messages.Settings, now time.Time) messages.Stall {
	pace := persistence.CoopPace.GetOrZero(r)
	budgetSpent := pace.Stall == messages.StallBudget && pace.Day == settings.DayOf(now)
	return coop.StallAt(now, settings, CoopRole(r), pace, budgetSpent)
}

// WaitingOnOwner lists the items that only the owner can move on: workers' work before
// what is not started, then the most urgent, then the one that has waited longest.
func WaitingOnOwner(r persistence.Reader, stall messages.Stall) []messages.Item {
	var waiting []messages.Item
	for owed := range persistence.Obligations.Scan(r, persistence.Range{}) {
		if item := persistence.Items.MustGet(r, owed.Item); WaitsOnOwner(r, item, owed, stall) {
			waiting = append(waiting, item)
		}
	}
	slices.SortStableFunc(waiting, func(a, b messages.Item) int {
		return cmp.Or(cmp.Compare(a.State, b.State), cmp.Compare(a.Priority.Rank(), b.Priority.Rank()), a.UpdatedAt.Compare(b.UpdatedAt))
	})
	return waiting
}

// WaitsOnOwner reports whether the item belongs in [WaitingOnOwner].
func WaitsOnOwner(r persistence.Reader, item messages.Item, owed messages.Obligation, stall messages.Stall) bool {
	switch {
	case owed.Parked, strings.HasPrefix(item.Told, fmt.Sprintf("%s/%d/", owed.Cause, item.Generation)):
		return true
	case owed.Cause == messages.CauseBlocked:
		return !ownerRepliedSince(r, persistence.WorkReports.GetOrZero(r, item.ID, owed.Report))
	case owed.Cause == messages.CauseFinal:
		return stall != ""
	}
	return owed.Cause == messages.CauseProtected || owed.Cause == messages.CauseStranded
}

func ownerRepliedSince(r persistence.Reader, report messages.WorkReport) bool {
	for reply := range persistence.ItemReplies.Scan(r, persistence.Range{Prefix: persistence.Key{report.Item}, Reverse: true}) {
		if reply.At.Before(report.At) {
			break
		}
		if reply.Author == messages.Owner {
			return true
		}
	}
	return false
}

// MessageToOwner is what the Coop chief or the engine said when it last put the item to the owner, if that still stands.
func MessageToOwner(r persistence.Reader, item messages.Item, owed messages.Obligation) string {
	for event := range persistence.CoopEvents.Scan(r, persistence.Range{Prefix: persistence.Key{item.ID}, Reverse: true}) {
		action := messages.Action(event.Action)
		if action == messages.ActionDefer {
			continue
		}
		if action != messages.ActionPark && action != messages.ActionEscalate {
			break
		}
		for _, decision := range persistence.Reviews.GetOrZero(r, event.Review).Decisions {
			if decision.Obligation == owed.ID {
				return cmp.Or(strings.TrimSpace(decision.Message), event.Reason)
			}
		}
		return event.Reason
	}
	return ""
}
