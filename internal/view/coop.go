package view

import (
	"iter"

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
func CoopItems(r persistence.Reader, state messages.ItemState, page Page[string]) List[messages.ItemDetail] {
	detail := func(item messages.Item) messages.ItemDetail { return CoopDetail(r, item, historyInList) }
	if state == "" {
		return listAs(r, persistence.Items, page.selection(nil), detail)
	}
	return listAs(r, persistence.ItemsByState, page.selection(persistence.Key{state}), detail)
}

// CoopDetail adds to an item its hold, its obligation, and at most so many of
// its newest replies, reports and events, each list within [MaxListBytes].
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
	if item.Verification != "" {
		detail.Verifications = endOfHistory(persistence.Verifications.Scan(r, own), verificationsIn(history), &detail.Abridged)
	}
	return detail
}

// verificationsIn gives a list only the newest, since each holds an output and a diff.
func verificationsIn(history int) int {
	if history <= historyInList {
		return min(history, 1)
	}
	return history
}

func endOfHistory[V any](newestFirst iter.Seq[V], limit int, abridged *bool) []V {
	if limit == 0 {
		_, some := persistence.First(newestFirst)
		*abridged = *abridged || some
		return []V{}
	}
	kept := take(persistence.Range{Reverse: true, Limit: limit}, newestFirst)
	*abridged = *abridged || kept.More
	return kept.Items
}

// CoopRole returns the Coop chief's role, bound or not.
func CoopRole(r persistence.Reader) messages.CoopRole {
	role := persistence.CoopRole.GetOrZero(r)
	if role.Authority == nil {
		role.Authority = []messages.Action{}
	}
	return role
}
