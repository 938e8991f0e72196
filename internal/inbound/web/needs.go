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
	// A list of cards ends once it has about this many bytes, in the dock and on a page of its own.
	dockBytes = 20 << 10
	listBytes = 50 << 10
)

// needKind narrows "Needs you".
type needKind string

var needKinds = []struct {
	show  needKind
	label string
}{{"", "All"}, {"questions", "Questions"}, {"failures", "Failures"}, {"reminders", "Reminders"}}

func kindOfNeed(item messages.Attention) needKind {
	switch {
	case item.Reminder:
		return "reminders"
	case item.Status == messages.Question, item.Status == messages.ApprovalRequired:
		return "questions"
	default:
		return "failures"
	}
}

// needsList is a page of "Needs you". Items are oldest first, so that a new
// one never moves a button from under the owner's finger.
type needsList struct {
	heading
	Docked    bool
	Count     int
	Filters   []filterLink
	Approvals []messages.Approval
	Storm     *stormGroup
	Items     []need
	// First and Next are the addresses of other pages, if there are any.
	First, Next string
	Stuck       []messages.Delivery
	StuckCount  int
	Today       day
}

// needs is the list as it is docked beside Master Chief.
func (s *site) needs(store persistence.Reader, after messages.AttentionID) needsList {
	list := s.listNeeds(store, after, "", dockBytes)
	list.Docked = true
	return list
}

func (s *site) listNeeds(store persistence.Reader, after messages.AttentionID, show needKind, room int) needsList {
	list := needsList{heading: heading{"Needs you", tabNeeds}, Count: view.NeedCount(store), Today: s.days(store, time.Now(), 1)[0]}
	storm := newStormGroup(view.OpenStorm(store))
	open := persistence.Range{}
	if after != "" {
		open.After, list.First = persistence.Key{after}, address("/needs", "show", string(show))
	}
	if after == "" && (show == "" || show == "questions") {
		list.Approvals = view.ListOf(store, persistence.Approvals, view.Page[string]{Limit: listedNeeds}).Items
	}
	if after == "" && (show == "" || show == "failures") && len(storm.Failures) > 0 {
		list.Storm = &storm
	}
	for item := range persistence.OpenAttention.Scan(store, open) {
		if storm.has[item.ID] || show != "" && kindOfNeed(item) != show {
			continue
		}
		if room <= 0 {
			list.Next = address("/needs", "show", string(show), "after", string(list.Items[len(list.Items)-1].ID))
			break
		}
		card := newNeed(store, item, s.Settings(), false)
		list.Items, room = append(list.Items, card), room-card.weight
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
	show := needKind(r.URL.Query().Get("show"))
	list := s.listNeeds(store, messages.AttentionID(r.URL.Query().Get("after")), show, listBytes)
	if show != "" || list.Count > listedNeeds {
		for _, kind := range needKinds {
			list.Filters = append(list.Filters, filterLink{Label: kind.label, Link: address("/needs", "show", string(kind.show)), Chosen: kind.show == show})
		}
	}
	return list, nil
}

func (s *site) loadDockedNeeds(_ *http.Request, store persistence.Reader) (needsList, error) {
	return s.needs(store, ""), nil
}

func loadNeedsCount(_ *http.Request, store persistence.Reader) (int, error) {
	return view.NeedCount(store), nil
}
