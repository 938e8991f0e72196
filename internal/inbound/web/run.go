package web

import (
	"net/http"
	"strings"

	"github.com/pippa-runtime/pippa/internal/view"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

// resultBytes is how much of a result a run's page shows until the owner asks for all of it.
const resultBytes = 16 << 10

type runState struct {
	view.RunInfo
	Name      string
	JobExists bool
	Clipped   bool
	// Prose is set when a model wrote the result.
	Prose bool
	// Need is the open item that the run made or joined.
	Need *need
}

// Steps is why the run did or did not reach the owner.
func (r runState) Steps() []string { return strings.Split(strings.TrimSpace(r.Why), "\n") }

type runPage struct {
	heading
	Run  runState
	Chat chat
	// Whole is a result of any length, which is too much to read again at every change.
	Whole bool
}

func (s *site) findRun(store persistence.Reader, id messages.RunID, whole bool) (runState, error) {
	info, found := view.Run(store, id)
	if !found {
		return runState{}, messages.NotFound.Errorf("There is no run called %q.", brief(string(id)))
	}
	run := runState{RunInfo: info, Name: string(info.Job), JobExists: persistence.Jobs.Has(store, info.Job)}
	if info.Definition != nil {
		run.Name, run.Prose = jobName(*info.Definition), info.Definition.Action() == messages.DoPrompt
	}
	if !whole {
		run.Output, run.Clipped = clip(run.Output, resultBytes)
	}
	if output := s.LiveOutput(id); output != nil {
		printed, _ := output(-resultBytes)
		run.Output = printed.Text + printed.Unfinished
	}
	if item, ok := persistence.Attention.Get(store, info.Attention); ok && item.State == messages.AttentionOpen {
		run.Need = new(newNeed(store, item, s.Settings(), false))
	}
	return run, nil
}

// loadRun is where a report line's link lands: the run, beside its place in the job's conversation.
func (s *site) loadRun(r *http.Request, store persistence.Reader) (runPage, error) {
	whole := r.URL.Query().Has("all")
	run, err := s.findRun(store, messages.RunID(r.URL.Query().Get("run")), whole)
	if err != nil {
		return runPage{}, err
	}
	shown, err := s.chat(store, run.Job.Conversation(), run.LastSeq)
	return runPage{heading{run.Name, tabJobs}, run, shown, whole}, err
}

func (s *site) loadRunState(r *http.Request, store persistence.Reader) (runPage, error) {
	run, err := s.findRun(store, messages.RunID(r.PathValue("id")), false)
	return runPage{Run: run}, err
}
