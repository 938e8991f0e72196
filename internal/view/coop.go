package view

import (
	"iter"
	"slices"

	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

// How many of an item's newest replies, reports and events are shown.
const (
	historyInList  = 10
	MaxItemHistory = 1000
)

// CoopItem returns an item with its hold, its obligation and its history.
func CoopItem(r persistence.Reader, id messages.ItemID) (messages.ItemDetail, bool) {
	item, found := persistence.Items.Get(r, id)
	if !found {
		return messages.ItemDetail{}, false
	}
	return CoopDetail(r, item, MaxItemHistory), true
}

// CoopItems lists items, oldest first, each with the end of its history. An empty state means any.
func CoopItems(r persistence.Reader, state messages.ItemState, page Page[string]) []messages.ItemDetail {
	var items []messages.Item
	if state == "" {
		items = Select(r, persistence.Items, page)
	} else {
		items = Select(r, persistence.ItemsByState, page, state)
	}
	details := make([]messages.ItemDetail, len(items))
	for i, item := range items {
		details[i] = CoopDetail(r, item, historyInList)
	}
	return details
}

// CoopDetail adds to an item its hold, its obligation, and at most so many of
// its newest replies, reports and events.
func CoopDetail(r persistence.Reader, item messages.Item, history int) messages.ItemDetail {
	detail := messages.ItemDetail{Item: item}
	if binding, found := persistence.Bindings.Get(r, item.BindingID); found {
		detail.Binding = &binding
		if envelope, sent := persistence.Envelopes.Get(r, binding.Envelope); sent {
			detail.Envelope = &envelope
		}
	}
	own := persistence.Range{Prefix: persistence.Key{item.ID}, Reverse: true}
	if obligation, owed := persistence.First(persistence.ObligationsByItem.Scan(r, own)); owed {
		detail.Obligation = &obligation
	}
	detail.Replies = endOfHistory(persistence.ItemReplies.Scan(r, own), history, &detail.Abridged)
	detail.Reports = endOfHistory(persistence.WorkReports.Scan(r, own), history, &detail.Abridged)
	detail.Events = endOfHistory(persistence.CoopEvents.Scan(r, own), history, &detail.Abridged)
	return detail
}

func endOfHistory[V any](newestFirst iter.Seq[V], limit int, abridged *bool) []V {
	kept := []V{}
	for record := range newestFirst {
		if len(kept) == limit {
			*abridged = true
			break
		}
		kept = append(kept, record)
	}
	slices.Reverse(kept)
	return kept
}

// CoopRole returns the Coop chief's role, bound or not.
func CoopRole(r persistence.Reader) messages.CoopRole {
	role := persistence.CoopRole.GetOrZero(r)
	if role.Authority == nil {
		role.Authority = []messages.Action{}
	}
	return role
}
