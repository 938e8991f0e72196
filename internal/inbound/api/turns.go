package api

import (
	"context"
	"net/http"

	"github.com/pippa-runtime/pippa/actors/kit"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

func (s *server) turnRoutes() {
	register(s, "POST /v1/conversations/{id}/turns", "Speak as the owner", ownerOnly, s.postTurn)
	register(s, "POST /v1/ask", "The Ask door, for sibling apps", roles{messages.RoleApp}, s.postAsk)
	register(s, "GET /v1/turns/{id}", "Read a turn", ownerOrApp, s.getTurn)
	route(s, "POST /v1/turns/{id}/cancel", "Cancel a turn", ownerOrApp, s.cancelTurn)
}

// Waiting is embedded in the input of a route that can wait. It is exported for huma to fill.
type Waiting struct {
	Wait bool `query:"wait" doc:"Answer 200 once it has ended, and not 202 once it is stored"`
}

func (w Waiting) status() int {
	if w.Wait {
		return http.StatusOK
	}
	return http.StatusAccepted
}

type turnRequest struct {
	Waiting
	Conversation messages.ConversationID `path:"id"`
	Body         struct {
		Text        string   `json:"text,omitempty" doc:"Needed unless there are attachments"`
		Attachments []string `json:"attachments,omitempty" doc:"Up to 10 paths that POST /v1/attachments gave"`
		ID          string   `json:"id,omitempty" maxLength:"200" doc:"Makes a repeat harmless"`
		Doorway     string   `json:"doorway,omitempty" enum:"web,cli"`
	}
}

func (s *server) postTurn(ctx context.Context, in *turnRequest) (*answer[messages.Turn], error) {
	files, err := s.workspace().Read(ctx, in.Body.Attachments)
	if err != nil {
		return nil, err
	}
	spec := messages.TurnSpec{
		Conversation: in.Conversation, Sender: messages.Owner, Origin: messages.FromOwner,
		Text: in.Body.Text, Attachments: files.OrNil(), Doorway: doorwayOf(in.Body.Doorway),
	}
	if in.Body.ID != "" {
		spec.ID = messages.Owner.Scope(in.Body.ID)
	}
	turn, err := kit.Request(ctx, s, messages.Conversations, &messages.SubmitTurn{Spec: spec, Wait: in.Wait})
	return &answer[messages.Turn]{in.status(), turn}, err
}

func doorwayOf(source string) *messages.Doorway {
	if source == "" {
		return nil
	}
	return &messages.Doorway{Source: source}
}

type askRequest struct {
	Waiting
	Body struct {
		Text         string                  `json:"text"`
		ID           string                  `json:"id,omitempty" maxLength:"200" doc:"Makes a repeat harmless"`
		Source       string                  `json:"source,omitempty" doc:"The key's own name"`
		Automated    bool                    `json:"automated,omitempty" doc:"The app's own job, and not the owner speaking"`
		Conversation messages.ConversationID `json:"conversation,omitempty"`
	}
}

func (s *server) postAsk(ctx context.Context, in *askRequest) (*answer[messages.Turn], error) {
	ask := messages.Ask{
		ID: in.Body.ID, Text: in.Body.Text, Source: in.Body.Source,
		Automated: in.Body.Automated, Conversation: in.Body.Conversation,
	}
	turn, err := kit.Request(ctx, s, messages.Conversations, &messages.SubmitAsk{Caller: callerOf(ctx), Ask: ask, Wait: in.Wait})
	return &answer[messages.Turn]{in.status(), turn}, err
}

// TurnPath is exported for huma to fill.
type TurnPath struct {
	ID string `path:"id" doc:"The turn's id, or the one that its sender chose"`
}

type turnQuery struct {
	TurnPath
	Waiting
}

func (s *server) getTurn(ctx context.Context, in *turnQuery) (*answer[messages.Turn], error) {
	turn, err := s.findTurn(callerOf(ctx), in.ID)
	if err == nil && in.Wait && !turn.State.Ended() {
		turn, err = kit.Request(ctx, s, messages.Conversations, &messages.AwaitTurn{Conversation: turn.Conversation, ID: turn.ID})
	}
	return &answer[messages.Turn]{http.StatusOK, turn}, err
}

func (s *server) cancelTurn(ctx context.Context, in *TurnPath) (messages.Turn, error) {
	turn, err := s.findTurn(callerOf(ctx), in.ID)
	if err != nil {
		return turn, err
	}
	return kit.Request(ctx, s, messages.Conversations, &messages.CancelTurn{Conversation: turn.Conversation, ID: turn.ID})
}

// findTurn does not tell an app whether a turn that is not its own exists.
func (s *server) findTurn(caller messages.Caller, id string) (messages.Turn, error) {
	for _, candidate := range []messages.TurnID{messages.TurnID(id), caller.Name.Scope(id)} {
		turn, found := persistence.Turns.Get(s.Store, candidate)
		if found && (caller.Role == messages.RoleOwner || turn.Sender == caller.Name) {
			return turn, nil
		}
	}
	return messages.Turn{}, messages.NotFound.Errorf("this key has no turn %q", id)
}
