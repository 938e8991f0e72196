package email

import (
	"cmp"
	"math"
	"net/mail"

	"github.com/pippa-runtime/pippa/internal/config/yamlfile"
	"github.com/pippa-runtime/pippa/internal/outbound/channels/channel"
	"github.com/pippa-runtime/pippa/messages"
)

// Kind is the channel's entry in the registry.
var Kind = channel.Define(messages.Email.Info(), readSettings, New)

var smtpPorts = map[messages.EmailTLS]int{messages.StartTLS: 587, messages.ImplicitTLS: 465, messages.NoTLS: 25}

func readSettings(d *yamlfile.Decoder, section yamlfile.Node) messages.EmailSettings {
	settings := messages.EmailSettings{}
	d.Read(section, yamlfile.Fields{
		"host":         yamlfile.Text(d, &settings.Host),
		"port":         yamlfile.Whole(d, &settings.Port, 1, math.MaxUint16),
		"tls":          yamlfile.OneOf(d, &settings.TLS, messages.StartTLS, messages.ImplicitTLS, messages.NoTLS),
		"username":     yamlfile.Text(d, &settings.Username),
		"password_env": d.Secret(&settings.PasswordEnv),
		"from":         mailbox(d, &settings.From),
		"to":           mailbox(d, &settings.To),
	})
	d.Require(section, "host", "from", "to")
	if settings.PasswordEnv != "" {
		d.Require(section, "username")
	}
	if settings.TLS == "" && settings.Port == smtpPorts[messages.ImplicitTLS] {
		settings.TLS = messages.ImplicitTLS
	}
	settings.TLS = cmp.Or(settings.TLS, messages.StartTLS)
	settings.Port = cmp.Or(settings.Port, smtpPorts[settings.TLS])
	return settings
}

func mailbox(d *yamlfile.Decoder, into *string) yamlfile.Setter {
	return func(v yamlfile.Node) {
		*into = d.Scalar(v)
		if _, err := mail.ParseAddress(*into); err != nil {
			d.Fail(v.Line, "%s cannot be %q; write one address, as in sam@example.net", v.Key, *into)
		}
	}
}
