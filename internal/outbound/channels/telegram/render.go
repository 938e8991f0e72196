package telegram

import (
	"github.com/PaulSonOfLars/gotgbot/v2"

	"github.com/pippa-runtime/pippa/internal/outbound/channels/attempt"
	"github.com/pippa-runtime/pippa/internal/outbound/channels/styled"
	"github.com/pippa-runtime/pippa/internal/rules/terminal"
	"github.com/pippa-runtime/pippa/messages"
)

const openLabel = "open"

// render cuts a notice into messages. The link has no say in where the cuts
// fall, so a message that is resumed under another address loses nothing.
func render(notice messages.Notice, link string) []part {
	var page document
	if notice.Kind == messages.NoticeApproval {
		page.write("Approve this "+notice.Name+" call?\n", styled.Style{Bold: true})
		language := "json"
		if notice.Name == messages.ToolShell {
			language = "sh"
		}
		page.write(terminal.Call(notice.Name, notice.Body), styled.Style{Block: true, Language: language})
	} else {
		if heading := attempt.Heading(notice); heading != "" {
			page.write(heading, styled.Style{Bold: true})
			page.write("\n", styled.Style{})
		}
		if lead := attempt.Lead(notice); lead != "" {
			page.write(lead+"\n\n", styled.Style{})
		}
		if plain := attempt.Plain(notice); plain != "" {
			page.write(plain, styled.Style{})
		} else {
			for _, span := range styled.Markdown(attempt.Body(notice)) {
				page.write(span.Text, span.Style)
			}
		}
	}
	parts := page.split()
	if len(parts) == 0 {
		parts = []part{{text: "(no text)"}}
	}
	return withFooter(parts, link)
}

func withFooter(parts []part, link string) []part {
	if link == "" {
		return parts
	}
	label := link
	if styled.Linkable(link) {
		label = openLabel
	}
	if last := &parts[len(parts)-1]; units(last.text)+1+units(label) <= maxUnits {
		last.text += "\n"
	} else {
		parts = append(parts, part{})
	}
	last := &parts[len(parts)-1]
	if styled.Linkable(link) {
		last.entities = append(last.entities, gotgbot.MessageEntity{
			Type: "text_link", Url: link, Offset: int64(units(last.text)), Length: int64(len(openLabel)),
		})
	}
	last.text += label
	return parts
}
