// Package tally counts what happens in a run, for expectations, reports and forecasts.
package tally

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/sim/internal/script"
)

// Load is what one hour held.
type Load struct {
	Runs       int `json:"runs"`
	ModelCalls int `json:"model_calls"`
	Lines      int `json:"lines"`
}

// Tally is the counts of one run.
type Tally struct {
	// Master is the rows of Master Chief.
	Master []messages.Row
	// Hours is keyed by the hour's start, in Unix seconds.
	Hours map[int64]Load

	now    func() time.Time
	counts map[string]int
	// states holds the count that each record now adds to, so that a record counts once.
	states map[string]string
	items  map[messages.AttentionID]messages.Attention
	// failureLines holds the times of the last hour's lines about failures.
	failureLines []time.Time
}

// New returns a tally that is zero for every name in [Names].
func New(scenario *script.Scenario, now func() time.Time) *Tally {
	return &Tally{
		Hours: map[int64]Load{}, now: now, counts: Names(scenario),
		states: map[string]string{}, items: map[messages.AttentionID]messages.Attention{},
	}
}

// Names lists the counts that a scenario can expect.
func Names(scenario *script.Scenario) map[string]int {
	counts := map[string]int{}
	add := func(prefix string, names ...string) {
		for _, name := range names {
			counts[prefix+name] = 0
		}
	}
	add("", "model_calls", "tokens", "runs", "needs", "folded", "held_back", "snoozed", "returned", "most_failure_lines_in_an_hour", "stored_jobs", "restarts")
	add("master.", "user_rows", "assistant_rows", "report_rows", "summary_rows", "shows")
	add("turns.", "done", "failed", "cancelled", "interrupted")
	add("refused.", "invalid", "conflict", "forbidden", "not_found", "too_many")
	add("tools.", "called", "ran", "failed")
	add("outbox.", "attempts", "arrived", "sent", "uncertain", "undeliverable")
	add("coop.", "wakes", "applied", "failed", "open", "held", "done", "closed", "abandoned", "holds", "lines", "checks", "landings")
	for _, fault := range script.StepFaults {
		add("faults.", string(fault))
	}
	add("faults.", string(script.StaleWorker), string(script.ConfigEdit), string(script.RepeatedRequest))
	for _, id := range jobIDs(scenario) {
		add("jobs."+string(id)+".", "runs", "missed", "overlapped", "while_paused", "retried", "commands", "model_calls", "tokens", "lines", "unknown")
		for _, status := range script.Claims {
			add("jobs."+string(id)+".", string(status))
		}
	}
	for _, source := range scenario.Expect.Entry(script.Lines).Children {
		add(script.Lines+".", source.Key)
	}
	return counts
}

func jobIDs(scenario *script.Scenario) []messages.JobID {
	var ids []messages.JobID
	add := func(settings *messages.Settings) {
		for _, job := range settings.Jobs {
			ids = append(ids, job.ID)
		}
	}
	add(scenario.Settings)
	for _, cue := range scenario.Cues {
		if id := cue.AddJob.Entry("id").Text; id != "" {
			ids = append(ids, messages.JobID(id))
		} else if cue.Settings != nil {
			add(cue.Settings)
		}
	}
	return ids
}

// Counts returns every count by its name.
func (t *Tally) Counts() map[string]int { return maps.Clone(t.counts) }

// Add raises a count by one.
func (t *Tally) Add(name string) { t.counts[name]++ }

// AddFor raises one of a job's counts.
func (t *Tally) AddFor(job messages.JobID, name string, by int) {
	t.counts["jobs."+string(job)+"."+name] += by
}

// ModelCalled counts a call.
func (t *Tally) ModelCalled(conversation messages.ConversationID, tokens int) {
	t.counts["model_calls"]++
	t.counts["tokens"] += tokens
	if job, ok := conversation.Job(); ok {
		t.AddFor(job, "model_calls", 1)
		t.AddFor(job, "tokens", tokens)
	}
	t.load(Load{ModelCalls: 1})
}

func (t *Tally) load(more Load) {
	hour := t.now().Truncate(time.Hour).Unix()
	was := t.Hours[hour]
	t.Hours[hour] = Load{was.Runs + more.Runs, was.ModelCalls + more.ModelCalls, was.Lines + more.Lines}
}

// place moves a record to the count for its present state, if it is in one. It reports whether the record is new.
func (t *Tally) place(record, count string, counted bool) bool {
	was, known := t.states[record]
	if was != "" {
		t.counts[was]--
	}
	t.states[record] = ""
	if counted {
		t.states[record] = count
		t.counts[count]++
	}
	return !known
}

// Committed counts the records of a batch.
func (t *Tally) Committed(changes []messages.Change) {
	for _, change := range changes {
		switch record := change.Record.(type) {
		case messages.Row:
			t.row(record)
		case messages.Turn:
			spoken := record.Origin == messages.FromOwner || record.Origin == messages.FromAsk
			t.place("turn "+string(record.ID), "turns."+string(record.State), spoken && record.State.Ended())
		case messages.Attention:
			t.attention(record)
		case messages.JobRecord:
			t.place("job "+string(record.Job.ID), "stored_jobs", record.Home == messages.InStore && !change.Deleted)
		case messages.Run:
			t.run(record)
		case messages.Delivery:
			t.place(string(record.ID), "outbox."+string(record.State), record.Ended())
		default:
			t.coop(record)
		}
	}
}

func (t *Tally) coop(record any) {
	switch record := record.(type) {
	case messages.Item:
		t.place(string(record.ID), "coop."+string(record.State), true)
	case messages.Binding:
		t.place(string(record.ID), "coop.holds", true)
	case messages.Review:
		if t.place(string(record.ID), "coop."+string(record.State), !record.State.Live()) {
			t.Add("coop.wakes")
		}
	}
}

func (t *Tally) row(row messages.Row) {
	switch {
	case row.Expired:
		return
	case row.Kind == messages.RowToolCall:
		t.Add("tools.called")
	case row.Kind == messages.RowToolResult && row.Failed:
		t.Add("tools.failed")
	}
	if row.Conversation == messages.Master {
		t.Master = append(t.Master, row)
		t.Add("master." + string(row.Kind) + "_rows")
	}
}

func (t *Tally) attention(item messages.Attention) {
	t.place("attention "+string(item.ID), "needs", item.State == messages.AttentionOpen)
	was, known := t.items[item.ID]
	t.items[item.ID] = item
	switch {
	case !known && item.HeldBack:
		t.Add("held_back")
	case was.State == messages.AttentionSnoozed && item.State == messages.AttentionOpen:
		t.Add("returned")
	case was.State == messages.AttentionOpen && item.State == messages.AttentionSnoozed:
		t.Add("snoozed")
	case known && item.Count > was.Count && item.Source != messages.StormSource:
		t.Add("folded")
	}
	if item.Seq == was.Seq {
		return
	}
	t.load(Load{Lines: 1})
	t.Add(script.Lines + "." + script.LinesKey(item.Source))
	if item.Status.Failure() {
		now := t.now()
		t.failureLines = append(slices.DeleteFunc(t.failureLines, func(at time.Time) bool { return now.Sub(at) >= time.Hour }), now)
		t.counts["most_failure_lines_in_an_hour"] = max(t.counts["most_failure_lines_in_an_hour"], len(t.failureLines))
	}
	if item.Job != "" {
		t.AddFor(item.Job, "lines", 1)
	}
	if strings.HasPrefix(string(item.Source), "coop:") {
		t.Add("coop.lines")
	}
}

func (t *Tally) run(run messages.Run) {
	if !run.State.Ended() || !t.place("run "+string(run.ID), "", false) {
		return
	}
	switch run.State { //nolint:exhaustive // Any other state is a run.
	case messages.RunMissed:
		t.AddFor(run.Job, "missed", max(run.Missed, 1))
	case messages.RunSkipped:
		if run.WhilePaused > 0 {
			t.AddFor(run.Job, "while_paused", run.WhilePaused)
		} else {
			t.AddFor(run.Job, "overlapped", 1)
		}
	default:
		if !run.RetryAt.IsZero() {
			t.AddFor(run.Job, "retried", 1)
		}
		t.Add("runs")
		t.AddFor(run.Job, "runs", 1)
		t.AddFor(run.Job, string(run.Status), 1)
		t.load(Load{Runs: 1})
	}
}
