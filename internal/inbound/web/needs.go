package web

import (
	"net/http"
	"time"

	"github.com/pippa-runtime/pippa/internal/view"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

const (
	listedNeeds = 15
	listedStuck = 3
)

// needsList is a page of "Needs you". Items are oldest first, so that a new
// one never moves a button from under the owner's finger.
type needsList struct {
	heading
	Count     int
	Approvals []messages.Approval
	Items     []need
	// After is where this page starts, and Next where the one after it does.
	After, Next messages.AttentionID
	Stuck       []messages.Delivery
	StuckCount  int
	Today       day
}

func (s *site) needs(store persistence.Reader, after messages.AttentionID) needsList {
	list := needsList{
		heading: heading{"Needs you", tabNeeds}, Count: view.NeedCount(store), After: after,
		Approvals: view.ListOf(store, persistence.Approvals, view.Page[string]{Limit: listedNeeds}).Items,
		Today:     s.days(store, time.Now(), 1)[0],
	}
	for _, item := range view.Select(store, persistence.OpenAttention, view.Page[messages.AttentionID]{After: after, Limit: listedNeeds + 1}) {
		if len(list.Items) == listedNeeds {
			list.Next = list.Items[listedNeeds-1].ID
			break
		}
		list.Items = append(list.Items, newNeed(store, item, s.Settings(), false))
	}
	list.addStuck(store)
	return list
}

// addStuck lists the messages that a channel would not take, or may not have.
func (l *needsList) addStuck(store persistence.Reader) {
	for _, state := range []messages.DeliveryState{messages.DeliveryUndeliverable, messages.DeliveryUncertain} {
		l.StuckCount += persistence.DeliveriesByState.Tally(store, persistence.Under(state))
		l.Stuck = append(l.Stuck, view.Select(store, persistence.DeliveriesByState, view.Page[string]{Limit: listedStuck}, state)...)
	}
}

func (s *site) loadNeeds(r *http.Request, store persistence.Reader) (needsList, error) {
	return s.needs(store, messages.AttentionID(r.URL.Query().Get("after"))), nil
}

func loadNeedsCount(_ *http.Request, store persistence.Reader) (int, error) {
	return view.NeedCount(store), nil
}
