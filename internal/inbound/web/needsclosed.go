package web

import (
	"net/http"

	"github.com/pippa-runtime/pippa/internal/rules/attention"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

// closedList is what has left "Needs you": the snoozed items, and those that have ended, latest first.
type closedList struct {
	heading
	Snoozed, Closed []need
	SnoozedCount    int
	// MoreSnoozed and MoreClosed are the addresses where each list goes on. Such a page has only that list, and is Later.
	MoreSnoozed, MoreClosed string
	Later                   bool
}

func (s *site) loadClosed(r *http.Request, store persistence.Reader) (closedList, error) {
	after, before := r.URL.Query().Get("after"), r.URL.Query().Get("before")
	list := closedList{
		heading: heading{"Snoozed and closed", tabNeeds}, Later: after != "" || before != "",
		SnoozedCount: persistence.SnoozedAttention.Tally(store, persistence.Range{}),
	}
	snoozed, closed, room := persistence.Range{}, persistence.Range{Reverse: true}, listBytes/2
	if after != "" {
		snoozed.After, room = persistence.Key{after}, listBytes
	}
	if before != "" {
		closed.Before, room = persistence.Key{persistence.Attention.GetOrZero(store, before).UpdatedAt, before}, listBytes
	}
	cards := func(index *persistence.Index[messages.Attention], selected persistence.Range, cursor string) (listed []need, more string) {
		left := room
		for item := range index.Scan(store, selected) {
			if left <= 0 {
				return listed, address("/needs/closed", cursor, string(listed[len(listed)-1].ID))
			}
			card := newNeed(store, item, s.Settings(), false)
			listed, left = append(listed, card), left-card.weight
		}
		return listed, ""
	}
	if before == "" {
		list.Snoozed, list.MoreSnoozed = cards(persistence.SnoozedAttention, snoozed, "after")
	}
	if after == "" {
		list.Closed, list.MoreClosed = cards(persistence.ClosedAttention, closed, "before")
	}
	return list, nil
}

// Ending is how a closed item ended.
func (n need) Ending() string { return attention.HowItEnded(n.Closure) }
