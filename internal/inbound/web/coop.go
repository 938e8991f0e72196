package web

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"time"

	"github.com/pippa-runtime/pippa/internal/rules/coop"
	"github.com/pippa-runtime/pippa/internal/rules/terminal"
	"github.com/pippa-runtime/pippa/internal/view"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

const (
	cardsInColumn = 6
	waitingCards  = 12
	listedWorkers = 15
	listedReviews = 6
	offeredNeeds  = 30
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
	Waiting      []itemCard
	WaitingCount int
	Columns      []boardColumn
	Form         itemForm
	Workers      []messages.Enrollment
	// MoreWorkers counts those that are not listed.
	MoreWorkers int
	// TrialWorker is a command that starts a first worker.
	TrialWorker string
	Reviews     []reviewLine
	Role        messages.CoopRole
	Trouble     reviewTrouble
}

type boardColumn struct {
	State messages.ItemState
	Count int
	Cards []itemCard
}

func (s *site) loadBoard(_ *http.Request, store persistence.Reader) (board, error) {
	loaded := board{heading: heading{"Coop", tabCoop}, Role: view.CoopRole(store), Workers: workers(store), Form: s.itemForm(store)}
	stall := s.stall(store)
	waiting := view.WaitingOnOwner(store, stall)
	loaded.WaitingCount, waiting = len(waiting), waiting[:min(len(waiting), waitingCards)]
	loaded.Waiting = cardsOf(store, waiting, stall)
	for _, state := range itemStates {
		column := boardColumn{State: state, Count: persistence.ItemsByState.Tally(store, persistence.Under(state))}
		if column.Count > 0 || state != messages.ItemClosed && state != messages.ItemAbandoned {
			column.Cards = cardsOf(store, topOfColumn(store, state, waiting), stall)
			loaded.Columns = append(loaded.Columns, column)
		}
	}
	loaded.MoreWorkers = persistence.EnrollmentsBySession.Count(store, persistence.Range{}) - len(loaded.Workers)
	if len(loaded.Workers) == 0 {
		loaded.TrialWorker = s.trialWorker(store)
	}
	for run := range persistence.Reviews.Scan(store, persistence.Range{Reverse: true, Limit: listedReviews}) {
		loaded.Reviews = append(loaded.Reviews, reviewLine{run, coop.WhyFailed(run)})
	}
	loaded.Trouble = troubleOf(store, stall, loaded.Reviews)
	return loaded, nil
}

func (s *site) stall(store persistence.Reader) messages.Stall {
	return view.CoopStall(store, s.Settings(), time.Now())
}

// Empty reports whether the ledger has no item at all.
func (b board) Empty() bool {
	return !slices.ContainsFunc(b.Columns, func(column boardColumn) bool { return column.Count > 0 })
}

// topOfColumn is a state's newest items, or those that ended last, without any that is shown above.
// Up to half of the open column goes to ready work of more than normal priority.
func topOfColumn(store persistence.Reader, state messages.ItemState, above []messages.Item) []messages.Item {
	var top []messages.Item
	from := persistence.ItemsByState
	if state.Ended() {
		from = persistence.EndedItems
	}
	offer := func(item messages.Item) {
		if !slices.ContainsFunc(slices.Concat(above, top), func(shown messages.Item) bool { return shown.ID == item.ID }) {
			top = append(top, item)
		}
	}
	if state == messages.ItemOpen {
		pressing := persistence.Range{Before: persistence.Key{messages.PriorityNormal.Rank()}, Limit: cardsInColumn / 2}
		for item := range persistence.ReadyByPriority.Scan(store, pressing) {
			offer(item)
		}
	}
	for item := range from.Scan(store, persistence.Range{Prefix: persistence.Key{state}, Reverse: true}) {
		offer(item)
		if len(top) == cardsInColumn {
			break
		}
	}
	return top
}

// itemForm has the choices of the forms that add and edit an item.
type itemForm struct {
	Projects []messages.ProjectName
	// Unfinished are the newest items that another could need.
	Unfinished []namedItem
}

func (s *site) itemForm(store persistence.Reader) itemForm {
	form := itemForm{Projects: slices.Sorted(maps.Keys(s.Settings().Projects))}
	for _, state := range []messages.ItemState{messages.ItemOpen, messages.ItemHeld} {
		for item := range persistence.ItemsByState.Scan(store, persistence.Range{Prefix: persistence.Key{state}, Reverse: true, Limit: offeredNeeds / 2}) {
			form.Unfinished = append(form.Unfinished, named(item))
		}
	}
	return form
}

// grantChoice is one action in the form that binds the role.
type grantChoice struct {
	Action  messages.Action
	Label   string
	Granted bool
}

// Authority lists every action. An unbound role is offered what it had, or else all.
func (b board) Authority() []grantChoice {
	var offered []grantChoice
	granted := slices.Concat(b.Role.Authority, b.Role.Narrowed)
	for _, action := range coop.Actions {
		offered = append(offered, grantChoice{action.Name, action.Label, len(granted) == 0 || slices.Contains(granted, action.Name)})
	}
	return offered
}

// workers lists enrolled sessions in an order that does not change as they work.
func workers(store persistence.Reader) []messages.Enrollment {
	return view.Select(store, persistence.EnrollmentsBySession, view.Page[string]{Limit: listedWorkers})
}

// trialWorker names this node's own directory, and a key that is not taken, so that it can be pasted.
func (s *site) trialWorker(store persistence.Reader) string {
	name := "trial"
	for n := 2; persistence.Keys.GetOrZero(store, name).Name != ""; n++ {
		name = fmt.Sprint("trial-", n)
	}
	return fmt.Sprintf("export PIPPA_DATA=%s\nPIPPA_KEY=$(pippa key create %s --role worker) pippa coop work --once -- echo 'A trial: I changed nothing.'",
		terminal.ShellWord(s.DataDir), name)
}
