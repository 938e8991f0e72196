package api

import (
	"context"

	"github.com/pippa-runtime/pippa/actors/kit"
	"github.com/pippa-runtime/pippa/messages"
)

type answerRequest struct {
	NeedPath
	Body struct {
		Text    string `json:"text"`
		ID      string `json:"id,omitempty" maxLength:"200" doc:"Makes a repeat harmless"`
		Now     bool   `json:"now,omitempty" doc:"Run the job now, and not at its next slot"`
		Doorway string `json:"doorway,omitempty" enum:"web,cli"`
	}
}

func (s *server) answerItem(ctx context.Context, in *answerRequest) (messages.AnsweredNeed, error) {
	return kit.Request(ctx, s, messages.Conversations, &messages.AnswerNeed{
		Need: in.ID, ID: in.Body.ID, Text: in.Body.Text, Doorway: doorwayOf(in.Body.Doorway), Now: in.Body.Now,
	})
}
