package api

import (
	"context"
	"net/http"
	"strings"

	"github.com/pippa-runtime/pippa/actors/kit"
	"github.com/pippa-runtime/pippa/internal/view"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

func (s *server) coopRoutes() {
	ownerOrWorker := roles{messages.RoleOwner, messages.RoleWorker}
	route(s, "GET /v1/coop/items", "List Coop items", ownerOrWorker, s.listItems)
	register(s, "POST /v1/coop/items", "Add an item", ownerOrWorker, s.addItem)
	route(s, "GET /v1/coop/items/{id}", "Read an item", ownerOrWorker, s.getItem)
	route(s, "PATCH /v1/coop/items/{id}", "Edit an item", ownerOnly, s.editItem)
	register(s, "POST /v1/coop/items/{id}/replies", "Reply on an item", ownerOrWorker, s.replyToItem)
	route(s, "POST /v1/coop/items/{id}/approve", "Accept an item's change to protected files", ownerOnly, s.approveChange)

	route(s, "GET /v1/coop/chief", "Read the Coop chief's role", ownerOnly, s.getRole)
	route(s, "PUT /v1/coop/chief", "Bind the Coop chief's role", ownerOnly, s.bindRole)
	route(s, "DELETE /v1/coop/chief", "Stop wakes until the role is bound again", ownerOnly, s.unbindRole)
	route(s, "POST /v1/coop/decisions", "Apply the owner's own decisions, all or none", ownerOnly, s.decide)
	route(s, "GET /v1/coop/obligations", "List the decisions that are owed", ownerOnly, pageOf(s, persistence.Obligations))
	route(s, "GET /v1/coop/runs", "List review runs", ownerOnly, pageOf(s, persistence.Reviews))
	route(s, "GET /v1/coop/enrollments", "List worker sessions", ownerOnly, pageOf(s, persistence.Enrollments))
	s.coopOwnerRoutes()
	s.workerRoutes()
	s.wakeRoutes()
}

type tableQuery struct {
	Paging
	Newest bool `query:"newest" doc:"The end of the list, still oldest first"`
}

func pageOf[V any](s *server, table *persistence.Table[V]) func(context.Context, *tableQuery) (list[V], error) {
	return func(_ context.Context, in *tableQuery) (list[V], error) {
		page := in.page()
		page.Newest = in.Newest
		return pagedList(view.ListOf(s.Store, table, page)), nil
	}
}

func created[T any](body T, err error) (*answer[T], error) {
	return &answer[T]{http.StatusCreated, body}, err
}

type itemsQuery struct {
	Paging
	State  messages.ItemState    `query:"state" enum:"open,held,done,closed,abandoned"`
	Search string                `query:"search" maxLength:"500" doc:"Words that must all be in the id, title, body, project or priority"`
	Holder messages.EnrollmentID `query:"enrollment_id" doc:"Only what this session holds"`
}

func (s *server) listItems(_ context.Context, in *itemsQuery) (list[messages.ItemDetail], error) {
	snapshot := s.Store.Snapshot()
	defer snapshot.Close()
	return pagedList(view.CoopItems(snapshot, view.ItemFilter{State: in.State, Search: in.Search, Holder: in.Holder}, in.page())), nil
}

func (s *server) addItem(ctx context.Context, in *struct{ Body messages.NewItem }) (*answer[messages.ItemDetail], error) {
	return created(s.detail(kit.Request(ctx, s, messages.Ledger, &messages.AddItem{By: callerOf(ctx).Name, Item: in.Body})))
}

// ItemPath is exported for huma to fill.
type ItemPath struct {
	ID messages.ItemID `path:"id"`
}

func (s *server) getItem(_ context.Context, in *ItemPath) (messages.ItemDetail, error) {
	return s.detail(messages.Item{ID: in.ID}, nil)
}

// detail reads an item and its history as of one instant.
func (s *server) detail(item messages.Item, err error) (messages.ItemDetail, error) {
	if err != nil {
		return messages.ItemDetail{}, err
	}
	snapshot := s.Store.Snapshot()
	defer snapshot.Close()
	detail, found := view.CoopItem(snapshot, item.ID)
	if !found {
		return detail, messages.NotFound.Errorf("there is no item %q; `pippa coop list` shows them", item.ID)
	}
	return detail, nil
}

type itemEdit struct {
	ItemPath
	Body messages.ItemPatch
}

func (s *server) editItem(ctx context.Context, in *itemEdit) (messages.ItemDetail, error) {
	return s.detail(kit.Request(ctx, s, messages.Ledger, &messages.EditItem{ID: in.ID, Patch: in.Body}))
}

type itemReply struct {
	ItemPath
	Body struct {
		Text string `json:"text"`
	}
}

func (s *server) replyToItem(ctx context.Context, in *itemReply) (*answer[messages.ItemReply], error) {
	return created(kit.Request(ctx, s, messages.Ledger, &messages.ReplyToItem{By: callerOf(ctx).Name, Item: in.ID, Text: in.Body.Text}))
}

func (s *server) getRole(context.Context, *struct{}) (messages.CoopRole, error) {
	return view.CoopRole(s.Store), nil
}

func (s *server) bindRole(ctx context.Context, in *struct{ Body *messages.RoleTerms }) (messages.CoopRole, error) {
	return kit.Request(ctx, s, messages.Ledger, &messages.BindRole{Terms: orZero(in.Body)})
}

func (s *server) unbindRole(ctx context.Context, _ *struct{}) (messages.CoopRole, error) {
	return kit.Request(ctx, s, messages.Ledger, &messages.UnbindRole{})
}

func (s *server) decide(ctx context.Context, in *struct{ Body []messages.Decision }) (list[messages.CoopEvent], error) {
	events, err := kit.Request(ctx, s, messages.Ledger, &messages.Decide{Decisions: in.Body})
	return listOf(events), err
}

// checkKeyName keeps an app or worker from taking the Coop chief's identity.
func (s *server) checkKeyName(name messages.Sender) error {
	if identity := view.CoopRole(s.Store).Identity; identity != "" && strings.EqualFold(string(identity), string(name)) {
		return messages.Conflict.Errorf("%q is the Coop chief's identity; give the key another name", name)
	}
	return nil
}
