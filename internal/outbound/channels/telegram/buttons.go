package telegram

import (
	"context"
	"strings"
	"time"

	"github.com/PaulSonOfLars/gotgbot/v2"

	"github.com/pippa-runtime/pippa/actors/kit"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

// action is what a button does.
type action string

const (
	acknowledge   action = "ack"
	snoozeHours   action = "hours"
	snoozeDay     action = "day"
	reopen        action = "reopen"
	decline       action = "no"
	approveOnce   action = "once"
	approveAlways action = "always"
)

// shortSnooze is how long the first snooze button hides an item.
const shortSnooze = messages.Duration(2 * time.Hour)

// buttonsFor ties each button to the message that it is under, and not to an
// item's id: after a restore that id may name a call that the owner never saw.
func buttonsFor(send messages.Send) gotgbot.ReplyMarkup {
	if send.Notice.Attention == "" {
		return nil
	}
	return keyboard(send, "")
}

// keyboard is the buttons under a message after this press, or before any.
func keyboard(send messages.Send, pressed action) gotgbot.InlineKeyboardMarkup {
	button := func(label string, does action) gotgbot.InlineKeyboardButton {
		return gotgbot.InlineKeyboardButton{Text: label, CallbackData: string(does) + ":" + string(send.ID) + ":" + send.Nonce}
	}
	_, entry := send.Notice.Attention.Split()
	approval, fresh := send.Notice.Kind == messages.NoticeApproval, pressed == "" || pressed == reopen
	var row []gotgbot.InlineKeyboardButton
	switch {
	case approval && fresh:
		row = append(row, button("Approve", approveOnce), button("Always", approveAlways), button("Decline", decline))
	case entry != 0 && fresh:
		row = append(row, button("Acknowledge", acknowledge))
	case approval, entry != 0:
		return noButtons()
	case fresh:
		row = append(row, button("Acknowledge", acknowledge), button("In 2 hours", snoozeHours), button("Tomorrow", snoozeDay))
	default:
		row = append(row, button("Reopen", reopen))
	}
	return gotgbot.InlineKeyboardMarkup{InlineKeyboard: [][]gotgbot.InlineKeyboardButton{row}}
}

func noButtons() gotgbot.InlineKeyboardMarkup {
	return gotgbot.InlineKeyboardMarkup{InlineKeyboard: [][]gotgbot.InlineKeyboardButton{}}
}

func (d *doorway) handleButton(ctx context.Context, query *gotgbot.CallbackQuery) error {
	if query.Message == nil || query.Message.GetChat().Id != d.chat() {
		return nil
	}
	outcome, buttons, err := d.act(ctx, query.Data)
	switch refusal := messages.RefusalOf(err); {
	case refusal == messages.Unavailable:
		return err
	case err != nil:
		outcome, buttons = "That no longer waits for you.", noButtons()
	}
	// What the press did is on disk. If these fail, the buttons stay and do nothing more.
	_, _ = d.api.AnswerCallbackQueryWithContext(ctx, query.Id, &gotgbot.AnswerCallbackQueryOpts{Text: outcome})
	_, _, _ = d.api.EditMessageReplyMarkupWithContext(ctx, &gotgbot.EditMessageReplyMarkupOpts{
		ChatId: d.chat(), MessageId: query.Message.GetMessageId(),
		ReplyMarkup: buttons,
	})
	return nil
}

// readButton returns what a button does, and the message that it is under if the outbox still has that.
func (d *doorway) readButton(data string) (does action, under messages.Send, found bool) {
	name, message, _ := strings.Cut(data, ":")
	id, nonce, _ := strings.Cut(message, ":")
	sent, found := persistence.Outbox.Get(d.store, id)
	return action(name), messages.Send{ID: sent.ID, Nonce: sent.Nonce, Notice: sent.Notice}, found && sent.Nonce == nonce
}

// act does what a button stands for, and returns what that was and the buttons that follow.
func (d *doorway) act(ctx context.Context, data string) (outcome string, next gotgbot.InlineKeyboardMarkup, err error) {
	does, sent, found := d.readButton(data)
	if !found {
		return "That button is too old; send /needs.", noButtons(), nil
	}
	item, entry := sent.Notice.Attention.Split()
	var request messages.Request[messages.Need] = &messages.Acknowledge{ID: item, Entry: entry}
	switch does {
	case approveOnce:
		request, outcome = &messages.Approve{ID: item}, "Approved."
	case approveAlways:
		request, outcome = &messages.Approve{ID: item, Always: true}, "Approved, now and from now on."
	case snoozeHours:
		request, outcome = &messages.Snooze{ID: item, For: shortSnooze}, "Snoozed for 2 hours."
	case snoozeDay:
		request, outcome = &messages.Snooze{ID: item, Until: "tomorrow"}, "Snoozed until tomorrow morning."
	case reopen:
		request, outcome = &messages.Reopen{ID: item}, "Reopened."
	case decline:
		outcome = "Declined."
	case acknowledge:
		outcome = "Acknowledged."
	default:
		return "That button is not one of Pippa's.", noButtons(), nil
	}
	_, err = kit.Request(ctx, d.node, messages.Conversations, request)
	return outcome, keyboard(sent, does), err
}
