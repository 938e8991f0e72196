package messages

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Channel is a way to the owner outside the node.
type Channel string

// The channels that have a field in [Channels]. Any other is added by [RegisterChannel].
const (
	Telegram Channel = "telegram"
	Email    Channel = "email"
	Webhook  Channel = "webhook"
)

// ChannelInfo is all that rules and actors know of a channel.
type ChannelInfo struct {
	Name Channel
	// Example is its section of pippa.yaml, on one line.
	Example string
	// Listens means that the owner can speak through it. Such a turn's
	// doorway has the channel's name, and its answer and approvals go back there.
	Listens bool
}

// knownChannels starts with those that have a field, so that this package works alone.
var knownChannels = []ChannelInfo{
	{Name: Telegram, Example: "{token_env: TELEGRAM_TOKEN}", Listens: true},
	{Name: Email, Example: "{host: smtp.example.net, username: sam, password_env: SMTP_PASSWORD, from: sam@example.net, to: sam@example.net}"},
	{Name: Webhook, Example: "{url: https://hooks.example.net/pippa, secret_env: HOOK_SECRET}"},
}

// RegisterChannel adds a channel to [AllChannels], unless it is there. Call it only from an init function.
func RegisterChannel(info ChannelInfo) {
	if !info.Name.Known() {
		knownChannels = append(knownChannels, info)
	}
}

// AllChannels lists the channels, in a fixed order. Do not use it to
// initialise a package's variable: that may run before [RegisterChannel].
func AllChannels() []Channel {
	names := make([]Channel, len(knownChannels))
	for i, info := range knownChannels {
		names[i] = info.Name
	}
	return names
}

// ChannelChoices lists the channels, and then any more words, as "a, b or c".
func ChannelChoices(more ...string) string {
	var words []string
	for _, info := range knownChannels {
		words = append(words, string(info.Name))
	}
	words = append(words, more...)
	return strings.Join(words[:len(words)-1], ", ") + " or " + words[len(words)-1]
}

// Info describes the channel. It is zero for an unknown name.
func (c Channel) Info() ChannelInfo {
	if at := slices.IndexFunc(knownChannels, func(info ChannelInfo) bool { return info.Name == c }); at >= 0 {
		return knownChannels[at]
	}
	return ChannelInfo{}
}

// Known reports whether there is a channel of this name.
func (c Channel) Known() bool { return c.Info().Name != "" }

// NotConfigured says what pippa.yaml needs before the channel can be used, or that there is no such channel.
func (c Channel) NotConfigured() string {
	if !c.Known() {
		return fmt.Sprintf("there is no channel %q; name %s", c, ChannelChoices())
	}
	return fmt.Sprintf("%s is not configured; add this to pippa.yaml: channels: {%[1]s: %s}", c, c.Info().Example)
}

// Channel returns the channel that the owner spoke through, if it was one. The doorway may be nil.
func (d *Doorway) Channel() (Channel, bool) {
	if d == nil {
		return "", false
	}
	return Channel(d.Source), Channel(d.Source).Info().Listens
}

// Channels holds the configured channels; one that is not configured is nil.
type Channels struct {
	Telegram *TelegramSettings
	Email    *EmailSettings
	Webhook  *WebhookSettings
	// Push is empty when there is no push channel.
	Push       Channel
	QuietHours *QuietHours
	// others holds the settings of channels with no field. The pointer keeps Channels comparable.
	others *map[Channel]any
}

// Has reports whether the channel is configured.
func (c Channels) Has(channel Channel) bool { return c.Of(channel) != nil }

// Of returns a channel's settings, as a value of the channel's own type, or nil.
func (c Channels) Of(channel Channel) any {
	switch {
	case channel == Telegram && c.Telegram != nil:
		return *c.Telegram
	case channel == Email && c.Email != nil:
		return *c.Email
	case channel == Webhook && c.Webhook != nil:
		return *c.Webhook
	case c.others != nil:
		return (*c.others)[channel]
	default:
		return nil
	}
}

// With returns a copy in which a channel has these settings.
func (c Channels) With(channel Channel, settings any) Channels {
	switch settings := settings.(type) {
	case TelegramSettings:
		c.Telegram = &settings
	case EmailSettings:
		c.Email = &settings
	case WebhookSettings:
		c.Webhook = &settings
	default:
		others := map[Channel]any{}
		if c.others != nil {
			others = maps.Clone(*c.others)
		}
		others[channel], c.others = settings, &others
	}
	return c
}
