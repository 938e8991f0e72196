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
	return take(page.selection(nil), shownAs(filter.Scan(r, page), func(item messages.Item) messages.ItemDetail {
		return CoopDetail(r, item, historyInList)
	}))
}

// Scan yields every item that the filter selects, from where the page starts and in its direction.
func (f ItemFilter) Scan(r persistence.Reader, page Page[string]) iter.Seq[messages.Item] {
	if f.Holder != "" && f.State == "" {
		f.State = messages.ItemHeld
	}
	page.Limit = 0
	items := persistence.Items.Scan(r, page.selection(nil))
	if f.State != "" {
		items = persistence.ItemsByState.Scan(r, page.selection(persistence.Key{f.State}))
	}
	return func(yield func(messages.Item) bool) {
		for item := range items {
			held := f.Holder == "" || persistence.Bindings.GetOrZero(r, item.BindingID).Enrollment == f.Holder
			if held && f.Mentioned(item) && !yield(item) {
				return
			}
		}
	}
}

// Mentioned reports whether the item has all the words of the search.
func (f ItemFilter) Mentioned(item messages.Item) bool {
	words := strings.Fields(strings.ToLower(f.Search))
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
