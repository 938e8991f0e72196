package telegram

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/PaulSonOfLars/gotgbot/v2"

	"github.com/pippa-runtime/pippa/actors/kit"
	"github.com/pippa-runtime/pippa/internal/rules/answer"
	"github.com/pippa-runtime/pippa/internal/view"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

// maxNeeds bounds the messages that /needs sends, since each takes a second.
const maxNeeds = 10

// maxParts bounds the causes or entries that one item's message lists.
const maxParts = 20

// stop cancels Master Chief's running turn, and the turns from here that wait behind it.
func (d *doorway) stop(ctx context.Context, update gotgbot.Update) error {
	live := slices.Collect(persistence.LiveTurns.Scan(d.store, persistence.Under(messages.Master)))
	answers := []messages.Notice{say("Nothing is running.")}
	told := false
	// The last goes first, so that no cancel lets another start.
	for _, turn := range slices.Backward(live) {
		if turn.State != messages.TurnRunning && !fromHere(turn) {
			continue
		}
		cancel := &messages.CancelTurn{Conversation: messages.Master, ID: turn.ID}
		if _, err := kit.Request(ctx, d.node, messages.Conversations, cancel); err != nil {
			return err
		}
		// A turn from here sends word of its own end.
		answers, told = []messages.Notice{say("Stopped.")}, told || fromHere(turn)
	}
	if told {
		answers = nil
	}
	return d.answer(ctx, update, answers...)
}

// needs is a message for each of the newest entries of "Needs you", so that each has its buttons and takes a reply.
func (d *doorway) needs() []messages.Notice {
	var notices []messages.Notice
	needs := view.Needs(d.store, view.Page[string]{Limit: maxNeeds, Newest: true}).Items
	for _, need := range needs {
		notices = append(append(notices, needNotice(need)), entryQuestions(need.Attention)...)
	}
	if len(notices) == 0 {
		return []messages.Notice{say("Nothing needs you.")}
	}
	if older := view.NeedCount(d.store) - len(needs); older > 0 {
		more := say(fmt.Sprintf("%d more are older than these.", older))
		more.Link = "/"
		notices = append(notices, more)
	}
	return notices
}

func needNotice(need messages.Need) messages.Notice {
	notice := say(need.Summary)
	notice.Attention = need.ID
	if call := need.Approval; call != nil {
		notice.Kind, notice.Name, notice.Body = messages.NoticeApproval, call.Tool, call.Arguments
		return notice
	}
	notice.Name, notice.Status, notice.Link, notice.Job, notice.Run = need.Name, need.Status, need.Link, need.Job, need.Run
	notice.Text, notice.Reminder = need.Words()+times(need.Count), need.Reminder
	var parts []string
	for _, entry := range need.Overflow {
		parts = append(parts, entry.Words()+times(entry.Count))
	}
	if len(need.Causes) > 1 {
		for _, cause := range need.Causes {
			parts = append(parts, cmp.Or(cause.Name, cause.Words())+times(cause.Count))
		}
	}
	if len(parts) > maxParts {
		parts = append(parts[:maxParts], fmt.Sprintf("and %d more", len(parts)-maxParts))
	}
	notice.Text = strings.Join(append([]string{notice.Text}, parts...), "\n- ")
	return notice
}

func times(count int) string {
	if count < 2 {
		return ""
	}
	return fmt.Sprintf(" (%d times)", count)
}

// entryQuestions is a message for each of an overflow item's oldest questions, so that a reply answers that one alone.
func entryQuestions(item messages.Attention) []messages.Notice {
	if len(item.Overflow) == 0 || !answer.Takes(item) {
		return nil
	}
	var notices []messages.Notice
	for _, part := range answer.Parts(item) {
		if part.Status == messages.Question && len(notices) < maxNeeds {
			notices = append(notices, questionNotice(item, part))
		}
	}
	return notices
}
