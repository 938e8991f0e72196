package telegram

import (
	"math"

	"github.com/pippa-runtime/pippa/internal/config/yamlfile"
	"github.com/pippa-runtime/pippa/internal/outbound/channels/channel"
	"github.com/pippa-runtime/pippa/messages"
)

// Kind is the channel's entry in the registry.
var Kind = channel.Define(messages.Telegram.Info(), readSettings, New)

func readSettings(d *yamlfile.Decoder, section yamlfile.Node) messages.TelegramSettings {
	settings := messages.TelegramSettings{BaseURL: "https://api.telegram.org"}
	d.Read(section, yamlfile.Fields{
		"token_env": d.Secret(&settings.TokenEnv),
		"chat_id":   yamlfile.Whole(d, &settings.ChatID, math.MinInt64, math.MaxInt64),
		"base_url":  d.BaseURL(&settings.BaseURL),
	})
	d.Require(section, "token_env")
	return settings
}
