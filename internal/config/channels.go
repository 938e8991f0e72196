package config

import (
	"cmp"
	"math"
	"net/mail"
	"strings"
	"time"

	"github.com/pippa-runtime/pippa/messages"
)

func (r *reader) channels(channels *messages.Channels) setter {
	const noPush messages.Channel = "none"
	return func(section value) {
		r.read(section, fields{
			"telegram":    func(v value) { channels.Telegram = r.telegram(v) },
			"email":       func(v value) { channels.Email = r.email(v) },
			"webhook":     func(v value) { channels.Webhook = r.webhook(v) },
			"push":        oneOf(r, &channels.Push, messages.Telegram, messages.Email, messages.Webhook, noPush),
			"quiet_hours": func(v value) { channels.QuietHours = r.quietHours(v) },
		})
		if channels.Push == noPush {
			channels.Push = ""
		}
		if channels.Push != "" && !channels.Has(channels.Push) {
			r.fail(section.at("push"), "push names %s, which is not configured; add channels.%[1]s", channels.Push)
		}
	}
}

func (r *reader) telegram(section value) *messages.TelegramSettings {
	telegram := &messages.TelegramSettings{BaseURL: "https://api.telegram.org"}
	r.read(section, fields{
		"token_env": r.secret(&telegram.TokenEnv),
		"chat_id":   whole(r, &telegram.ChatID, math.MinInt64, math.MaxInt64),
		"base_url":  r.baseURL(&telegram.BaseURL),
	})
	r.require(section, "token_env")
	return telegram
}

var smtpPorts = map[messages.EmailTLS]int{messages.StartTLS: 587, messages.ImplicitTLS: 465, messages.NoTLS: 25}

func (r *reader) email(section value) *messages.EmailSettings {
	email := &messages.EmailSettings{}
	r.read(section, fields{
		"host":         text(r, &email.Host),
		"port":         whole(r, &email.Port, 1, math.MaxUint16),
		"tls":          oneOf(r, &email.TLS, messages.StartTLS, messages.ImplicitTLS, messages.NoTLS),
		"username":     text(r, &email.Username),
		"password_env": r.secret(&email.PasswordEnv),
		"from":         r.mailbox(&email.From),
		"to":           r.mailbox(&email.To),
	})
	r.require(section, "host", "from", "to")
	if email.PasswordEnv != "" {
		r.require(section, "username")
	}
	if email.TLS == "" && email.Port == smtpPorts[messages.ImplicitTLS] {
		email.TLS = messages.ImplicitTLS
	}
	email.TLS = cmp.Or(email.TLS, messages.StartTLS)
	email.Port = cmp.Or(email.Port, smtpPorts[email.TLS])
	return email
}

func (r *reader) mailbox(into *string) setter {
	return func(v value) {
		*into = r.scalar(v)
		if _, err := mail.ParseAddress(*into); err != nil {
			r.fail(v, "%s cannot be %q; write one address, as in sam@example.net", v.key, *into)
		}
	}
}

func (r *reader) webhook(section value) *messages.WebhookSettings {
	webhook := &messages.WebhookSettings{}
	r.read(section, fields{"url": r.url(&webhook.URL), "secret_env": r.secret(&webhook.SecretEnv)})
	r.require(section, "url")
	return webhook
}

func (r *reader) quietHours(v value) *messages.QuietHours {
	span := strings.Join(strings.Fields(strings.ReplaceAll(r.scalar(v), "–", "-")), "")
	first, second, _ := strings.Cut(span, "-")
	minutes := func(clock string) int {
		at, err := time.Parse("15:04", strings.Replace(clock, "24:00", "00:00", 1))
		if err != nil {
			r.fail(v, "quiet_hours cannot be %q; write two times on the 24-hour clock, as in 23:00-07:00", v.text)
		}
		return at.Hour()*60 + at.Minute()
	}
	hours := &messages.QuietHours{From: minutes(first), Until: minutes(second)}
	if hours.From == hours.Until {
		r.fail(v, "quiet_hours starts and ends at the same time; remove the key to have none")
	}
	return hours
}
