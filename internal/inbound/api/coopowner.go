package api

import (
	"context"

	"github.com/pippa-runtime/pippa/actors/kit"
	"github.com/pippa-runtime/pippa/messages"
)

func (s *server) coopOwnerRoutes() {
	route(s, "POST /v1/coop/items/{id}/return", "Send finished work back to its worker", ownerOnly, s.returnItem)
	route(s, "POST /v1/coop/items/{id}/reopen", "Undo an item's ending", ownerOnly, s.reopenItem)
	route(s, "POST /v1/coop/items/{id}/move", "Give an item to a chosen worker, held or not", ownerOnly, s.moveItem)
	route(s, "POST /v1/coop/review", "Start a review now", ownerOnly, s.reviewNow)
}

type itemReason struct {
	ItemPath
	Body *struct {
		Reason string `json:"reason,omitempty" doc:"The next run of the item is given it. A return needs one"`
	}
}

func (s *server) returnItem(ctx context.Context, in *itemReason) (messages.ItemDetail, error) {
	return s.detail(kit.Request(ctx, s, messages.Ledger, &messages.ReturnItem{Item: in.ID, Reason: orZero(in.Body).Reason}))
}

func (s *server) reopenItem(ctx context.Context, in *itemReason) (messages.ItemDetail, error) {
	return s.detail(kit.Request(ctx, s, messages.Ledger, &messages.ReopenItem{Item: in.ID, Reason: orZero(in.Body).Reason}))
}

type itemMove struct {
	ItemPath
	Body struct {
		To     string `json:"to" doc:"An enrollment's id, or the name of a session or a worker"`
		Reason string `json:"reason,omitempty"`
	}
}

func (s *server) moveItem(ctx context.Context, in *itemMove) (messages.ItemDetail, error) {
	return s.detail(kit.Request(ctx, s, messages.Ledger, &messages.MoveItem{Item: in.ID, To: in.Body.To, Reason: in.Body.Reason}))
}

type reviewRequest struct {
	Body *struct {
		Item messages.ItemID `json:"item_id,omitempty" doc:"Left out, it is all that one review takes"`
	}
}

func (s *server) reviewNow(ctx context.Context, in *reviewRequest) (messages.ReviewAsked, error) {
	return kit.Request(ctx, s, messages.Ledger, &messages.ReviewNow{Item: orZero(in.Body).Item})
}

type changeApproval struct {
	ItemPath
	Body *messages.SeenCommit
}

func (s *server) approveChange(ctx context.Context, in *changeApproval) (messages.Verification, error) {
	return kit.Request(ctx, s, messages.Ledger, &messages.AcceptChange{Item: in.ID, Commit: orZero(in.Body).Commit})
}
