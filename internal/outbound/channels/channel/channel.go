// Package channel says what a channel's package provides.
package channel

import (
	"context"
	"log/slog"
	"time"

	"github.com/pippa-runtime/pippa/actors/kit"
	"github.com/pippa-runtime/pippa/internal/config/yamlfile"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

// Kind is a channel's entry in the registry. [Define] makes one.
type Kind struct {
	messages.ChannelInfo
	// Read checks the channel's section of pippa.yaml, and returns its settings.
	Read func(*yamlfile.Decoder, yamlfile.Node) any
	// Open builds a sender from what Read returned. It makes no connection.
	Open func(settings any, env Env) (Sender, error)
}

// Define returns a channel's entry. Settings are compared, so that a reload rebuilds only a sender whose settings changed.
func Define[Settings comparable, S Sender](
	info messages.ChannelInfo, read func(*yamlfile.Decoder, yamlfile.Node) Settings, open func(Settings, Env) (S, error),
) Kind {
	return Kind{
		ChannelInfo: info,
		Read:        func(d *yamlfile.Decoder, section yamlfile.Node) any { return read(d, section) },
		Open:        func(settings any, env Env) (Sender, error) { return open(settings.(Settings), env) },
	}
}

// Env is what the node lends to a channel.
type Env struct {
	Getenv func(string) string
	Store  persistence.Reader
	// Settings returns the node's current settings.
	Settings func() *messages.Settings
}

// Sender makes one attempt at one part of a message. The result tells the
// courier how many parts there are, and how long to wait before the next.
type Sender interface {
	Send(ctx context.Context, send messages.Send, baseURL string) messages.SendResult
}

// Listener is the sender of a channel that listens. It passes the owner's messages to the node until ctx ends.
type Listener interface {
	Listen(ctx context.Context, node kit.Sender, log *slog.Logger)
}

// Poller is a listener that asks its service for messages. Doctor shows how long ago that last worked.
type Poller interface {
	// LastPoll is zero until a poll has worked.
	LastPoll() time.Time
}

// Checker is a sender that can find a fault of its own, with no network, for doctor and the channel's test.
type Checker interface {
	Check() (Problem, bool)
}

// Problem is something wrong with a channel, and what to do about it.
type Problem struct {
	Channel messages.Channel
	What    string
	Fix     string
}
