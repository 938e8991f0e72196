package courier

import (
	"slices"

	"github.com/pippa-runtime/pippa/internal/rules/delivery"
	"github.com/pippa-runtime/pippa/internal/view"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

// handledUpdates is the most that one poll returns, and so the most that a bot's server can repeat.
const handledUpdates = 100

func (c *courier) retry(b *persistence.Batch, request *messages.RetryDeliveries) {
	chosen, err := c.unsent(request.ID)
	if err != nil {
		request.Refuse(err)
		return
	}
	for _, d := range chosen {
		sender := c.sender(d.Notice.Channel)
		sender.backoff.stop()
		if d.Ended() {
			sender.forgetGivenUp(b)
			sender.save(b, delivery.Reset(d))
		}
	}
	b.Then(func() { request.Answer(len(chosen)) })
}

func (c *courier) drop(b *persistence.Batch, request *messages.DropDeliveries) {
	chosen, err := c.unsent(request.ID)
	if err != nil {
		request.Refuse(err)
		return
	}
	if request.ID == "" {
		chosen = slices.DeleteFunc(chosen, func(d messages.Delivery) bool { return !d.Ended() })
	} else if chosen[0].State == messages.DeliverySending {
		request.Refuse(messages.Conflict.Errorf("%s is being sent at this moment; try again shortly", request.ID))
		return
	}
	for _, d := range chosen {
		c.sender(d.Notice.Channel).remove(b, d)
	}
	b.Then(func() { request.Answer(len(chosen)) })
}

// unsent returns the message with this id or, with no id, all that are not sent.
func (c *courier) unsent(id messages.DeliveryID) ([]messages.Delivery, error) {
	if id == "" {
		return slices.Collect(persistence.UnsentDeliveries.Scan(c.Store, persistence.Range{})), nil
	}
	d, found := persistence.Outbox.Get(c.Store, id)
	if !found {
		return nil, view.NoSuchMessage(id)
	}
	if d.State == messages.DeliverySent {
		return nil, messages.Conflict.Errorf("%s has been sent already", id)
	}
	return []messages.Delivery{d}, nil
}

func (c *courier) answerUpdate(b *persistence.Batch, request *messages.AnswerUpdate) {
	bot := persistence.Bots.GetOrZero(b, request.Bot)
	b.Then(func() { request.Answer(bot) })
	if slices.Contains(bot.Handled, request.Update) {
		return
	}
	bot.ID = request.Bot
	bot.Handled = append(bot.Handled[max(len(bot.Handled)+1-handledUpdates, 0):], request.Update)
	if request.Pair != 0 {
		bot.Chat = request.Pair
	}
	persistence.Bots.Put(b, bot)
	for _, notice := range request.Answers {
		c.enqueue(b, notice)
	}
}
