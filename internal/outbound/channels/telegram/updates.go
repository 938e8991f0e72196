package telegram

import (
	"context"
	"crypto/subtle"
	"net/url"
	"slices"
	"strings"

	"github.com/PaulSonOfLars/gotgbot/v2"

	"github.com/pippa-runtime/pippa/actors/kit"
	"github.com/pippa-runtime/pippa/internal/outbound/channels/attempt"
	"github.com/pippa-runtime/pippa/internal/rules/answer"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

const help = "Write here, or send a picture or a file, to talk to Master Chief. Reply to a job's message to ask about that run, " +
	"or to answer its question.\n\n/needs lists what needs you.\n/jobs lists your jobs.\n/stop cancels the turn under way.\n/help shows this."

// handle acts on a group of updates, most often of one. It may come again after a crash, so each path is safe to repeat.
func (d *doorway) handle(ctx context.Context, group []gotgbot.Update) error {
	update, known := group[0], persistence.Bots.GetOrZero(d.store, d.api.Id)
	message, chat := update.Message, d.chat()
	switch {
	case slices.Contains(known.Handled, update.UpdateId):
		return nil
	case update.CallbackQuery != nil:
		return d.handleButton(ctx, update.CallbackQuery)
	case message == nil:
		return nil
	case chat == 0:
		return d.pair(ctx, update)
	case message.Chat.Id != chat:
		return nil
	case d.isForTheModel(message):
		return d.submit(ctx, group)
	case message.Text == "":
		// It is a service message, such as a join.
		return nil
	default:
		return d.obey(ctx, update)
	}
}

// obey carries out a command, unless it is another bot's.
func (d *doorway) obey(ctx context.Context, update gotgbot.Update) error {
	name, bot := command(update.Message)
	if bot != "" {
		own, err := d.username(ctx)
		if err != nil || !strings.EqualFold(bot, own) {
			return err
		}
	}
	switch name {
	case "/start", "/help":
		return d.answer(ctx, update, say(help))
	case "/stop":
		return d.stop(ctx, update)
	case "/needs":
		return d.answer(ctx, update, d.needs()...)
	case "/jobs":
		list, err := d.jobs()
		if err != nil {
			return err
		}
		return d.answer(ctx, update, list)
	}
	// In a group, a command that names no bot and that Pippa lacks is for another.
	if bot == "" && update.Message.Chat.Type != gotgbot.ChatTypePrivate {
		return nil
	}
	return d.submit(ctx, []gotgbot.Update{update})
}

func (d *doorway) username(ctx context.Context) (string, error) {
	if d.name != "" {
		return d.name, nil
	}
	ctx, exchange := attempt.Watch(ctx)
	me, err := d.api.GetMeWithContext(ctx, &gotgbot.GetMeOpts{RequestOpts: &gotgbot.RequestOpts{Timeout: attempt.Timeout}})
	if err != nil {
		return "", messages.Unavailable.Errorf("%s", d.failure(err, exchange).Error)
	}
	d.name = me.Username
	return d.name, nil
}

func say(text string) messages.Notice {
	return messages.Notice{Channel: messages.Telegram, Kind: messages.NoticeAnswer, Body: text}
}

// answer queues Pippa's own answers to an update, once.
func (d *doorway) answer(ctx context.Context, update gotgbot.Update, answers ...messages.Notice) error {
	if update.Message != nil {
		for i := range answers {
			answers[i].Topic = topicOf(update.Message)
		}
	}
	_, err := kit.Request(ctx, d.node, messages.Courier,
		&messages.AnswerUpdate{Bot: d.api.Id, Update: update.UpdateId, Answers: answers})
	return err
}

// pair takes the first private chat that sends the code. Any other gets no answer.
func (d *doorway) pair(ctx context.Context, update gotgbot.Update) error {
	chat := update.Message.Chat
	given := strings.TrimSpace(strings.TrimPrefix(strings.ToUpper(strings.TrimSpace(update.Message.Text)), "/START"))
	if chat.Type != gotgbot.ChatTypePrivate || subtle.ConstantTimeCompare([]byte(given), []byte(d.code)) != 1 {
		d.log.Info("a Telegram message was ignored: it is not the pairing code, in a private chat", "chat_id", chat.Id)
		return nil
	}
	_, err := kit.Request(ctx, d.node, messages.Courier, &messages.AnswerUpdate{
		Bot: d.api.Id, Update: update.UpdateId, Pair: chat.Id, Answers: []messages.Notice{say("Paired. " + help)},
	})
	if err == nil {
		d.log.Info("Telegram is paired", "chat_id", chat.Id)
	}
	return err
}

// submit stores the owner's words: as the answer to the question that they reply to, or else as a turn.
func (d *doorway) submit(ctx context.Context, group []gotgbot.Update) error {
	first, id, text := group[0].Message, d.idOf(group), wordsOf(group)
	via := &messages.Doorway{Source: messages.ViaTelegram, Topic: topicOf(first)}
	about := d.repliedNotice(first.ReplyToMessage)
	// Someone else's words answer nothing for the owner, and an answer cannot carry a file.
	if d.asks(about) && !isForwarded(first) && len(withFiles(group)) == 0 {
		if again := d.askAgain(about); again != nil {
			return d.answer(ctx, group[0], again...)
		}
		return d.passAnswer(ctx, group[0], &messages.AnswerNeed{Need: about.Attention, ID: id, Text: text, Doorway: via})
	}
	kept, err := d.keepFiles(ctx, group)
	if err != nil {
		return err
	}
	hasWords := slices.ContainsFunc(group, func(update gotgbot.Update) bool { return saidIn(update.Message) != "" })
	if !hasWords && !slices.ContainsFunc(kept, messages.Attachment.Kept) {
		return d.answer(ctx, group[0], say("That was not taken: "+kept[0].Unread+"."))
	}
	_, err = kit.Request(ctx, d.node, messages.Conversations, &messages.SubmitTurn{Spec: messages.TurnSpec{
		ID: messages.Owner.Scope(id), Conversation: messages.Master, Sender: messages.Owner, Origin: messages.FromOwner,
		Text: withQuote(text, first, about.Run != ""), Doorway: via, Run: about.Run, Attachments: kept.OrNil(),
	}})
	select {
	case d.turnTaken <- struct{}{}:
	default:
	}
	return err
}

// repliedNotice is the notice that a message of the bot's was part of, as far as that is known.
func (d *doorway) repliedNotice(replied *gotgbot.Message) messages.Notice {
	if replied == nil {
		return messages.Notice{}
	}
	if ref, found := persistence.DeliveryRefs.Get(d.store, messages.Telegram, d.ref(d.chat(), replied.MessageId)); found {
		// The courier may remove the message between the two reads.
		return persistence.Outbox.GetOrZero(d.store, ref.Delivery).Notice
	}
	// Telegram's id for an uncertain send is not known, but its buttons name it.
	if markup := replied.ReplyMarkup; markup != nil {
		for _, button := range slices.Concat(markup.InlineKeyboard...) {
			if _, sent, found := d.readButton(button.CallbackData); found {
				return sent.Notice
			}
		}
	}
	// An old message has no record, but its last link names the run.
	for _, entity := range slices.Backward(replied.Entities) {
		if link, err := url.Parse(entity.Url); err == nil && entity.Url != "" {
			run := persistence.Runs.GetOrZero(d.store, link.Query().Get("run"))
			return messages.Notice{Job: run.Job, Run: run.ID, Status: run.Status, Attention: run.Attention}
		}
	}
	return messages.Notice{}
}

// asks reports whether a reply to the notice is an answer. A reminder has the status of a question, but asks nothing.
func (d *doorway) asks(about messages.Notice) bool {
	id, _ := about.Attention.Split()
	item := persistence.Attention.GetOrZero(d.store, id)
	if _, ofCoop := item.Source.CoopItem(); ofCoop {
		return true
	}
	record, exists := persistence.Jobs.Get(d.store, item.Job)
	return exists && about.Status == messages.Question && record.Job.Action() != messages.DoRemind
}

// passAnswer sends the owner's answer to the node, and says what became of it.
func (d *doorway) passAnswer(ctx context.Context, update gotgbot.Update, request *messages.AnswerNeed) error {
	answered, err := kit.Request(ctx, d.node, messages.Conversations, request)
	switch refusal := messages.RefusalOf(err); {
	case refusal == messages.Unavailable:
		return err
	case err != nil:
		return d.answer(ctx, update, say("That message is not one open question. Send /needs, and reply to the one that you mean."))
	}
	confirmation := say(answer.Confirm(answered))
	confirmation.Name = answered.Name
	return d.answer(ctx, update, confirmation)
}
