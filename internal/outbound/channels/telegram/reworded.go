package telegram

import (
	"github.com/pippa-runtime/pippa/internal/rules/answer"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

// askAgain returns the messages that ask a job's question in its newest words, if the owner replied to
// other ones. "Pay <$300?" and "Pay >$300?" fold into one item, and an answer to one does not fit the other.
func (d *doorway) askAgain(replied messages.Notice) []messages.Notice {
	id, _ := replied.Attention.Split()
	item := persistence.Attention.GetOrZero(d.store, id)
	asked, err := answer.Question(item, replied.Attention)
	if err != nil || replied.Run == "" || asked.Run == "" {
		return nil
	}
	if persistence.Runs.GetOrZero(d.store, replied.Run).Summary == persistence.Runs.GetOrZero(d.store, asked.Run).Summary {
		return nil
	}
	return []messages.Notice{
		say("That answer was not taken: the job has since asked in other words. Reply to the next message."),
		questionNotice(item, asked),
	}
}

// questionNotice is a message that holds one question, so that a reply answers that alone.
func questionNotice(item messages.Attention, asked messages.Asked) messages.Notice {
	notice := say(asked.Text)
	notice.Text, notice.Name, notice.Status, notice.Job, notice.Run, notice.Attention = asked.Text, item.Name, asked.Status, item.Job, asked.Run, asked.ID
	return notice
}
