package ntfy

import (
	"net/url"
	"slices"
	"strconv"

	"github.com/pippa-runtime/pippa/internal/config/yamlfile"
	"github.com/pippa-runtime/pippa/internal/outbound/channels/channel"
	"github.com/pippa-runtime/pippa/internal/rules/lazy"
	"github.com/pippa-runtime/pippa/messages"
)

// Kind is the channel's entry in the registry.
var Kind = channel.Define(messages.ChannelInfo{Name: "ntfy", Example: "{url: https://ntfy.sh/A-LONG-RANDOM-TOPIC}"}, readSettings, New)

// Priority is how loudly a phone announces a message.
type Priority string

// The priorities, under ntfy's names.
const (
	Min     Priority = "min"
	Low     Priority = "low"
	Default Priority = "default"
	High    Priority = "high"
	Max     Priority = "max"
)

// priorities is in the order of ntfy's numbers, from 1.
var priorities = []Priority{Min, Low, Default, High, Max}

var endsInTopic = lazy.Regexp(`/[-\w]{1,64}$`)

// Settings is channels.ntfy.
type Settings struct {
	URL      string
	TokenEnv string
	Priority Priority
	NeedsYou Priority
}

func readSettings(d *yamlfile.Decoder, section yamlfile.Node) Settings {
	settings := Settings{Priority: Default, NeedsYou: High}
	d.Read(section, yamlfile.Fields{
		"url":                topicURL(d, &settings.URL),
		"token_env":          d.Secret(&settings.TokenEnv),
		"priority":           priority(d, &settings.Priority),
		"needs_you_priority": priority(d, &settings.NeedsYou),
	})
	d.Require(section, "url")
	return settings
}

func topicURL(d *yamlfile.Decoder, into *string) yamlfile.Setter {
	return func(v yamlfile.Node) {
		d.BaseURL(into)(v)
		if parsed, err := url.Parse(*into); err == nil && !endsInTopic().MatchString(parsed.Path) {
			d.Fail(v.Line, "%s must end in a topic of up to 64 letters, digits, - and _, as in https://ntfy.sh/my-topic", v.Key)
		}
	}
}

// priority also takes the other spellings in ntfy's manual.
func priority(d *yamlfile.Decoder, into *Priority) yamlfile.Setter {
	return func(v yamlfile.Node) {
		yamlfile.Word(d, into)(v)
		switch number, _ := strconv.Atoi(string(*into)); {
		case number >= 1 && number <= len(priorities):
			*into = priorities[number-1]
		case *into == "urgent":
			*into = Max
		case !slices.Contains(priorities, *into):
			d.Fail(v.Line, "%s cannot be %.40q; use min, low, default, high or max, or 1 to 5", v.Key, *into)
		}
	}
}
