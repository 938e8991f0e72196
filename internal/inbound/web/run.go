package web

import (
	"html/template"
	"net/http"
	"slices"
	"strings"

	"github.com/pippa-runtime/pippa/internal/view"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

const (
	// resultBytes is how much of a result a run's page shows until the owner asks for all of it.
	resultBytes = 16 << 10
	// retryReach bounds how many of the job's later runs are read to find the later tries.
	retryReach = 300
)

type runState struct {
	view.RunInfo
	Name      string
	JobExists bool
	At        template.HTML
	// FollowedPage is the address of the run whose success started it.
	FollowedPage string
	// Whole is a result of any length, and Clipped one that was cut.
	Whole, Clipped bool
	// Prose is set when a model wrote the result.
	Prose bool
	// Need is the live item that the run made or joined.
	Need *need
	// Tries lists every try, oldest first, if there was more than one.
	Tries []runEntry
}

// Steps is why the run did or did not reach the owner.
func (r runState) Steps() []string { return strings.Split(strings.TrimSpace(r.Why), "\n") }

// Took is how long its work lasted, or empty if that was under a second.
func (r runState) Took() string { return took(r.Run) }

// Superseded reports whether its item shows another run's words. A question's repeats all ask the same.
func (r runState) Superseded() bool {
	return r.Need != nil && r.Need.Run != r.ID && r.Status.Failure()
}

type runPage struct {
	heading
	Run  runState
	Chat chat
}

func (s *site) findRun(store persistence.Reader, id messages.RunID, whole bool) (runState, error) {
	info, found := view.Run(store, id)
	if !found {
		return runState{}, messages.NotFound.Errorf("There is no run called %q.", brief(string(id)))
	}
	run := runState{RunInfo: info, Name: string(info.Job), JobExists: persistence.Jobs.Has(store, info.Job), Whole: whole, Tries: triesOf(store, info.Run)}
	var timezone string
	if info.Definition != nil {
		run.Name, run.Prose, timezone = jobName(*info.Definition), info.Definition.Action() == messages.DoPrompt, info.Definition.Timezone
	}
	run.At = s.zoned(info.ScheduledAt, timezone)
	if followed, ok := persistence.Runs.Get(store, info.Follows); ok {
		run.FollowedPage = followed.Job.Page(followed.ID)
	}
	if !whole {
		run.Output, run.Clipped = clip(run.Output, resultBytes)
	}
	if output := s.LiveOutput(id); output != nil {
		from := -resultBytes
		if whole {
			from = 0
		}
		printed, length := output(from)
		run.Output, run.Clipped = printed.Text+printed.Unfinished, !whole && length > resultBytes
	}
	if item, ok := persistence.Attention.Get(store, info.Attention); ok && item.State.Live() {
		run.Need = new(newNeed(store, item, s.Settings(), false))
	}
	return run, nil
}

func triesOf(store persistence.Reader, run messages.Run) (tries []runEntry) {
	if run.Retry == 0 && run.RetryAt.IsZero() {
		return nil
	}
	for try, found := run, true; found; try, found = persistence.Runs.Get(store, try.RetryOf) {
		tries = append(tries, runEntry{Run: try})
	}
	slices.Reverse(tries)
	for later := range persistence.RunsByJob.Scan(store, persistence.Range{Prefix: persistence.Key{run.Job}, After: persistence.Key{run.ID}, Limit: retryReach}) {
		last := tries[len(tries)-1]
		if last.RetryAt.IsZero() {
			break
		}
		if later.RetryOf == last.ID {
			tries = append(tries, runEntry{Run: later})
		}
	}
	return tries
}

// loadRun is where a report line's link lands: the run, beside its place in the job's conversation.
func (s *site) loadRun(r *http.Request, store persistence.Reader) (runPage, error) {
	run, err := s.findRun(store, messages.RunID(r.URL.Query().Get("run")), r.URL.Query().Has("all"))
	if err != nil {
		return runPage{}, err
	}
	shown, err := s.chat(store, run.Job.Conversation(), run.LastSeq)
	return runPage{heading{run.Name, tabJobs}, run, shown}, err
}

func (s *site) loadRunState(r *http.Request, store persistence.Reader) (runState, error) {
	return s.findRun(store, messages.RunID(r.PathValue("id")), r.URL.Query().Has("all"))
}
