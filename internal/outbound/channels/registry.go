package channels

import (
	"github.com/pippa-runtime/pippa/internal/outbound/channels/channel"
	"github.com/pippa-runtime/pippa/internal/outbound/channels/email"
	"github.com/pippa-runtime/pippa/internal/outbound/channels/ntfy"
	"github.com/pippa-runtime/pippa/internal/outbound/channels/telegram"
	"github.com/pippa-runtime/pippa/internal/outbound/channels/webhook"
	"github.com/pippa-runtime/pippa/messages"
)

// Registry has one entry for each channel. It does not change once the program has started.
var Registry = []channel.Kind{
	telegram.Kind,
	email.Kind,
	webhook.Kind,
	ntfy.Kind,
}

// Rules and actors may not import this package, so they learn the names through messages.
func init() {
	for _, kind := range Registry {
		messages.RegisterChannel(kind.ChannelInfo)
	}
}
