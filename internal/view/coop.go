package view

import (
	"iter"
	"slices"
	"strings"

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

// ItemFilter selects items. A field that is empty selects any.
type ItemFilter struct {
	State messages.ItemState
	// Search has words that must all be in the id, title, body, project or priority, in any case.
	Search string
	Holder messages.EnrollmentID
}

// CoopItems lists items, oldest first, each with the end of its history.
func CoopItems(r persistence.Reader, filter ItemFilter, page Page[string]) List[messages.ItemDetail] {
	if filter.Holder != "" && filter.State == "" {
		filter.State = messages.ItemHeld
	}
	var from Scanner[messages.Item] = persistence.Items
	selected := page.selection(nil)
	if filter.State != "" {
		from, selected = persistence.ItemsByState, page.selection(persistence.Key{filter.State})
	}
	unlimited := selected
	unlimited.Limit = 0
	words := strings.Fields(strings.ToLower(filter.Search))
	return take(selected, func(yield func(messages.ItemDetail) bool) {
		for item := range from.Scan(r, unlimited) {
			held := filter.Holder == "" || persistence.Bindings.GetOrZero(r, item.BindingID).Enrollment == filter.Holder
			if held && mentions(item, words) && !yield(CoopDetail(r, item, historyInList)) {
				return
			}
		}
	})
}

func mentions(item messages.Item, words []string) bool {
	if len(words) == 0 {
		return true
	}
	text := strings.ToLower(strings.Join([]string{string(item.ID), item.Title, item.Body, string(item.Project), string(item.Priority.Unusual())}, " "))
	return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) })
}

// CoopDetail adds to an item its hold, its obligation, and at most so many of
// its newest replies, reports and events, each list within [MaxListBytes].
func CoopDetail(r persistence.Reader, item messages.Item, history int) messages.ItemDetail {
	detail := messages.ItemDetail{Item: item}
	if binding, found := persistence.Bindings.Get(r, item.BindingID); found {
		detail.Binding, detail.Session = &binding, persistence.Enrollments.GetOrZero(r, binding.Enrollment).Session
		if envelope, sent := persistence.Envelopes.Get(r, binding.Envelope); sent {
			detail.Envelope = &envelope
		}
	}
	if item.Take != nil {
		detail.Session = item.Take.Session
	}
	if item.Hindrance != "" {
		for _, id := range item.Needs {
			if state := persistence.Items.MustGet(r, id).State; state != messages.ItemDone {
				detail.WaitsFor = append(detail.WaitsFor, messages.UnmetNeed{ID: id, State: state})
			}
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
