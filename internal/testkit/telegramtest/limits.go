package telegramtest

import (
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/PaulSonOfLars/gotgbot/v2"
)

// Check returns what Telegram would have against a message. The limits on the
// number and size of entities come from its users' reports; the rest is documented.
func Check(message gotgbot.Message) error {
	units := utf16.Encode([]rune(message.Text))
	switch {
	case !utf8.ValidString(message.Text):
		return errors.New("text must be encoded in UTF-8")
	case strings.TrimSpace(message.Text) == "":
		return errors.New("message text is empty")
	case len(units) > 4096:
		return errors.New("message is too long")
	case len(message.Entities) > 100:
		return errors.New("entities past the hundredth are dropped")
	}
	linkBytes := 0
	for i, entity := range message.Entities {
		if err := checkEntity(entity, message.Entities[:i], units); err != nil {
			return fmt.Errorf("entity %+v: %w", entity, err)
		}
		linkBytes += len(entity.Url)
		if linkBytes > 9000 {
			return errors.New("ENTITIES_TOO_LONG")
		}
	}
	if message.ReplyMarkup == nil {
		return nil
	}
	for _, button := range slices.Concat(message.ReplyMarkup.InlineKeyboard...) {
		if button.CallbackData == "" || len(button.CallbackData) > 64 {
			return errors.New("BUTTON_DATA_INVALID")
		}
	}
	return nil
}

func checkEntity(entity gotgbot.MessageEntity, earlier []gotgbot.MessageEntity, units []uint16) error {
	end := entity.Offset + entity.Length
	inPair := func(at int64) bool { return at < int64(len(units)) && units[at]&0xFC00 == 0xDC00 }
	if entity.Offset < 0 || entity.Length <= 0 || end > int64(len(units)) || inPair(entity.Offset) || inPair(end) {
		return errors.New("it does not cover whole characters of the text")
	}
	if link, err := url.Parse(entity.Url); entity.Type == "text_link" && (err != nil || !strings.Contains(link.Host, ".")) {
		return errors.New("wrong HTTP URL")
	}
	for _, other := range earlier {
		otherEnd := other.Offset + other.Length
		if otherEnd <= entity.Offset || end <= other.Offset {
			continue
		}
		nested := other.Offset <= entity.Offset && end <= otherEnd || entity.Offset <= other.Offset && otherEnd <= end
		if !nested || isCode(entity) || isCode(other) || !isStyle(entity) && !isStyle(other) {
			return fmt.Errorf("it may not share text with %+v", other)
		}
	}
	return nil
}

func isCode(entity gotgbot.MessageEntity) bool { return entity.Type == "code" || entity.Type == "pre" }

func isStyle(entity gotgbot.MessageEntity) bool {
	return slices.Contains([]string{"bold", "italic", "underline", "strikethrough", "spoiler"}, entity.Type)
}
