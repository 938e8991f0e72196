package telegram

import (
	"context"
	"strings"

	"github.com/PaulSonOfLars/gotgbot/v2"

	"github.com/pippa-runtime/pippa/actors/kit"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

// action is what a button does.
type action string

const (
	acknowledge   action = "ack"
	decline       action = "no"
	approveOnce   action = "once"
	approveAlways action = "always"
)

// buttonsFor ties each button to the message that it is under, and not to an
// item's id: after a restore that id may name a call that the owner never saw.
func buttonsFor(send messages.Send) gotgbot.ReplyMarkup {
	if send.Notice.Attention == "" {
		return nil
	}
	button := func(label string, does action) gotgbot.InlineKeyboardButton {
		return gotgbot.InlineKeyboardButton{Text: label, CallbackData: string(does) + ":" + string(send.ID) + ":" + send.Nonce}
	}
	row := []gotgbot.InlineKeyboardButton{button("Acknowledge", acknowledge)}
	if send.Notice.Kind == messages.NoticeApproval {
		row = []gotgbot.InlineKeyboardButton{
			button("Approve", approveOnce), button("Always", approveAlways), button("Decline", decline),
		}
	}
	return gotgbot.InlineKeyboardMarkup{InlineKeyboard: [][]gotgbot.InlineKeyboardButton{row}}
}

func (d *doorway) handleButton(ctx context.Context, query *gotgbot.CallbackQuery) error {
	if query.Message == nil || query.Message.GetChat().Id != d.chat() {
		return nil
	}
	outcome, err := d.act(ctx, query.Data)
	switch refusal := messages.RefusalOf(err); {
	case refusal == messages.Unavailable:
		return err
	case err != nil:
		outcome = "That no longer waits for you."
	}
	// What the press did is on disk. If these fail, the buttons stay and do nothing more.
	_, _ = d.api.AnswerCallbackQueryWithContext(ctx, query.Id, &gotgbot.AnswerCallbackQueryOpts{Text: outcome})
	_, _, _ = d.api.EditMessageReplyMarkupWithContext(ctx, &gotgbot.EditMessageReplyMarkupOpts{
		ChatId: d.chat(), MessageId: query.Message.GetMessageId(),
		ReplyMarkup: gotgbot.InlineKeyboardMarkup{InlineKeyboard: [][]gotgbot.InlineKeyboardButton{}},
	})
	return nil
}

// act does what a button stands for, and says what that was.
func (d *doorway) act(ctx context.Context, data string) (outcome string, err error) {
	does, message, _ := strings.Cut(data, ":")
	id, nonce, _ := strings.Cut(message, ":")
	sent, found := persistence.Outbox.Get(d.store, id)
	if !found || sent.Nonce != nonce {
		return "That button is too old; send /needs.", nil
	}
	item := sent.Notice.Attention
	var request messages.Request[messages.Need] = &messages.Acknowledge{ID: item}
	switch action(does) {
	case approveOnce:
		request, outcome = &messages.Approve{ID: item}, "Approved."
	case approveAlways:
		request, outcome = &messages.Approve{ID: item, Always: true}, "Approved, now and from now on."
	case decline:
		outcome = "Declined."
	case acknowledge:
		outcome = "Acknowledged."
	default:
		return "That button is not one of Pippa's.", nil
	}
	_, err = kit.Request(ctx, d.node, messages.Conversations, request)
	return outcome, err
}
