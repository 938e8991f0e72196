package conversations

import (
	"slices"
	"time"

	"github.com/pippa-runtime/pippa/actors/kit"
	"github.com/pippa-runtime/pippa/internal/rules/answer"
	"github.com/pippa-runtime/pippa/internal/rules/attention"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

const (
	// answerSender scopes the ids of answers. No key's name has a colon.
	answerSender messages.Sender = "owner:answers"
	// maxItemsSearched bounds the search for a job's one question. Items that stand alone come last.
	maxItemsSearched = 100
)

// answer closes a question and hands its answer on, in one commit.
func (m *masterChief) answer(request *messages.AnswerNeed) {
	id, _ := request.Need.Split()
	item, found := persistence.Attention.Get(m.Store, id)
	if !found {
		request.Refuse(messages.NotFound.Errorf("there is no item %.60q; `pippa needs` lists them", id))
		return
	}
	seen := messages.Seen{Sender: answerSender, ID: request.ID, Digest: messages.Digest(string(request.Need), request.Text)}
	if _, repeat, err := m.repeatOf(seen); repeat {
		request.Respond(m.answered(id, request.Now), err)
		return
	}
	asked, err := answer.Question(item, request.Need)
	if err == nil {
		err = answer.CheckText(request.Text)
	}
	if err != nil {
		request.Refuse(err)
		return
	}
	handover := messages.Note{Job: item.Job, Text: request.Text, Doorway: request.Doorway, Answers: &asked, Now: request.Now}.Handover()
	if work, ofCoop := item.Source.CoopItem(); ofCoop {
		handover = messages.OwnerReply{Item: work, Text: request.Text}.Handover()
	}
	b := m.Batch()
	b.Hand(handover)
	m.closeAnswered(b, asked)
	if seen.ID != "" {
		persistence.Seen.Insert(b, seen)
	}
	m.Commit(b)
	// The wait lets a caller that goes on to run the job, or to read the item, find the answer there.
	// If it fails, the answer is on disk all the same.
	result := m.answered(id, request.Now)
	kit.Ask(m.Self, handover.To, &messages.AwaitHandovers{Inbox: handover.Inbox}, func(struct{}, error) { request.Answer(result) })
}

func (m *masterChief) answered(id messages.AttentionID, runNow bool) messages.AnsweredNeed {
	item := persistence.Attention.MustGet(m.Store, id).Filled()
	fate := messages.AnswerIsReply
	if _, ofCoop := item.Source.CoopItem(); !ofCoop {
		fate = answer.Fate(persistence.Jobs.GetOrZero(m.Store, item.Job), runNow, m.Settings().Zone)
	}
	return messages.AnsweredNeed{Need: messages.Need{Attention: item}, Fate: fate}
}

func (m *masterChief) closeAnswered(b *persistence.Batch, asked messages.Asked) {
	id, entry := asked.ID.Split()
	was := persistence.Attention.GetOrZero(b, id).Filled()
	item, err := attention.Acknowledge(was, entry, true, m.Now())
	if err == nil && was.State.Live() {
		m.save(b, item)
	}
}

// appendUserRow adds a user row. What the owner writes in a job's conversation,
// unless it names its question, answers the job's only open one.
func (c *conversation) appendUserRow(b *persistence.Batch, row messages.Row, written time.Time, runNow bool) messages.Row {
	job, ofJob := c.head.ID.Job()
	if ofJob && row.Origin == messages.FromOwner && row.Answers == nil {
		open := persistence.OpenAttentionBySource.Scan(b, persistence.Range{Prefix: persistence.Key{job.Source()}, Limit: maxItemsSearched})
		if asked, only := answer.OnlyQuestion(slices.Collect(open), written); only {
			row.Answers = &asked
			b.Hand(asked.Handover())
		}
	}
	row = c.append(b, row)
	if row.Answers != nil {
		b.Hand(messages.JobAnswered{Job: job, Seq: row.Seq, Now: runNow}.Handover())
	}
	return row
}

func (c *jobConversation) takeNote(b *persistence.Batch, note messages.Note) messages.Row {
	row := messages.Row{Kind: messages.RowUser, Text: note.Text, Origin: messages.FromOwner, Doorway: note.Doorway, Answers: note.Answers}
	return c.appendUserRow(b, row, c.Now(), note.Now)
}

func (c *jobConversation) leaveNote(request *messages.LeaveNote) {
	if err := answer.CheckText(request.Text); err != nil {
		request.Refuse(err)
		return
	}
	// The conversation's id has a colon and no key's name does, so notes and reports cannot share an id.
	seen := messages.Seen{Sender: messages.Sender(c.head.ID), ID: request.ID, Digest: messages.Digest(request.Text)}
	if first, repeat, err := c.repeatOf(seen); repeat {
		request.Respond(persistence.Rows.MustGet(c.Store, c.head.ID, first.Seq), err)
		return
	}
	b := c.Batch()
	row := c.takeNote(b, request.Note)
	seen.Seq = row.Seq
	if seen.ID != "" {
		persistence.Seen.Insert(b, seen)
	}
	c.Commit(b)
	request.Answer(row)
}
