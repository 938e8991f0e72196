package webhook

import (
	"github.com/pippa-runtime/pippa/internal/config/yamlfile"
	"github.com/pippa-runtime/pippa/internal/outbound/channels/channel"
	"github.com/pippa-runtime/pippa/messages"
)

// Kind is the channel's entry in the registry.
var Kind = channel.Define(messages.Webhook.Info(), readSettings, New)

func readSettings(d *yamlfile.Decoder, section yamlfile.Node) messages.WebhookSettings {
	settings := messages.WebhookSettings{}
	d.Read(section, yamlfile.Fields{
		"url":        d.URL(&settings.URL),
		"secret_env": d.Secret(&settings.SecretEnv),
		"format":     yamlfile.OneOf(d, &settings.Format, messages.SlackFormat, messages.DiscordFormat),
	})
	d.Require(section, "url")
	return settings
}
