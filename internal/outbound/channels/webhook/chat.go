package webhook

import (
	"strings"

	"github.com/pippa-runtime/pippa/internal/outbound/channels/attempt"
	"github.com/pippa-runtime/pippa/internal/outbound/channels/styled"
	"github.com/pippa-runtime/pippa/internal/rules/lazy"
	"github.com/pippa-runtime/pippa/messages"
)

const (
	// Discord refuses more than 2,000 characters, and Slack cuts up more than 4,000.
	maxDiscordBytes = 2000
	maxSlackBytes   = 4000
	// suppressEmbeds is Discord's flag for a message without previews.
	suppressEmbeds = 1 << 2
)

// slackMessage turns everything off: a preview would have the service fetch an address that a job or a model chose.
type slackMessage struct {
	Text        string `json:"text"`
	Markup      bool   `json:"mrkdwn"`
	LinkNames   bool   `json:"link_names"`
	UnfurlLinks bool   `json:"unfurl_links"`
	UnfurlMedia bool   `json:"unfurl_media"`
}

type discordMessage struct {
	Content  string   `json:"content"`
	Mentions mentions `json:"allowed_mentions"`
	Flags    int      `json:"flags"`
}

type mentions struct {
	Parse []string `json:"parse"`
}

// slackEscapes leaves no way to write a mention, each of which is in angle brackets.
var slackEscapes = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")

func slackMessages(notice messages.Notice, link string) (bodies []any) {
	for _, part := range withLink(styled.Split(chatText(notice), maxSlackBytes), link, maxSlackBytes) {
		bodies = append(bodies, slackMessage{Text: slackEscapes.Replace(part)})
	}
	return bodies
}

// discordMarkup also matches an address, in which a backslash would be taken as part of it.
var discordMarkup = lazy.Regexp("https?://[^\\s<>\\[\\]]+|[\\\\*_~`|<>#\\[]")

func discordMessages(notice messages.Notice, link string) (bodies []any) {
	text := discordMarkup().ReplaceAllStringFunc(chatText(notice), func(found string) string {
		if len(found) > 1 {
			return found
		}
		return `\` + found
	})
	for _, part := range withLink(styled.Split(text, maxDiscordBytes), link, maxDiscordBytes) {
		bodies = append(bodies, discordMessage{Content: part, Mentions: mentions{Parse: []string{}}, Flags: suppressEmbeds})
	}
	return bodies
}

func chatText(notice messages.Notice) string {
	return strings.TrimPrefix(attempt.Heading(notice)+"\n"+styled.PlainText(notice), "\n")
}

func withLink(parts []string, link string, limit int) []string {
	switch last := &parts[len(parts)-1]; {
	case link == "":
	case len(*last)+len(link) < limit:
		*last += "\n" + link
	default:
		parts = append(parts, link)
	}
	return parts
}
