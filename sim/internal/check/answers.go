package check

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/pippa-runtime/pippa/messages"
)

// ownerAnswer is an answer that the owner gave to a question on the page. No two have one text.
type ownerAnswer struct {
	job            messages.JobID
	question, text string
	// stored is the commit of its row, or 0.
	stored int
	row    messages.Row
	// wantsRun means that the owner asked for a run now, and none has started since.
	wantsRun bool
}

type answers struct {
	// unread holds the answers that no finished run was given, and handed those that each running run must get.
	unread []*ownerAnswer
	handed map[messages.RunID][]*ownerAnswer
}

// Answering notes the question that the owner sees while answering.
func (c *Checker) Answering(job messages.JobID, question, text string, runNow bool) {
	c.unread = append(c.unread, &ownerAnswer{job: job, question: question, text: text, wantsRun: runNow})
}

func (c *Checker) checkAnswers(changes []messages.Change) {
	if len(c.unread) == 0 {
		return
	}
	for _, change := range changes {
		switch record := change.Record.(type) {
		case messages.Row:
			c.checkAnswerRow(record)
		case messages.Run:
			c.followAnswers(record)
		case messages.Turn:
			if record.Origin == messages.FromJob {
				c.checkAnswersInPrompt(record)
			}
		case messages.JobRecord:
			if change.Deleted || record.Job.Remind != "" {
				c.forgetAnswers(func(given *ownerAnswer) bool { return given.job == record.Job.ID })
			}
		case messages.SetAside:
			if lost := record.Handover.JobAnswered; lost != nil {
				c.forgetAnswers(func(given *ownerAnswer) bool { return given.job == lost.Job })
			}
		}
	}
}

func (c *Checker) forgetAnswers(which func(*ownerAnswer) bool) {
	c.unread = slices.DeleteFunc(c.unread, which)
}

func (c *Checker) checkAnswerRow(row messages.Row) {
	for _, given := range c.unread {
		if row.Kind != messages.RowUser || row.Text != given.text {
			continue
		}
		if given.stored != 0 {
			c.Fail(AnswersKeepQuestions, "the answer %q was stored twice", given.text)
		}
		given.stored, given.row = c.commits, row
		if row.Answers == nil || row.Answers.Text != given.question {
			c.Fail(AnswersKeepQuestions, "%q was said to %q, and is stored as the answer to %+v", given.text, given.question, row.Answers)
		}
	}
}

func (c *Checker) followAnswers(record messages.Run) {
	handed, started := c.handed[record.ID]
	if started && !record.State.Live() {
		delete(c.handed, record.ID)
		c.forgetAnswers(func(given *ownerAnswer) bool { return record.Receipt != nil && slices.Contains(handed, given) })
	}
	starts := !started && record.State == messages.RunRunning && c.runs[record.ID].startedIn == c.commits
	if !starts && record.Failure != messages.FailCancelled {
		return
	}
	for _, given := range c.unread {
		// An answer that is stored while the run's start waits for the disk is for the next run.
		late := starts && given.row.Seq > record.AnswersThrough && !given.row.At.Before(record.StartedAt)
		if given.job != record.Job || given.stored == 0 || late {
			continue
		}
		given.wantsRun = false
		if starts {
			c.handed[record.ID] = append(c.handed[record.ID], given)
		}
	}
}

func (c *Checker) checkAnswersInPrompt(turn messages.Turn) {
	for _, given := range c.handed[turn.Run] {
		together := func(line string) bool {
			return strings.Contains(line, strings.ReplaceAll(given.question, "\n", `\n`)) && strings.Contains(line, given.text)
		}
		if !slices.ContainsFunc(strings.Split(turn.Text, "\n"), together) {
			c.Fail(AnswersKeepQuestions, "%s was not given the answer %q with its question %q", turn.Run, given.text, given.question)
		}
	}
}

func (c *Checker) checkAnswersOfCommand(command messages.Command) {
	type pair struct{ Question, Answer string }
	var pairs []pair
	// No answers are an empty text, which leaves no pairs.
	_ = json.Unmarshal([]byte(command.Answers), &pairs)
	for _, given := range c.handed[command.Run] {
		if !slices.Contains(pairs, pair{given.question, given.text}) {
			c.Fail(AnswersKeepQuestions, "%s was not given the answer %q with its question %q", command.Run, given.text, given.question)
		}
	}
}

func (c *Checker) unrunAnswer(mark Mark) string {
	for _, given := range c.unread {
		if given.wantsRun && given.stored != 0 && given.stored <= mark.commit {
			return fmt.Sprintf("the answer %q asked for a run of %s, and none has started", given.text, given.job)
		}
	}
	return ""
}
