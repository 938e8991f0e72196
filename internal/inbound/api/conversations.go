package api

import (
	"context"
	"time"

	"github.com/pippa-runtime/pippa/internal/view"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

func (s *server) conversationRoutes() {
	route(s, "GET /v1/conversations", "List conversations", ownerOnly, s.listConversations)
	route(s, "GET /v1/conversations/{id}/rows", "Read a conversation's rows", ownerOnly, s.listRows)
	route(s, "GET /v1/search", "Find rows by their words, best first", ownerOnly, s.search)
	route(s, "GET /v1/usage", "Model calls, tokens and cost by day, conversation and model", ownerOnly, s.listUsage)
}

func (s *server) listConversations(_ context.Context, in *struct{ Paging }) (list[messages.Conversation], error) {
	return pagedList(view.ListOf(s.Store, persistence.Conversations, in.page())), nil
}

type rowsQuery struct {
	ID     messages.ConversationID `path:"id"`
	After  messages.Seq            `query:"after" doc:"Only rows after this seq"`
	Before messages.Seq            `query:"before" doc:"Only rows before this seq: the nearest, still oldest first"`
	Newest bool                    `query:"newest" doc:"Take the last rows and not the first"`
	Limit  int                     `query:"limit" minimum:"1" maximum:"1000" default:"1000"`
}

func (s *server) listRows(_ context.Context, in *rowsQuery) (list[messages.Row], error) {
	rows := view.Rows(s.Store, in.ID, view.Page[messages.Seq]{After: in.After, Before: in.Before, Limit: in.Limit, Newest: in.Newest})
	if len(rows.Items) == 0 && !view.ConversationExists(s.Store, in.ID) {
		return list[messages.Row]{}, view.NoSuchConversation(in.ID)
	}
	return pagedList(rows), nil
}

type usageQuery struct {
	Days int `query:"days" minimum:"1" maximum:"3660" default:"7" doc:"How many days, ending today"`
}

func (s *server) listUsage(_ context.Context, in *usageQuery) (list[view.PricedUsage], error) {
	settings := s.Settings()
	first := time.Now().In(settings.Zone).AddDate(0, 0, 1-in.Days)
	return listOf(view.PriceUsage(view.Usage(s.Store, settings.DayOf(first)), settings)), nil
}
