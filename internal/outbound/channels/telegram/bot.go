// Package telegram is a way to the owner's phone, and a doorway from it into Master Chief.
package telegram

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/PaulSonOfLars/gotgbot/v2"

	"github.com/pippa-runtime/pippa/internal/outbound/channels/attempt"
	"github.com/pippa-runtime/pippa/internal/outbound/channels/channel"
	"github.com/pippa-runtime/pippa/internal/rules/lazy"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

const (
	// pace keeps to Telegram's limit of about one message a second for a chat.
	pace = time.Second
	// codeLetters gives a pairing code 50 bits, which nobody guesses through a chat.
	codeLetters = 10
)

var tokenPattern = lazy.Regexp(`^\d{1,18}:[\w-]+$`)

// These are Telegram's words, under a 400, for a chat or a topic that takes no message at all.
var (
	noRightsPattern  = lazy.Regexp(`(?i)not enough rights|have no rights|need administrator rights|CHAT_\w*(FORBIDDEN|RESTRICTED)|TOPIC_CLOSED`)
	topicGonePattern = lazy.Regexp(`message thread not found|TOPIC_CLOSED|TOPIC_DELETED`)
)

// Bot is one bot and its one chat.
type Bot struct {
	api      *gotgbot.Bot
	settings messages.TelegramSettings
	store    persistence.Reader
	code     string
	// nodeSettings is all of the node's, as they are now.
	nodeSettings func() *messages.Settings
	// pollError is why the last poll failed, if it did.
	pollError atomic.Pointer[string]
	lastPoll  atomic.Pointer[time.Time]

	mu sync.Mutex
	// parts holds long messages, cut once for all their attempts.
	parts map[messages.DeliveryID][]part
}

// New returns a bot. It makes no connection.
func New(settings messages.TelegramSettings, env channel.Env) (*Bot, error) {
	token, err := attempt.Secret(env.Getenv, "channels.telegram.token_env", settings.TokenEnv)
	if err != nil {
		return nil, err
	}
	// The library's own complaint would quote the token.
	if !tokenPattern().MatchString(token) {
		return nil, fmt.Errorf("%s does not hold a bot token; the one from @BotFather looks like 123456:ABC-def", settings.TokenEnv)
	}
	api, err := gotgbot.NewBot(token, &gotgbot.BotOpts{DisableTokenCheck: true, BotClient: &gotgbot.BaseBotClient{
		Client:             attempt.NewHTTPClient(),
		DefaultRequestOpts: &gotgbot.RequestOpts{APIURL: settings.BaseURL, Timeout: attempt.LibraryTimeout},
	}})
	return &Bot{
		api: api, settings: settings, store: env.Store, code: rand.Text()[:codeLetters],
		nodeSettings: env.Settings, parts: map[messages.DeliveryID][]part{},
	}, err
}

// chat is the only chat that the bot reads and writes to, or 0 until it is paired.
func (b *Bot) chat() int64 {
	if b.settings.ChatID != 0 {
		return b.settings.ChatID
	}
	return persistence.Bots.GetOrZero(b.store, b.api.Id).Chat
}

// Check reports that the owner's messages cannot be fetched, or that the bot is not paired.
func (b *Bot) Check() (channel.Problem, bool) {
	if why := b.pollError.Load(); why != nil {
		return channel.Problem{Channel: messages.Telegram, What: "your messages cannot be fetched: " + *why, Fix: "the node keeps trying"}, true
	}
	return channel.Problem{
		Channel: messages.Telegram, What: "the bot has no chat yet", Fix: "open it in Telegram and send it this code: " + b.code,
	}, b.chat() == 0
}

// LastPoll is when Telegram last answered a poll, or zero if it has not yet.
func (b *Bot) LastPoll() time.Time {
	if at := b.lastPoll.Load(); at != nil {
		return *at
	}
	return time.Time{}
}

// ref names a message. Its number alone would be taken again by another bot or chat.
func (b *Bot) ref(chat, message int64) string {
	return fmt.Sprintf("%d/%d/%d", b.api.Id, chat, message)
}

// Send makes one attempt at one part.
func (b *Bot) Send(ctx context.Context, send messages.Send, baseURL string) messages.SendResult {
	chat := b.chat()
	if chat == 0 {
		return messages.SendResult{
			Outcome: messages.SendUnreachable,
			Error:   "the bot has no chat yet; send it the code that pippa channel test telegram prints",
		}
	}
	parts := b.partsOf(send, baseURL)
	if send.Part >= len(parts) {
		// Only the link was left, and with a shorter public_url it falls in a part that was sent.
		return messages.SendResult{Outcome: messages.SendSent, Parts: send.Part + 1}
	}
	var buttons gotgbot.ReplyMarkup
	if send.Part == len(parts)-1 {
		buttons = buttonsFor(send)
	}
	next, topic := parts[send.Part], send.Notice.Topic
	result := b.post(ctx, chat, topic, next, buttons)
	if topic != 0 && topicGonePattern().MatchString(result.Error) {
		topic = 0
		result = b.post(ctx, chat, topic, next, buttons)
	}
	if result.Outcome == messages.SendRefused && len(next.entities) > 0 {
		result = b.post(ctx, chat, topic, next.plain(), buttons)
	}
	result.Parts = len(parts)
	if result.Outcome != messages.SendSent || send.Part == len(parts)-1 {
		b.mu.Lock()
		defer b.mu.Unlock()
		delete(b.parts, send.ID)
	}
	return result
}

func (b *Bot) partsOf(send messages.Send, baseURL string) []part {
	b.mu.Lock()
	defer b.mu.Unlock()
	if _, cut := b.parts[send.ID]; !cut {
		b.parts[send.ID] = render(send.Notice, attempt.Link(send.Notice, baseURL))
	}
	return b.parts[send.ID]
}

func (b *Bot) post(ctx context.Context, chat, topic int64, next part, buttons gotgbot.ReplyMarkup) messages.SendResult {
	ctx, exchange := attempt.Watch(ctx)
	sent, err := b.api.SendMessageWithContext(ctx, chat, next.text, &gotgbot.SendMessageOpts{
		Entities: next.entities, ReplyMarkup: buttons, MessageThreadId: topic,
		// A preview would have Telegram fetch an address that a job or a model chose.
		LinkPreviewOptions: &gotgbot.LinkPreviewOptions{IsDisabled: true},
	})
	if err != nil {
		return b.failure(err, exchange)
	}
	return messages.SendResult{Outcome: messages.SendSent, Ref: b.ref(chat, sent.MessageId), RetryAfter: pace}
}

func (b *Bot) failure(err error, exchange *attempt.Exchange) messages.SendResult {
	refusal, answered := errors.AsType[*gotgbot.TelegramError](err)
	if !answered {
		if exchange.Status > http.StatusOK {
			err = fmt.Errorf("its server answered %d %s", exchange.Status, http.StatusText(exchange.Status))
		}
		return attempt.Failed(exchange.Failure(), fmt.Errorf("no word from Telegram: %w", attempt.WithoutURL(err)), b.api.Token)
	}
	exchange.Status = refusal.Code
	outcome, advice := exchange.Failure(), b.advice(refusal)
	if advice != "" {
		outcome = messages.SendUnreachable
	}
	result := attempt.Failed(outcome, fmt.Errorf("%s%s (%d from Telegram)", advice, refusal.Description, refusal.Code), b.api.Token)
	if refusal.ResponseParams != nil {
		result.RetryAfter = time.Duration(min(refusal.ResponseParams.RetryAfter, 1<<31)) * time.Second
	}
	return result
}

// advice says what to do about a refusal that is the fault of no message.
func (b *Bot) advice(refusal *gotgbot.TelegramError) string {
	switch {
	case refusal.Code == http.StatusUnauthorized || refusal.Code == http.StatusNotFound:
		return "the token in " + b.settings.TokenEnv + " is not accepted; @BotFather shows the right one: "
	case noRightsPattern().MatchString(refusal.Description):
		return "the bot may not write in its chat; let it send messages in the group's settings: "
	case refusal.Code == http.StatusForbidden:
		return "open the bot in Telegram and press Start or Unblock, or add it to its group again: "
	case refusal.Code == http.StatusConflict:
		return "another program polls this bot, or it has a webhook; give Pippa a bot of its own: "
	case refusal.ResponseParams != nil && refusal.ResponseParams.MigrateToChatId != 0:
		return fmt.Sprintf("set channels.telegram.chat_id to %d: ", refusal.ResponseParams.MigrateToChatId)
	case strings.Contains(refusal.Description, "chat not found"):
		return "press Start in the bot's chat, and check channels.telegram.chat_id or remove it to pair by code: "
	default:
		return ""
	}
}
