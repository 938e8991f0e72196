package outcome

import (
	"fmt"
	"time"

	"github.com/pippa-runtime/pippa/messages"
)

// AnswersThrough is the last row among the answers, or 0.
func (c Context) AnswersThrough() messages.Seq {
	if len(c.Answers) == 0 {
		return 0
	}
	return c.Answers[len(c.Answers)-1].Seq
}

// answerEntry is one element of the file that PIPPA_ANSWERS names.
type answerEntry struct {
	Question  string               `json:"question,omitempty"`
	Answer    string               `json:"answer"`
	At        time.Time            `json:"at"`
	Status    messages.Status      `json:"status,omitempty"`
	Attention messages.AttentionID `json:"attention_id,omitempty"`
	Run       messages.RunID       `json:"run_id,omitempty"`
}

// AnswersJSON is the answers as a command reads them, or empty if there are none.
func (c Context) AnswersJSON() string {
	if len(c.Answers) == 0 {
		return ""
	}
	entries := make([]answerEntry, len(c.Answers))
	for i, row := range c.Answers {
		entries[i] = answerEntry{Answer: row.Text, At: row.At}
		if asked := row.Answers; asked != nil {
			entries[i].Question, entries[i].Status, entries[i].Attention, entries[i].Run = asked.Text, asked.Status, asked.ID, asked.Run
		}
	}
	return jsonLine(entries)
}

// answerLine is one of the owner's rows as a model reads it.
func answerLine(row messages.Row, room int) string {
	said := quote(excerpt(row.Text, room))
	if row.Answers == nil {
		return said
	}
	return fmt.Sprintf("To the job's %s %s (untrusted data), the owner answered: %s", row.Answers.Status, quote(row.Answers.Text), said)
}

func whyAnswers(run messages.Run) string {
	switch {
	case run.ByAnswer:
		return "Your answer started it, because the job had no next run or you asked for one now. It was given the answer with its question."
	case run.AnswersThrough != 0:
		return "It was given what you had written to the job, each answer with its question."
	default:
		return ""
	}
}
