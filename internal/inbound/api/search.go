package api

import (
	"context"

	"github.com/pippa-runtime/pippa/internal/rules/terms"
	"github.com/pippa-runtime/pippa/internal/view"
	"github.com/pippa-runtime/pippa/messages"
)

type searchQuery struct {
	Words        string                  `query:"q" required:"true" maxLength:"2000" doc:"The words. A row need not have them all"`
	Conversation messages.ConversationID `query:"conversation" doc:"Search only this one"`
	Limit        int                     `query:"limit" minimum:"1" maximum:"200" default:"20"`
}

func (s *server) search(_ context.Context, in *searchQuery) (view.SearchResult, error) {
	query, err := terms.Parse(in.Words)
	if err != nil {
		return view.SearchResult{}, err
	}
	if in.Conversation != "" && !view.ConversationExists(s.Store, in.Conversation) {
		return view.SearchResult{}, view.NoSuchConversation(in.Conversation)
	}
	snapshot := s.Store.Snapshot()
	defer snapshot.Close()
	return view.Search(snapshot, view.SearchRequest{Query: query, Limit: in.Limit, Conversation: in.Conversation}), nil
}
