package telegram

import (
	"context"
	"crypto/subtle"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/PaulSonOfLars/gotgbot/v2"

	"github.com/pippa-runtime/pippa/actors/kit"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

const help = "Write here to talk to Master Chief. Reply to a job's message to ask about that run, " +
	"or to answer its question.\n\n/needs lists what needs you.\n/stop cancels the turn under way."

// handle acts on one update. The same update may come again after a crash, so each path is safe to repeat.
func (d *doorway) handle(ctx context.Context, update gotgbot.Update) error {
	known := persistence.Bots.GetOrZero(d.store, d.api.Id)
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
	case message.Chat.Id != chat || message.PinnedMessage != nil:
		return nil
	case message.Text == "":
		return d.refuseUnreadable(ctx, update)
	}
	switch command(message.Text) {
	case "/start", "/help":
		return d.answer(ctx, update, say(help))
	case "/stop":
		return d.stop(ctx, update)
	case "/needs":
		return d.answer(ctx, update, d.needs()...)
	default:
		return d.submit(ctx, update)
	}
}

// command is the text's first word, without the bot's name that Telegram may add.
func command(text string) string {
	for word := range strings.FieldsSeq(text) {
		word, _, _ = strings.Cut(word, "@")
		return strings.ToLower(word)
	}
	return ""
}

func say(text string) messages.Notice {
	return messages.Notice{Channel: messages.Telegram, Kind: messages.NoticeAnswer, Body: text}
}

// answer queues Pippa's own answers to an update, once.
func (d *doorway) answer(ctx context.Context, update gotgbot.Update, answers ...messages.Notice) error {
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

func (d *doorway) refuseUnreadable(ctx context.Context, update gotgbot.Update) error {
	message := update.Message
	if message.MediaGroupId != "" && message.MediaGroupId == d.album {
		return nil
	}
	kind := "that kind of message"
	switch {
	case message.Voice != nil || message.VideoNote != nil:
		kind = "a voice or video note"
	case message.Sticker != nil:
		kind = "a sticker"
	case len(message.Photo) > 0:
		kind = "a picture or its caption"
	case message.Document != nil:
		kind = "a file or its caption"
	}
	err := d.answer(ctx, update, say("I cannot read "+kind+"; please write it as text."))
	if err == nil {
		d.album = message.MediaGroupId
	}
	return err
}

// submit stores the owner's words: for the job whose question they answer, or else as a turn.
func (d *doorway) submit(ctx context.Context, update gotgbot.Update) error {
	id := fmt.Sprintf("telegram-%d-%d", d.api.Id, update.UpdateId)
	via := &messages.Doorway{Source: messages.ViaTelegram}
	about := d.repliedNotice(update.Message.ReplyToMessage)
	if job, asked := d.askingJob(about); asked {
		note := messages.Note{ID: id, Job: job.ID, Text: update.Message.Text, Doorway: via}
		if err := d.answerJob(ctx, note, about.Attention); err != nil {
			return err
		}
		return d.answer(ctx, update, confirmNote(job))
	}
	_, err := kit.Request(ctx, d.node, messages.Conversations, &messages.SubmitTurn{Spec: messages.TurnSpec{
		ID: messages.Owner.Scope(id), Conversation: messages.Master, Sender: messages.Owner, Origin: messages.FromOwner,
		Text: update.Message.Text, Doorway: via, Run: about.Run,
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
	// An uncertain or old message has no record, but its last link names the run.
	for _, entity := range slices.Backward(replied.Entities) {
		if link, err := url.Parse(entity.Url); err == nil && entity.Url != "" {
			run := persistence.Runs.GetOrZero(d.store, link.Query().Get("run"))
			return messages.Notice{Job: run.Job, Run: run.ID, Status: run.Status, Attention: run.Attention}
		}
	}
	return messages.Notice{}
}

// askingJob returns the job whose question the notice is. A reminder has the status of a question, but asks nothing.
func (d *doorway) askingJob(about messages.Notice) (messages.Job, bool) {
	record, exists := persistence.Jobs.Get(d.store, about.Job)
	return record.Job, exists && about.Status == messages.Question && record.Job.Action() != messages.DoRemind
}

// confirmNote tells the owner whether a run will read the answer.
func confirmNote(job messages.Job) messages.Notice {
	notice := say("Noted. Its next run will read that.")
	if job.Action() == messages.DoCommand {
		notice.Body = "Kept in its conversation. It is a command, so no run will read that."
	}
	notice.Name = job.Title()
	return notice
}

// answerJob stores the answer before it closes the item, so a crash between the two loses nothing.
func (d *doorway) answerJob(ctx context.Context, note messages.Note, id messages.AttentionID) error {
	_, err := kit.Request(ctx, d.node, messages.Conversations, &messages.LeaveNote{Note: note})
	item := persistence.Attention.GetOrZero(d.store, id)
	// An overflow item holds other outcomes too.
	if err == nil && item.State == messages.AttentionOpen && len(item.Overflow) == 0 {
		_, err = kit.Request(ctx, d.node, messages.Conversations, &messages.Acknowledge{ID: id})
	}
	return err
}
