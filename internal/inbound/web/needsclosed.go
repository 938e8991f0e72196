package web

import (
	"net/http"
	"slices"

	"github.com/pippa-runtime/pippa/internal/rules/attention"
	"github.com/pippa-runtime/pippa/internal/view"
	"github.com/pippa-runtime/pippa/persistence"
)

// closedList is what has left "Needs you": the snoozed items, and those that ended last.
type closedList struct {
	heading
	Snoozed, Closed []need
	More            bool
}

func (s *site) loadClosed(_ *http.Request, store persistence.Reader) (closedList, error) {
	snoozed := view.SnoozedNeeds(store, view.Page[string]{Limit: listedNeeds})
	closed := view.ClosedNeeds(store, view.Page[string]{Limit: listedNeeds})
	list := closedList{heading: heading{"Snoozed and closed", tabNeeds}, More: snoozed.More || closed.More}
	for _, item := range snoozed.Items {
		list.Snoozed = append(list.Snoozed, newNeed(store, item.Attention, s.Settings(), false))
	}
	for _, item := range slices.Backward(closed.Items) {
		list.Closed = append(list.Closed, newNeed(store, item.Attention, s.Settings(), false))
	}
	return list, nil
}

// Ending is how a closed item ended.
func (n need) Ending() string { return attention.HowItEnded(n.Closure) }
