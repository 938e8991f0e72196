package api

import (
	"cmp"
	"context"
	"crypto/rand"
	"net/http"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"github.com/pippa-runtime/pippa/internal/rules/admission"
	"github.com/pippa-runtime/pippa/internal/rules/replay"
	"github.com/pippa-runtime/pippa/messages"
)

// These routes have OpenAI's shapes, so that any chat client is a doorway.
const (
	completionsRoute = "POST /v1/chat/completions"
	modelsRoute      = "GET /v1/models"
	modelRoute       = "GET /v1/models/{id}"
)

// chatModel is a name that a chat client may ask for.
type chatModel string

const (
	// masterModel is a turn in Master Chief.
	masterModel chatModel = "pippa"
	// plainModel answers from the request alone, and stores nothing.
	plainModel chatModel = "pippa-plain"
)

func (s *server) chatClientRoutes() {
	register(s, completionsRoute, "Speak as the owner from a chat client, in OpenAI's form", ownerOrApp, s.complete)
	register(s, modelsRoute, "The model names that a chat client may use", ownerOrApp, s.listModels)
	register(s, modelRoute, "One of those names", ownerOrApp, s.getModel)
	for _, pattern := range []string{completionsRoute, modelsRoute, modelRoute} {
		s.mux.HandleFunc(strings.Replace(pattern, "/v1", "", 1), func(w http.ResponseWriter, _ *http.Request) {
			problemWriterOf(pattern)(w, http.StatusNotFound, "the client's base address lacks /v1; add that to its end")
		})
	}
}

type listedModel struct {
	ID      chatModel `json:"id"`
	Object  string    `json:"object"`
	Created int64     `json:"created"`
	OwnedBy string    `json:"owned_by"`
}

type modelList struct {
	Object string        `json:"object"`
	Data   []listedModel `json:"data"`
}

func (s *server) listed(name chatModel) listedModel {
	return listedModel{name, "model", s.Started.Unix(), "pippa"}
}

// speaksForOwner is asked of the list too, so that a client with the wrong key is told as it connects.
func speaksForOwner(caller messages.Caller) error {
	if caller.Role == messages.RoleOwner || caller.SpeaksForOwner {
		return nil
	}
	return messages.Forbidden.Errorf("this key cannot speak for the owner; make one with `pippa key create NAME --role app --speaks-for-owner`")
}

func (m chatModel) check() error {
	if m == masterModel || m == plainModel {
		return nil
	}
	return messages.NotFound.Errorf("there is no model %.60q here; use %s for Master Chief, or %s for chores such as titles", m, masterModel, plainModel)
}

func (s *server) listModels(ctx context.Context, _ *struct{}) (*answer[modelList], error) {
	list := modelList{"list", []listedModel{s.listed(masterModel), s.listed(plainModel)}}
	return &answer[modelList]{http.StatusOK, list}, asChatProblem(speaksForOwner(callerOf(ctx)))
}

type modelPath struct {
	ID chatModel `path:"id"`
}

func (s *server) getModel(ctx context.Context, in *modelPath) (*answer[listedModel], error) {
	return &answer[listedModel]{http.StatusOK, s.listed(in.ID)}, asChatProblem(cmp.Or(speaksForOwner(callerOf(ctx)), in.ID.check()))
}

// completionRequest has a raw body, because clients send many keys that mean nothing here.
type completionRequest struct {
	RawBody []byte `contentType:"application/json"`
}

func (s *server) complete(ctx context.Context, in *completionRequest) (*huma.StreamResponse, error) {
	caller := callerOf(ctx)
	asked, err := readChatRequest(in.RawBody)
	if err := cmp.Or(speaksForOwner(caller), err, asked.Model.check()); err != nil {
		return nil, asChatProblem(err)
	}
	return stream(func(w http.ResponseWriter, r *http.Request) {
		out := &completion{w: w, asked: asked, id: "chatcmpl-" + strings.ToLower(rand.Text()), created: s.Clock.Now().Unix()}
		switch asked.Model {
		case masterModel:
			out.end(s.takeChatTurn(r.Context(), caller, out))
		case plainModel:
			out.end(s.answerPlainly(r.Context(), out))
		}
	}), nil
}

// chatTurn is the turn for the newest user message. The rest is the client's copy of a history that the node has itself.
func (s *server) chatTurn(ctx context.Context, caller messages.Caller, out *completion) (messages.TurnSpec, error) {
	said := out.asked.newestUserMessage()
	spec := messages.TurnSpec{
		ID: caller.Name.Scope(out.id), Conversation: messages.Master, Sender: messages.Owner, Origin: messages.FromOwner,
		Text: said.text(), Doorway: doorwayOf(messages.ViaChatClient),
	}
	if len(spec.Text) > maxBodyBytes {
		return spec, messages.Invalid.Errorf("the message is over the limit of 1 MiB; attach it as a file")
	}
	files, err := said.files()
	if err == nil && caller.Role == messages.RoleApp {
		spec, err = admission.Admit(caller, messages.Ask{ID: out.id, Text: spec.Text})
	}
	if err != nil {
		return spec, err
	}
	read, err := s.workspace().KeepAll(ctx, files)
	spec.Attachments = read.OrNil()
	return spec, err
}

func (s *server) takeChatTurn(ctx context.Context, caller messages.Caller, out *completion) (string, error) {
	spec, err := s.chatTurn(ctx, caller, out)
	if err != nil {
		return "", err
	}
	events, unsubscribe := s.Hub.Subscribe(func(event messages.Event) bool { return event.Text == nil || event.Text.Turn == spec.ID })
	defer unsubscribe()
	ended := make(chan result[messages.Turn], 1)
	submit := &messages.SubmitTurn{Spec: spec, Wait: true}
	submit.OnReply(func(turn messages.Turn, err error) { ended <- result[messages.Turn]{turn, err} })
	s.Send(messages.Conversations, submit)
	turn, err := relay(ctx, out, events, ended, func(event messages.Event) { s.showTurnEvent(out, spec.ID, event) })
	if ctx.Err() != nil {
		// Hanging up is what a client's stop button does.
		cancel := &messages.CancelTurn{Conversation: spec.Conversation, ID: spec.ID}
		cancel.OnReply(func(messages.Turn, error) {})
		s.Send(messages.Conversations, cancel)
	}
	switch {
	case err != nil:
		return "", err
	case turn.State != messages.TurnDone:
		return "", huma.Error502BadGateway(turn.Error)
	default:
		out.tokens = turn.Tokens
		return turn.Reply, nil
	}
}

func (s *server) showTurnEvent(out *completion, turn messages.TurnID, event messages.Event) {
	if event.Text != nil {
		out.say(event.Text.Text)
		return
	}
	for _, change := range event.Commit.Changes {
		switch record := change.Record.(type) {
		case messages.Row:
			if record.Turn == turn && record.Kind == messages.RowToolCall {
				out.endParagraph()
			}
		case messages.Approval:
			if record.Turn == turn && !change.Deleted {
				out.endParagraph()
				out.say("Waiting for you to [approve or decline a call](" + s.Settings().BaseURL + "/needs).")
				out.endParagraph()
			}
		}
	}
}

// answerPlainly calls Master Chief's model, or its fallback, with no tools, memory or history.
func (s *server) answerPlainly(ctx context.Context, out *completion) (string, error) {
	system, conversation, err := out.asked.conversation()
	if err != nil {
		return "", err
	}
	settings := s.Settings()
	model, found := settings.ModelFor(messages.TurnSpec{Conversation: messages.Master, Origin: messages.FromOwner})
	if !found {
		return "", messages.Unavailable.Errorf("no model is set up; add one under models in pippa.yaml")
	}
	ctx, stop := context.WithTimeout(ctx, cmp.Or(settings.TurnTimeout, messages.DefaultTurnTimeout).Std())
	defer stop()
	reply, err := s.callModel(ctx, out, replay.Plain(model, system, conversation))
	if fallback, has := settings.Models[model.Fallback]; has && reply.Err != nil && reply.Err.Kind != messages.ModelIncomplete {
		reply, err = s.callModel(ctx, out, replay.Plain(fallback, system, conversation))
	}
	if reply.Err != nil {
		return "", huma.Error502BadGateway(reply.Err.Message)
	}
	out.tokens = reply.Tokens
	return strings.TrimSpace(reply.Text), err
}

func (s *server) callModel(ctx context.Context, out *completion, request messages.ModelRequest) (messages.ModelReply, error) {
	pieces, ended := make(chan string), make(chan result[messages.ModelReply], 1)
	request.OnText = func(text string) {
		select {
		case pieces <- text:
		case <-ctx.Done():
		}
	}
	cancel := s.World.Model(request, func(reply messages.ModelReply) {
		outcome := "ok"
		if reply.Err != nil {
			outcome = string(reply.Err.Kind)
		}
		s.Metrics.ModelCalls.WithLabelValues(request.Model.Entry, outcome).Inc()
		reply.Tokens = replay.Used(request, reply)
		ended <- result[messages.ModelReply]{value: reply}
	})
	defer cancel()
	return relay(ctx, out, pieces, ended, out.say)
}
