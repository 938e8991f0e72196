// Package answer decides which question the owner's words answer, and who reads them when.
package answer

import (
	"slices"
	"strings"
	"time"

	"github.com/pippa-runtime/pippa/internal/rules/schedule"
	"github.com/pippa-runtime/pippa/messages"
)

// Takes reports whether there is a job or a Coop item to pass an answer on to.
func Takes(item messages.Attention) bool {
	_, ofCoop := item.Source.CoopItem()
	return ofCoop || item.Job != "" && !item.Shared
}

// Parts lists what can be answered singly: the item, or each entry of an overflow item.
func Parts(item messages.Attention) []messages.Asked {
	if len(item.Overflow) == 0 {
		return []messages.Asked{{ID: item.ID, Status: item.Status, Text: item.Words(), Run: item.Run}}
	}
	var parts []messages.Asked
	for _, entry := range item.Filled().Overflow {
		parts = append(parts, messages.Asked{ID: item.ID.Entry(entry.Number), Status: entry.Status, Text: entry.Words(), Run: entry.Run})
	}
	return parts
}

// Question returns the part of the item that the id names. An overflow item as a whole is
// refused even when one entry is left, since the owner may be looking at one that has gone.
func Question(item messages.Attention, id messages.AttentionID) (messages.Asked, error) {
	parts := Parts(item)
	switch at := slices.IndexFunc(parts, func(part messages.Asked) bool { return part.ID == id }); {
	case !Takes(item):
		return messages.Asked{}, messages.Invalid.Errorf("%s is not from one job or Coop item, so nothing would read an answer; acknowledge it", id)
	case at >= 0:
		return parts[at], nil
	case id == item.ID:
		return messages.Asked{}, messages.Invalid.Errorf("%s is a list; answer one of its entries, such as %s", id, parts[0].ID)
	default:
		return messages.Asked{}, messages.NotFound.Errorf("%s has no entry %s; it may have been answered already", item.ID, id)
	}
}

// CheckText refuses an answer that says nothing.
func CheckText(text string) error {
	if strings.TrimSpace(text) == "" {
		return messages.Invalid.Errorf("text is empty; write the answer")
	}
	return nil
}

// OnlyQuestion returns what words written in a job's conversation answer: the job's
// open question, if it has exactly one and that was asked before they were written.
func OnlyQuestion(open []messages.Attention, written time.Time) (messages.Asked, bool) {
	var only messages.Asked
	count, inTime := 0, false
	for _, item := range open {
		asked := item.CreatedAt
		if len(item.Overflow) > 0 {
			asked = item.UpdatedAt
		}
		for _, part := range Parts(item) {
			if part.Status == messages.Question && !item.Reminder {
				only, count, inTime = part, count+1, !asked.After(written)
			}
		}
	}
	return only, count == 1 && inTime
}

// Fate says when a run reads an answer to the job. The record is zero if the job was removed.
func Fate(record messages.JobRecord, runNow bool, zone *time.Location) messages.AnswerFate {
	switch {
	case record.Job.ID == "" || record.Job.Action() == messages.DoRemind || record.Job.Expect:
		return messages.AnswerIsKept
	case runNow || !hasNextRun(record, zone):
		return messages.AnswerStartsRun
	default:
		return messages.AnswerAwaitsRun
	}
}

func hasNextRun(record messages.JobRecord, zone *time.Location) bool {
	slots, err := schedule.Of(record.Job, zone)
	return err == nil && !record.Job.Paused && !slots.Next(record.Cursor, record.Anchor).IsZero()
}

// Confirm tells the owner what became of an answer.
func Confirm(answered messages.AnsweredNeed) string {
	switch answered.Fate {
	case messages.AnswerAwaitsRun:
		return "Noted. Its next run will read that."
	case messages.AnswerStartsRun:
		return "Noted. It runs now, with that answer."
	case messages.AnswerIsReply:
		item, _ := answered.Source.CoopItem()
		return "Noted. That is your reply on " + string(item) + "."
	case messages.AnswerIsKept:
		return "Kept in its conversation. It is a reminder or has been removed, so no run will read that."
	}
	panic("answer: unknown fate " + answered.Fate)
}
