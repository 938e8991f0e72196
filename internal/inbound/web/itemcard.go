package web

import (
	"net/http"
	"net/url"
	"slices"

	"github.com/pippa-runtime/pippa/internal/view"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

const (
	listedItems = 50
	titleBytes  = 120
	needsOnCard = 2
)

var itemStates = []messages.ItemState{messages.ItemOpen, messages.ItemHeld, messages.ItemDone, messages.ItemClosed, messages.ItemAbandoned}

// stateWaiting selects, in a list's address, the items of any state that wait on the owner.
const stateWaiting messages.ItemState = "waiting"

// namedItem is another item, as a link to it shows it.
type namedItem struct {
	ID    messages.ItemID
	Title string
	State messages.ItemState
}

func named(item messages.Item) namedItem {
	return namedItem{item.ID, shorten(item.Title, titleBytes), item.State}
}

// itemCard is an item with what the owner needs to tell how it stands.
type itemCard struct {
	messages.ItemDetail
	Stage itemStage
	// OnOwner is set if only the owner can move it on.
	OnOwner bool
	// Report is the blocked or final report that stands, and Message what the owner was told of it.
	Report  messages.WorkReport
	Message string
	// Unmet is the first few of WaitsFor.
	Unmet []namedItem
}

func cardOf(store persistence.Reader, item messages.ItemDetail, stall messages.Stall) itemCard {
	card := itemCard{ItemDetail: item}
	if owed := item.Obligation; owed != nil {
		card.Report = persistence.WorkReports.GetOrZero(store, item.ID, owed.Report)
		card.OnOwner = view.WaitsOnOwner(store, item.Item, *owed, stall)
		if card.OnOwner {
			card.Message = view.MessageToOwner(store, item.Item, *owed)
		}
		if card.Message == card.Report.Text {
			card.Message = ""
		}
	}
	for _, need := range item.WaitsFor[:min(len(item.WaitsFor), needsOnCard)] {
		card.Unmet = append(card.Unmet, named(persistence.Items.MustGet(store, need.ID)))
	}
	card.Stage = stageOf(item, card.OnOwner)
	return card
}

func cardsOf(store persistence.Reader, items []messages.Item, stall messages.Stall) []itemCard {
	var cards []itemCard
	for _, item := range items {
		cards = append(cards, cardOf(store, view.CoopDetail(store, item, 0), stall))
	}
	return cards
}

// Name is the title, as long as a card has room for.
func (c itemCard) Name() string { return named(c.Item).Title }

// MoreUnmet counts what Unmet leaves out.
func (c itemCard) MoreUnmet() int { return len(c.WaitsFor) - len(c.Unmet) }

// Worker holds the item, if one does.
func (c itemCard) Worker() messages.Sender {
	switch {
	case c.Binding != nil:
		return c.Binding.Worker
	case c.Take != nil:
		return c.Take.Worker
	}
	return ""
}

// Question is the one thing that a card quotes of an item that waits on the owner.
func (c itemCard) Question() string {
	if c.Message != "" || !c.OnOwner {
		return c.Message
	}
	return c.Report.Text
}

type itemList struct {
	heading
	view.ItemFilter
	Cards []itemCard
	// Next is the address of the rest.
	Next string
}

// States are the choices of the list's filter.
func (itemList) States() []messages.ItemState { return itemStates }

// loadItemList is a column, or what a search finds in one or in all of them.
func (s *site) loadItemList(r *http.Request, store persistence.Reader) (itemList, error) {
	query, stall := r.URL.Query(), s.stall(store)
	filter := view.ItemFilter{State: messages.ItemState(query.Get("state")), Search: query.Get("search")}
	loaded := itemList{heading: heading{"Coop items", tabCoop}, ItemFilter: filter}
	var items []messages.Item
	if filter.State == stateWaiting {
		items = slices.DeleteFunc(view.WaitingOnOwner(store, stall), func(item messages.Item) bool { return !filter.Mentioned(item) })
		items = items[1+slices.IndexFunc(items, func(item messages.Item) bool { return string(item.ID) == query.Get("before") }):]
	} else {
		for item := range filter.Scan(store, view.Page[string]{Before: query.Get("before"), Newest: true}) {
			items = append(items, item)
			if len(items) > listedItems {
				break
			}
		}
	}
	if len(items) > listedItems {
		items = items[:listedItems]
		loaded.Next = "/coop/items?" + url.Values{
			"state": {string(filter.State)}, "search": {filter.Search}, "before": {string(items[listedItems-1].ID)},
		}.Encode()
	}
	loaded.Cards = cardsOf(store, items, stall)
	return loaded, nil
}
