package view

import (
	"slices"
	"strings"

	"github.com/pippa-runtime/pippa/internal/rules/outcome"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

// maxOpenInContext bounds the open items that a run is told of.
const maxOpenInContext = 10

// RunInfo is a run with what became of it.
type RunInfo struct {
	messages.Run
	Reported bool   `json:"reported" doc:"Whether it made a line in Master Chief"`
	Why      string `json:"why" doc:"Why it did or did not reach the owner, a step a line"`
	Link     string `json:"link"`
	Output   string `json:"output,omitempty" doc:"Its full result; lists leave it out"`
}

// RunPage selects some of a job's runs.
type RunPage = Page[messages.RunID]

// Runs returns a page of a job's runs, which outlast the job.
func Runs(r persistence.Reader, job messages.JobID, page RunPage) List[RunInfo] {
	return listAs(r, persistence.RunsByJob, page.selection(persistence.Key{job}), func(run messages.Run) RunInfo {
		info := describeRun(run)
		// These can be large, and a page has many.
		info.Definition, info.Queue = nil, nil
		return info
	})
}

// Run returns one run with its full result.
func Run(r persistence.Reader, id messages.RunID) (RunInfo, bool) {
	run, found := persistence.Runs.Get(r, id)
	if !found {
		return RunInfo{}, false
	}
	info := describeRun(run)
	info.Output = runOutput(r, run)
	return info, true
}

// NoSuchRun is the refusal for an id that names no run.
func NoSuchRun(id messages.RunID) error {
	return messages.NotFound.Errorf("there is no run %.100q; `pippa job runs JOB` lists a job's runs", id)
}

func describeRun(run messages.Run) RunInfo {
	return RunInfo{Run: run, Reported: run.Telling.MadeRow(), Why: outcome.Why(run), Link: run.Job.Page(run.ID)}
}

func runOutput(r persistence.Reader, run messages.Run) string {
	if run.FirstSeq == 0 || run.Expired {
		return ""
	}
	var parts []string
	for row := range persistence.Rows.Scan(r, persistence.Range{
		Prefix: persistence.Key{run.Job.Conversation()}, From: persistence.Key{run.FirstSeq}, Through: persistence.Key{run.LastSeq},
	}) {
		ours := row.Turn == messages.TurnID(run.ID) || row.Run == run.ID && row.Kind == messages.RowReport
		if ours && (row.Kind == messages.RowAssistant || row.Kind == messages.RowReport) {
			parts = append(parts, row.Text)
		}
	}
	return strings.Join(parts, "\n\n")
}

// RunContext gathers what a job's next run is told. Answers that do not
// fit the model's window wait for the run after.
func RunContext(r persistence.Reader, record messages.JobRecord, settings *messages.Settings) outcome.Context {
	id := record.Job.ID
	context := outcome.Context{Previous: record.Worked}
	if record.Job.Action() == messages.DoPrompt {
		open := persistence.Range{Prefix: persistence.Key{id.Source()}, Limit: maxOpenInContext}
		context.Open = slices.Collect(persistence.OpenAttentionBySource.Scan(r, open))
	}
	context.Followed = isFollowed(r, id)
	room := outcome.Room(record.Job, settings)
	unread := persistence.Range{Prefix: persistence.Key{id.Conversation()}, After: persistence.Key{record.AnswersRead}}
	for row := range persistence.OwnerRows.Scan(r, unread) {
		room -= len(row.Text)
		if row.Answers != nil {
			room -= len(row.Answers.Text)
		}
		if room < 0 && len(context.Answers) > 0 {
			break
		}
		context.Answers = append(context.Answers, row)
	}
	return context
}
