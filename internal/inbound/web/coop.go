package web

import (
	"net/http"
	"slices"
	"time"

	"github.com/pippa-runtime/pippa/internal/view"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

const (
	cardsInColumn = 8
	listedItems   = 60
	listedWorkers = 15
	listedReviews = 8
)

// withSidekick is a Coop page with the Coop chief's conversation docked beside it.
type withSidekick[T content] struct {
	heading
	Main     T
	Sidekick chat
}

func docked[T content](s *site, load loader[T]) loader[withSidekick[T]] {
	return func(r *http.Request, store persistence.Reader) (withSidekick[T], error) {
		main, err := load(r, store)
		if err != nil {
			return withSidekick[T]{}, err
		}
		sidekick, err := s.chat(store, messages.CoopChief, 0)
		return withSidekick[T]{main.head(), main, sidekick}, err
	}
}

type board struct {
	heading
	Columns []boardColumn
	Workers []messages.Enrollment
	// MoreWorkers counts those that are not listed.
	MoreWorkers int
	Reviews     []messages.Review
	Role        messages.CoopRole
	Pace        messages.Pace
	// Resting is set while a failed wake's back-off lasts.
	Resting bool
}

type boardColumn struct {
	State messages.ItemState
	Count int
	Cards []messages.ItemDetail
}

func loadBoard(_ *http.Request, store persistence.Reader) (board, error) {
	loaded := board{heading: heading{"Coop", tabCoop}, Role: view.CoopRole(store), Workers: workers(store)}
	for _, state := range []messages.ItemState{messages.ItemOpen, messages.ItemHeld, messages.ItemDone, messages.ItemClosed, messages.ItemAbandoned} {
		column := boardColumn{State: state, Count: persistence.ItemsByState.Tally(store, persistence.Under(state))}
		if column.Count > 0 || state != messages.ItemClosed && state != messages.ItemAbandoned {
			column.Cards = cards(store, state)
			loaded.Columns = append(loaded.Columns, column)
		}
	}
	loaded.MoreWorkers = persistence.EnrollmentsBySession.Count(store, persistence.Range{}) - len(loaded.Workers)
	loaded.Reviews = slices.Collect(persistence.Reviews.Scan(store, persistence.Range{Reverse: true, Limit: listedReviews}))
	loaded.Pace = persistence.CoopPace.GetOrZero(store)
	loaded.Resting = loaded.Pace.NotBefore.After(time.Now())
	return loaded, nil
}

// Empty reports whether the ledger has no item at all.
func (b board) Empty() bool {
	return !slices.ContainsFunc(b.Columns, func(column boardColumn) bool { return column.Count > 0 })
}

// grantChoice is one action in the form that binds the role.
type grantChoice struct {
	Action  messages.Action
	Granted bool
}

// Authority lists every action. An unbound role is offered what it had, or else all.
func (b board) Authority() []grantChoice {
	var offered []grantChoice
	granted := slices.Concat(b.Role.Authority, b.Role.Narrowed)
	for _, action := range messages.AllActions() {
		offered = append(offered, grantChoice{action, len(granted) == 0 || slices.Contains(granted, action)})
	}
	return offered
}

// cards returns the newest items in one state, newest first.
func cards(store persistence.Reader, state messages.ItemState) []messages.ItemDetail {
	var details []messages.ItemDetail
	for _, item := range slices.Backward(view.Select(store, persistence.ItemsByState, view.Page[messages.ItemID]{Limit: cardsInColumn, Newest: true}, state)) {
		details = append(details, view.CoopDetail(store, item, 0))
	}
	return details
}

// workers lists enrolled sessions in an order that does not change as they work.
func workers(store persistence.Reader) []messages.Enrollment {
	return view.Select(store, persistence.EnrollmentsBySession, view.Page[string]{Limit: listedWorkers})
}

type itemList struct {
	heading
	view.ItemFilter
	Cards []messages.ItemDetail
	Next  messages.ItemID
}

// loadItemList is the whole of one column, or what a search finds in all of them.
func loadItemList(r *http.Request, store persistence.Reader) (itemList, error) {
	query := r.URL.Query()
	filter := view.ItemFilter{State: messages.ItemState(query.Get("state")), Search: query.Get("search")}
	if filter == (view.ItemFilter{}) {
		filter.State = messages.ItemOpen
	}
	found := view.CoopItems(store, filter, view.Page[string]{Before: query.Get("before"), Limit: listedItems, Newest: true})
	loaded := itemList{heading: heading{"Coop items", tabCoop}, ItemFilter: filter, Cards: found.Items}
	if found.More {
		loaded.Next = found.Items[0].ID
	}
	slices.Reverse(loaded.Cards)
	return loaded, nil
}
