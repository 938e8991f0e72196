package config

import (
	"strings"
	"time"

	"github.com/pippa-runtime/pippa/internal/config/yamlfile"
	"github.com/pippa-runtime/pippa/internal/outbound/channels"
	"github.com/pippa-runtime/pippa/messages"
)

func (r *reader) channels(into *messages.Channels) yamlfile.Setter {
	const noPush messages.Channel = "none"
	keys := yamlfile.Fields{
		"push":        yamlfile.OneOf(r.Decoder, &into.Push, append(messages.AllChannels(), noPush)...),
		"quiet_hours": func(v yamlfile.Node) { into.QuietHours = r.quietHours(v) },
	}
	for _, kind := range channels.Registry {
		keys[string(kind.Name)] = func(v yamlfile.Node) { *into = into.With(kind.Name, kind.Read(r.Decoder, v)) }
	}
	return func(section yamlfile.Node) {
		r.Read(section, keys)
		if into.Push == noPush {
			into.Push = ""
		}
		if into.Push != "" && !into.Has(into.Push) {
			r.Fail(section.Entry("push").Line, "push names %s, which is not configured; add channels.%[1]s", into.Push)
		}
	}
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
