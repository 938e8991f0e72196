// Package channels holds the node's ways to the owner: Telegram, email and a
// webhook. A channel that is not configured costs nothing.
package channels

import (
	"context"
	"crypto/rand"
	"fmt"
	"log/slog"
	"strings"
	"sync"
	"time"

	"github.com/pippa-runtime/pippa/actors/kit"
	"github.com/pippa-runtime/pippa/internal/outbound/channels/attempt"
	"github.com/pippa-runtime/pippa/internal/outbound/channels/email"
	"github.com/pippa-runtime/pippa/internal/outbound/channels/telegram"
	"github.com/pippa-runtime/pippa/internal/outbound/channels/webhook"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

// Set is the configured channels. Each is built when it is first needed, and again when its settings change.
type Set struct {
	Settings func() *messages.Settings
	Store    persistence.Reader
	Getenv   func(string) string
	Log      *slog.Logger

	mu       sync.Mutex
	telegram built[messages.TelegramSettings, *telegram.Bot]
	email    built[messages.EmailSettings, *email.Sender]
	webhook  built[messages.WebhookSettings, *webhook.Sender]

	// heard is the bot that is being listened to, until stopHearing.
	heard       *telegram.Bot
	stopHearing func()
}

type sender interface {
	Send(ctx context.Context, send messages.Send, baseURL string) messages.SendResult
}

// built is a channel and the settings that it was built from.
type built[Settings comparable, Channel any] struct {
	from    *Settings
	channel Channel
	err     error
}

func (b *built[Settings, Channel]) get(from *Settings, build func(Settings, func(string) string) (Channel, error),
	getenv func(string) string,
) (Channel, error) {
	if b.from == nil || *b.from != *from {
		b.from = from
		b.channel, b.err = build(*from, getenv)
	}
	return b.channel, b.err
}

func (s *Set) sender(channel messages.Channel) (sender, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch configured := s.Settings().Channels; {
	case !configured.Has(channel):
		return nil, fmt.Errorf("channels.%s is not in pippa.yaml", channel)
	case channel == messages.Telegram:
		return s.telegram.get(configured.Telegram, s.newBot, s.Getenv)
	case channel == messages.Email:
		return s.email.get(configured.Email, email.New, s.Getenv)
	default:
		return s.webhook.get(configured.Webhook, webhook.New, s.Getenv)
	}
}

func (s *Set) newBot(settings messages.TelegramSettings, getenv func(string) string) (*telegram.Bot, error) {
	return telegram.New(settings, getenv, s.Store)
}

// bot is nil unless Telegram is configured and has a token.
func (s *Set) bot() *telegram.Bot {
	channel, _ := s.sender(messages.Telegram)
	bot, _ := channel.(*telegram.Bot)
	return bot
}

// Send makes one attempt at one part of a message.
func (s *Set) Send(ctx context.Context, send messages.Send) messages.SendResult {
	channel, err := s.sender(send.Notice.Channel)
	if err != nil {
		return attempt.Failed(messages.SendUnreachable, err, "")
	}
	ctx, cancel := context.WithTimeout(ctx, attempt.Timeout)
	defer cancel()
	return channel.Send(ctx, send, s.Settings().BaseURL)
}

// Test sends a message past the outbox, and explains a failure.
func (s *Set) Test(ctx context.Context, channel messages.Channel) error {
	if !s.Settings().Channels.Has(channel) {
		return messages.NotFound.Errorf("%s", channel.NotConfigured())
	}
	if bot := s.bot(); channel == messages.Telegram && bot != nil {
		if problem, found := botProblem(bot); found {
			return messages.Conflict.Errorf("%s; %s", problem.What, problem.Fix)
		}
	}
	result := s.Send(ctx, messages.Send{
		ID: "test", Nonce: strings.ToLower(rand.Text()), QueuedAt: time.Now().UTC(),
		Notice: messages.Notice{
			Channel: channel, Kind: messages.NoticeTest, Name: "Pippa", Link: "/",
			Body: "This is a test. The **" + string(channel) + "** channel works.",
		},
	})
	if result.Outcome != messages.SendSent {
		return messages.Unavailable.Errorf("%s", result.Error)
	}
	return nil
}

// Follow listens to the bot that the settings now name, if any, until ctx ends.
// It and [Set.Close] are not to be called at once.
func (s *Set) Follow(ctx context.Context, node kit.Sender) {
	for _, channel := range messages.AllChannels() {
		if !s.Settings().Channels.Has(channel) {
			continue
		}
		if _, err := s.sender(channel); err != nil {
			s.Log.Warn("a channel cannot be used", "channel", channel, "error", err)
		}
	}
	bot := s.bot()
	if bot == s.heard {
		return
	}
	s.Close()
	s.heard = bot
	if bot == nil {
		return
	}
	ctx, cancel := context.WithCancel(ctx)
	var listening sync.WaitGroup
	listening.Go(func() { bot.Listen(ctx, node, s.Log) })
	s.stopHearing = func() {
		cancel()
		listening.Wait()
	}
}

// Close stops listening, and returns once that is done.
func (s *Set) Close() {
	if s.heard != nil {
		s.stopHearing()
		s.heard = nil
	}
}
