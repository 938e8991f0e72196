package config

import (
	"cmp"
	"math"
	"net/mail"
	"strings"
	"time"

	"github.com/pippa-runtime/pippa/internal/config/yamlfile"
	"github.com/pippa-runtime/pippa/messages"
)

func (r *reader) channels(channels *messages.Channels) yamlfile.Setter {
	const noPush messages.Channel = "none"
	return func(section yamlfile.Node) {
		r.Read(section, yamlfile.Fields{
			"telegram":    func(v yamlfile.Node) { channels.Telegram = r.telegram(v) },
			"email":       func(v yamlfile.Node) { channels.Email = r.email(v) },
			"webhook":     func(v yamlfile.Node) { channels.Webhook = r.webhook(v) },
			"push":        yamlfile.OneOf(r.Decoder, &channels.Push, messages.Telegram, messages.Email, messages.Webhook, noPush),
			"quiet_hours": func(v yamlfile.Node) { channels.QuietHours = r.quietHours(v) },
		})
		if channels.Push == noPush {
			channels.Push = ""
		}
		if channels.Push != "" && !channels.Has(channels.Push) {
			r.Fail(section.Entry("push").Line, "push names %s, which is not configured; add channels.%[1]s", channels.Push)
		}
	}
}

func (r *reader) telegram(section yamlfile.Node) *messages.TelegramSettings {
	telegram := &messages.TelegramSettings{BaseURL: "https://api.telegram.org"}
	r.Read(section, yamlfile.Fields{
		"token_env": r.secret(&telegram.TokenEnv),
		"chat_id":   yamlfile.Whole(r.Decoder, &telegram.ChatID, math.MinInt64, math.MaxInt64),
		"base_url":  r.baseURL(&telegram.BaseURL),
	})
	r.Require(section, "token_env")
	return telegram
}

var smtpPorts = map[messages.EmailTLS]int{messages.StartTLS: 587, messages.ImplicitTLS: 465, messages.NoTLS: 25}

func (r *reader) email(section yamlfile.Node) *messages.EmailSettings {
	email := &messages.EmailSettings{}
	r.Read(section, yamlfile.Fields{
		"host":         yamlfile.Text(r.Decoder, &email.Host),
		"port":         yamlfile.Whole(r.Decoder, &email.Port, 1, math.MaxUint16),
		"tls":          yamlfile.OneOf(r.Decoder, &email.TLS, messages.StartTLS, messages.ImplicitTLS, messages.NoTLS),
		"username":     yamlfile.Text(r.Decoder, &email.Username),
		"password_env": r.secret(&email.PasswordEnv),
		"from":         r.mailbox(&email.From),
		"to":           r.mailbox(&email.To),
	})
	r.Require(section, "host", "from", "to")
	if email.PasswordEnv != "" {
		r.Require(section, "username")
	}
	if email.TLS == "" && email.Port == smtpPorts[messages.ImplicitTLS] {
		email.TLS = messages.ImplicitTLS
	}
	email.TLS = cmp.Or(email.TLS, messages.StartTLS)
	email.Port = cmp.Or(email.Port, smtpPorts[email.TLS])
	return email
}

func (r *reader) mailbox(into *string) yamlfile.Setter {
	return func(v yamlfile.Node) {
		*into = r.Scalar(v)
		if _, err := mail.ParseAddress(*into); err != nil {
			r.Fail(v.Line, "%s cannot be %q; write one address, as in sam@example.net", v.Key, *into)
		}
	}
}

func (r *reader) webhook(section yamlfile.Node) *messages.WebhookSettings {
	webhook := &messages.WebhookSettings{}
	r.Read(section, yamlfile.Fields{"url": r.url(&webhook.URL), "secret_env": r.secret(&webhook.SecretEnv)})
	r.Require(section, "url")
	return webhook
}

func (r *reader) quietHours(v yamlfile.Node) *messages.QuietHours {
	span := strings.Join(strings.Fields(strings.ReplaceAll(r.Scalar(v), "–", "-")), "")
	first, second, _ := strings.Cut(span, "-")
	minutes := func(clock string) int {
		at, err := time.Parse("15:04", strings.Replace(clock, "24:00", "00:00", 1))
		if err != nil {
			r.Fail(v.Line, "quiet_hours cannot be %q; write two times on the 24-hour clock, as in 23:00-07:00", v.Text)
		}
		return at.Hour()*60 + at.Minute()
	}
	hours := &messages.QuietHours{From: minutes(first), Until: minutes(second)}
	if hours.From == hours.Until {
		r.Fail(v.Line, "quiet_hours starts and ends at the same time; remove the key to have none")
	}
	return hours
}
