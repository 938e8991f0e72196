// Package channels lists the node's ways to the owner, and runs those that are
// configured. A channel that is not configured costs nothing.
package channels

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/pippa-runtime/pippa/actors/kit"
	"github.com/pippa-runtime/pippa/internal/outbound/channels/attempt"
	"github.com/pippa-runtime/pippa/internal/outbound/channels/channel"
	"github.com/pippa-runtime/pippa/internal/outbound/guard"
	"github.com/pippa-runtime/pippa/messages"
)

// Set is the configured channels. Each is built when it is first needed, and again when its settings change.
type Set struct {
	env      channel.Env
	settings func() *messages.Settings
	log      *slog.Logger

	mu        sync.Mutex
	built     map[messages.Channel]built
	listening map[messages.Channel]listening
}

// NewSet returns the channels of whatever settings are current.
func NewSet(settings func() *messages.Settings, env channel.Env, log *slog.Logger) *Set {
	env.Settings = settings
	return &Set{
		env: env, settings: settings, log: log,
		built: map[messages.Channel]built{}, listening: map[messages.Channel]listening{},
	}
}

// built is a sender, or why there is none, and the settings that it was built from.
type built struct {
	settings any
	sender   channel.Sender
	err      error
}

type listening struct {
	listener channel.Listener
	stop     func()
}

// sender returns the channel's sender, or why it cannot be used.
func (s *Set) sender(name messages.Channel) (channel.Sender, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	at := slices.IndexFunc(Registry, func(kind channel.Kind) bool { return kind.Name == name })
	if at < 0 {
		return nil, errors.New(name.NotConfigured())
	}
	settings := s.settings().Channels.Of(name)
	if settings == nil {
		return nil, fmt.Errorf("channels.%s is not in pippa.yaml", name)
	}
	if s.built[name].settings != settings {
		sender, err := Registry[at].Open(settings, s.env)
		s.built[name] = built{settings, sender, err}
	}
	if err := s.built[name].err; err != nil {
		return nil, err
	}
	return s.built[name].sender, nil
}

// Send makes one attempt at one part of a message.
func (s *Set) Send(ctx context.Context, send messages.Send) messages.SendResult {
	sender, err := s.sender(send.Notice.Channel)
	if err != nil {
		return attempt.Failed(messages.SendUnreachable, err, "")
	}
	ctx, cancel := guard.WithTimeout(ctx, attempt.Timeout)
	defer cancel()
	return sender.Send(ctx, send, s.settings().BaseURL)
}

// Test sends a message past the outbox, and explains a failure.
func (s *Set) Test(ctx context.Context, name messages.Channel) error {
	if !s.settings().Channels.Has(name) {
		return messages.NotFound.Errorf("%s", name.NotConfigured())
	}
	if problem, found := s.ownProblem(name); found {
		return messages.Conflict.Errorf("%s; %s", problem.What, problem.Fix)
	}
	result := s.Send(ctx, messages.Send{
		ID: "test", Nonce: strings.ToLower(rand.Text()), QueuedAt: time.Now().UTC(),
		Notice: messages.Notice{
			Channel: name, Kind: messages.NoticeTest, Name: "Pippa", Link: "/",
			Body: "This is a test. The **" + string(name) + "** channel works.",
		},
	})
	if result.Outcome != messages.SendSent {
		return messages.Unavailable.Errorf("%s", result.Error)
	}
	return nil
}

// Follow starts and stops listeners to match the current settings. They run until
// ctx ends. It and [Set.Close] are not to be called at once.
func (s *Set) Follow(ctx context.Context, node kit.Sender) {
	for _, kind := range Registry {
		sender, err := s.sender(kind.Name)
		if err != nil && s.settings().Channels.Has(kind.Name) {
			s.log.Warn("a channel cannot be used", "channel", kind.Name, "error", err)
		}
		listener, listens := sender.(channel.Listener)
		if listener == s.listening[kind.Name].listener {
			continue
		}
		s.stopListening(kind.Name)
		if listens {
			s.listen(ctx, kind.Name, listener, node)
		}
	}
}

func (s *Set) listen(ctx context.Context, name messages.Channel, listener channel.Listener, node kit.Sender) {
	ctx, cancel := context.WithCancel(ctx)
	var running sync.WaitGroup
	running.Go(func() {
		guard.Task(ctx, s.log, "a channel's listener", func(ctx context.Context) { listener.Listen(ctx, node, s.log) })
	})
	s.listening[name] = listening{listener, func() {
		cancel()
		running.Wait()
	}}
}

func (s *Set) stopListening(name messages.Channel) {
	if current, found := s.listening[name]; found {
		current.stop()
		delete(s.listening, name)
	}
}

// Close stops listening, and returns once that is done.
func (s *Set) Close() {
	for name := range s.listening {
		s.stopListening(name)
	}
}
