package api

import (
	"context"

	"github.com/danielgtaylor/huma/v2"

	"github.com/pippa-runtime/pippa/actors/kit"
	"github.com/pippa-runtime/pippa/internal/view"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

// OutboxDeps is what the outbox routes need from the channels.
type OutboxDeps struct {
	// Test sends a message past the outbox, and explains a failure.
	Test func(context.Context, messages.Channel) error
}

func (s *server) outboxRoutes() {
	route(s, "GET /v1/outbox", "List messages that wait, are uncertain or are undeliverable", ownerOnly, s.listOutbox)
	route(s, "POST /v1/outbox/retry", "Try every unsent message again now", ownerOnly,
		func(ctx context.Context, _ *struct{}) (Affected, error) { return s.retryMessage(ctx, &messagePath{}) })
	route(s, "DELETE /v1/outbox", "Forget every message that was given up on", ownerOnly,
		func(ctx context.Context, _ *struct{}) (Affected, error) { return s.dropMessage(ctx, &messagePath{}) })
	route(s, "GET /v1/outbox/{id}", "Read a message", ownerOnly, s.getMessage)
	route(s, "POST /v1/outbox/{id}/retry", "Try a message again now", ownerOnly, s.retryMessage)
	route(s, "DELETE /v1/outbox/{id}", "Forget a message that was not sent", ownerOnly, s.dropMessage)
	route(s, "GET /v1/channels", "List the channels and how they are doing", ownerOnly, s.listChannels)
	route(s, "POST /v1/channels/{name}/test", "Send a test message", ownerOnly, s.testChannel)
}

// Affected is how many messages a request applied to.
type Affected struct {
	Messages int `json:"messages"`
}

type messagePath struct {
	ID messages.DeliveryID `path:"id"`
}

type outboxQuery struct {
	Paging
	Sent bool `query:"sent" doc:"Include the messages that were sent"`
}

func (s *server) listOutbox(_ context.Context, in *outboxQuery) (list[messages.Delivery], error) {
	var from view.Scanner[messages.Delivery] = persistence.UnsentDeliveries
	if in.Sent {
		from = persistence.Outbox
	}
	return pagedList(view.ListOf(s.Store, from, in.page())), nil
}

func (s *server) getMessage(_ context.Context, in *messagePath) (view.Message, error) {
	message, found := view.OutboxMessage(s.Store, in.ID)
	if !found {
		return message, view.NoSuchMessage(in.ID)
	}
	return message, nil
}

func (s *server) retryMessage(ctx context.Context, in *messagePath) (Affected, error) {
	count, err := kit.Request(ctx, s, messages.Courier, &messages.RetryDeliveries{ID: in.ID})
	return Affected{count}, err
}

func (s *server) dropMessage(ctx context.Context, in *messagePath) (Affected, error) {
	count, err := kit.Request(ctx, s, messages.Courier, &messages.DropDeliveries{ID: in.ID})
	return Affected{count}, err
}

func (s *server) listChannels(context.Context, *struct{}) (list[view.Channel], error) {
	return listOf(view.Channels(s.Store, s.Settings())), nil
}

type channelPath struct {
	Name channelName `path:"name"`
}

type channelName messages.Channel

// Schema allows the registered channels.
func (channelName) Schema(huma.Registry) *huma.Schema {
	schema := &huma.Schema{Type: huma.TypeString}
	for _, name := range messages.AllChannels() {
		schema.Enum = append(schema.Enum, string(name))
	}
	return schema
}

// Tested is the answer to a test message that arrived.
type Tested struct {
	Channel messages.Channel `json:"channel"`
	Sent    bool             `json:"sent"`
}

func (s *server) testChannel(ctx context.Context, in *channelPath) (Tested, error) {
	name := messages.Channel(in.Name)
	if err := s.Outbox.Test(ctx, name); err != nil {
		return Tested{}, err
	}
	s.Send(messages.Courier, messages.ChannelWorks{Channel: name})
	return Tested{Channel: name, Sent: true}, nil
}
