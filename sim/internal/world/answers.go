package world

import (
	"slices"
	"strings"

	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
	"github.com/pippa-runtime/pippa/sim/internal/script"
)

// answerJob answers the job's first open question that the step names or, if it names none, leaves a note.
func (w *World) answerJob(cue script.Cue) {
	step, id := cue.Answer, w.next()
	if step.Question == "" {
		note := messages.Note{ID: id, Job: step.Job, Text: step.Text, Now: step.Now}
		insist(w, messages.Conversations,
			func() messages.Request[messages.Row] { return &messages.LeaveNote{Note: note} }, w.check.NoteAcknowledged)
		return
	}
	w.look(func(store persistence.Reader) {
		questions := openQuestions(store, step.Job)
		at := slices.IndexFunc(questions, func(asked messages.Asked) bool {
			return step.Question == script.AnyQuestion || strings.Contains(asked.Text, step.Question)
		})
		if at < 0 || !persistence.Jobs.Has(store, step.Job) {
			return
		}
		asked, text := questions[at], step.Text+" ("+id+")"
		w.check.Answering(step.Job, asked.Text, text, step.Now)
		w.perhapsTwice(cue, func() {
			insist(w, messages.Conversations, func() messages.Request[messages.AnsweredNeed] {
				return &messages.AnswerNeed{Need: asked.ID, ID: id, Text: text, Now: step.Now}
			}, nil)
		})
	})
}

func openQuestions(store persistence.Reader, job messages.JobID) []messages.Asked {
	var questions []messages.Asked
	for item := range persistence.OpenAttentionBySource.Scan(store, persistence.Under(job.Source(), false)) {
		if len(item.Overflow) == 0 && item.Status == messages.Question {
			questions = append(questions, messages.Asked{ID: item.ID, Text: item.Words()})
		}
		for _, entry := range item.Filled().Overflow {
			if entry.Status == messages.Question {
				questions = append(questions, messages.Asked{ID: item.ID.Entry(entry.Number), Text: entry.Words()})
			}
		}
	}
	return questions
}
