package telegram

import (
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/PaulSonOfLars/gotgbot/v2"

	"github.com/pippa-runtime/pippa/internal/outbound/channels/styled"
)

// Telegram's limits on one message. Past the last two it drops formatting,
// links included, or refuses the message; each leaves room for a footer.
const (
	maxUnits     = 4096
	maxEntities  = 95
	maxLinkBytes = 6000
)

// entitiesOf keeps to the rule that code holds, and lies within, no other entity.
func entitiesOf(s styled.Style) []gotgbot.MessageEntity {
	if s.Block {
		return []gotgbot.MessageEntity{{Type: "pre", Language: s.Language}}
	}
	if s.Code && s.Link == "" {
		return []gotgbot.MessageEntity{{Type: "code"}}
	}
	var entities []gotgbot.MessageEntity
	add := func(wanted bool, entity gotgbot.MessageEntity) {
		if wanted {
			entities = append(entities, entity)
		}
	}
	add(s.Link != "", gotgbot.MessageEntity{Type: "text_link", Url: s.Link})
	add(s.Bold, gotgbot.MessageEntity{Type: "bold"})
	add(s.Italic, gotgbot.MessageEntity{Type: "italic"})
	add(s.Struck, gotgbot.MessageEntity{Type: "strikethrough"})
	return entities
}

// span is a styled stretch, in UTF-16 units as Telegram counts them.
type span struct {
	style      styled.Style
	start, end int
}

// document is text with its styles beside it. It is sent that way, not as
// markup, so no text can be misread and any cut leaves both halves valid.
type document struct {
	units []uint16
	// spans are in order and do not overlap.
	spans []span
}

func (d *document) write(text string, format styled.Style) {
	start := len(d.units)
	for _, r := range text {
		d.units = utf16.AppendRune(d.units, r)
	}
	last := len(d.spans) - 1
	switch {
	case text == "" || format == styled.Style{}:
	case last >= 0 && d.spans[last].end == start && d.spans[last].style == format:
		d.spans[last].end = len(d.units)
	default:
		d.spans = append(d.spans, span{format, start, len(d.units)})
	}
}

// part is one Telegram message.
type part struct {
	text     string
	entities []gotgbot.MessageEntity
}

// split cuts the document into messages, leaving out any that would be blank.
func (d *document) split() []part {
	var parts []part
	for start, spans := 0, d.spans; start < len(d.units); {
		for len(spans) > 0 && spans[0].end <= start {
			spans = spans[1:]
		}
		end := d.cut(start, maxEnd(start, spans))
		if text := string(utf16.Decode(d.units[start:end])); strings.TrimSpace(text) != "" {
			parts = append(parts, part{text, entitiesWithin(spans, start, end)})
		}
		start = end
	}
	return parts
}

// maxEnd returns how far a message that begins at start may reach.
func maxEnd(start int, spans []span) int {
	entities, linkBytes := 0, 0
	for _, next := range spans {
		if next.start >= start+maxUnits {
			break
		}
		entities += len(entitiesOf(next.style))
		linkBytes += len(next.style.Link)
		if entities > maxEntities || linkBytes > maxLinkBytes {
			return next.start
		}
	}
	return start + maxUnits
}

// cut prefers the end of a line, then of a word, and never halves a character.
func (d *document) cut(start, limit int) int {
	if limit >= len(d.units) {
		return len(d.units)
	}
	for _, gap := range []uint16{'\n', ' '} {
		for end := limit; end > (start+limit)/2; end-- {
			if d.units[end-1] == gap {
				return end
			}
		}
	}
	if utf16.DecodeRune(rune(d.units[limit-1]), rune(d.units[limit])) != unicode.ReplacementChar {
		return limit - 1
	}
	return limit
}

func entitiesWithin(spans []span, start, end int) []gotgbot.MessageEntity {
	var entities []gotgbot.MessageEntity
	for _, next := range spans {
		if next.start >= end {
			break
		}
		from, to := max(next.start, start), min(next.end, end)
		for _, entity := range entitiesOf(next.style) {
			entity.Offset, entity.Length = int64(from-start), int64(to-from)
			entities = append(entities, entity)
		}
	}
	return entities
}

func units(text string) int { return len(utf16.Encode([]rune(text))) }

// plain is the part without formatting. Its links follow the text, as far as they fit.
func (p part) plain() part {
	text := p.text
	for _, entity := range p.entities {
		if entity.Url != "" && !strings.Contains(text, entity.Url) && units(text)+1+units(entity.Url) <= maxUnits {
			text += "\n" + entity.Url
		}
	}
	return part{text: text}
}
