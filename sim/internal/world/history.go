package world

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
	"github.com/pippa-runtime/pippa/sim/internal/script"
)

const (
	// A run is the very one that really ran if their times are within sameSlot or, if its time follows from another run's end, sameFollower.
	sameSlot     = 50 * time.Millisecond
	sameFollower = time.Second
	// longestLag bounds how much of a real run's wait is put down to a slow machine.
	longestLag = 10 * time.Second
	forever    = messages.Duration(script.MaxDays * 24 * time.Hour)
)

// past is a scenario's history, arranged for looking up.
type past struct {
	jobs      map[messages.JobID]*pastJob
	usage     map[string]*pastUsage
	decisions map[messages.ItemID][]script.PastDecision
	crashes   []time.Time
}

// pastJob has its runs in the order of time: all of them, those that acted, and those that saw a change. Passed slots are apart.
type pastJob struct{ all, acted, changed, passed []script.PastRun }

type pastUsage struct {
	script.Usage
	// owed is the tool steps that are still to be made, times Turns.
	owed int
}

func newPast(scenario *script.Scenario) past {
	history := scenario.History
	if history == nil {
		return past{}
	}
	p := past{jobs: map[messages.JobID]*pastJob{}, usage: map[string]*pastUsage{}, decisions: map[messages.ItemID][]script.PastDecision{}}
	for _, cue := range scenario.Cues {
		if cue.Fault == script.Crash {
			p.crashes = append(p.crashes, scenario.Begins.Add(cue.After))
		}
	}
	inOrder := slices.SortedStableFunc(slices.Values(history.Runs), func(a, b script.PastRun) int { return a.At.Compare(b.At.Time) })
	for _, run := range inOrder {
		job := cmp.Or(p.jobs[run.Job], &pastJob{})
		p.jobs[run.Job] = job
		if run.Passed {
			job.passed = append(job.passed, run)
			continue
		}
		job.all = append(job.all, run)
		if run.Acted() {
			job.acted = append(job.acted, run)
		}
		if run.Changed {
			job.changed = append(job.changed, run)
		}
	}
	for _, usage := range history.Usage {
		p.usage[usage.For] = &pastUsage{Usage: usage}
	}
	for _, decision := range history.Decisions {
		p.decisions[decision.Item] = append(p.decisions[decision.Item], decision)
	}
	return p
}

// begunBy counts the runs whose time is not after this one.
func begunBy(runs []script.PastRun, at time.Time) int {
	count, _ := slices.BinarySearchFunc(runs, at, func(run script.PastRun, at time.Time) int { return cmp.Or(run.At.Compare(at), -1) })
	return count
}

func distance(run script.PastRun, at time.Time) time.Duration {
	return max(run.At.Sub(at), at.Sub(cmp.Or(run.Until, run.At).Time), 0)
}

// nearest returns the run that is nearest in time. If there is none, it is one that succeeds at once.
func nearest(runs []script.PastRun, at time.Time) script.PastRun {
	if len(runs) == 0 {
		return script.PastRun{Receipt: messages.Success}
	}
	next := begunBy(runs, at)
	return slices.MinFunc(runs[max(next-1, 0):min(next+1, len(runs))], func(a, b script.PastRun) int {
		return cmp.Compare(distance(a, at), distance(b, at))
	})
}

// replay is a run under way, with the real one that is nearest to it.
type replay struct {
	*World
	*pastJob
	run  messages.Run
	real script.PastRun
}

func (w *World) replayOf(job messages.JobID, id messages.RunID) (replay, bool) {
	recorded := w.past.jobs[job]
	if recorded == nil {
		return replay{}, false
	}
	run, found := persistence.Runs.Get(w.node.Store(), id)
	r := replay{w, recorded, run, nearest(recorded.all, run.ScheduledAt)}
	if passed := nearest(recorded.passed, run.ScheduledAt); run.HasSlot() && r.isTheSame(passed) {
		r.real = passed
	}
	return r, found
}

func (r replay) isTheSame(as script.PastRun) bool {
	if r.run.Retry > 0 || r.run.Trigger == messages.ByAfter {
		return distance(as, r.run.ScheduledAt) <= sameFollower
	}
	return distance(as, r.run.ScheduledAt) <= sameSlot
}

// rest is how much longer the run goes on if it takes as long as a real one.
func (r replay) rest(as script.PastRun) messages.Duration {
	if as.Hangs {
		return forever
	}
	now, ends := r.kernel.Now(), r.run.StartedAt.Add(as.Takes.Std())
	if !r.isTheSame(as) {
		return messages.Duration(max(ends.Sub(now), 0))
	}
	// A real node takes a moment to start a run, and this one none. The real end decides what came before it.
	if lag := as.At.Add(as.Waits.Std()).Sub(r.run.StartedAt); as.Times == 0 && lag.Abs() <= longestLag && lag+as.Takes.Std() < r.run.Definition.TimeLimit().Std() {
		ends = ends.Add(lag)
	}
	// For the same reason it can be under way at a crash that the real one started after.
	if next, _ := slices.BinarySearchFunc(r.past.crashes, now, time.Time.Compare); next < len(r.past.crashes) && !as.Cut && r.past.crashes[next].Before(ends.Add(time.Millisecond)) {
		ends = r.past.crashes[next].Add(-time.Millisecond / 2)
	}
	return messages.Duration(max(ends.Sub(now), 0))
}

// action is what the job's command or model answers.
func (r replay) action() script.Answer {
	if r.real.Passed {
		return script.Answer{Receipt: messages.Skipped}
	}
	did := nearest(r.acted, r.run.ScheduledAt)
	timed := did
	if r.real.Cut && r.isTheSame(r.real) {
		timed = r.real
	}
	if queue := r.run.Definition.Queue; queue != "" {
		for range timed.Drafts {
			r.draft(queue, "d"+r.next(), r.run.ID)
		}
	}
	answer := script.Answer{Text: did.Text, Receipt: did.Receipt, Summary: did.Summary, Key: did.Key, Exit: did.Exit, Takes: r.rest(timed)}
	if did.Fault != "" && !timed.Cut {
		// The node's own pauses between tries make up the time.
		answer.Fault, answer.Takes = did.Fault, 0
	}
	return answer
}

// pastCommand answers a job's watch, precheck or command from the history, if that knows the job.
func (w *World) pastCommand(command messages.Command) (script.Answer, bool) {
	r, known := w.replayOf(command.Job, command.Run)
	if !known {
		return script.Answer{}, false
	}
	switch was := r.real; {
	case command.Watch && was.In == script.InWatch, command.Precheck && was.In == script.InPrecheck:
		return script.Answer{Text: was.Text, Exit: was.Exit, Takes: r.rest(was)}, true
	case command.Watch:
		answer := script.Answer{Text: fmt.Sprint("Version ", begunBy(r.changed, cmp.Or(was.Until, was.At).Time))}
		if !was.Changed && (was.Idle || was.Cut && r.isTheSame(was)) {
			answer.Takes = r.rest(was)
		}
		return answer, true
	case command.Precheck && was.Idle:
		return script.Answer{Takes: r.rest(was)}, true
	case command.Precheck:
		return script.Answer{Text: "There is something to do."}, true
	default:
		answer := r.action()
		answer.Fault = ""
		return answer, true
	}
}

// passOver cancels a run that is at the watch of a slot which really passed, since whatever a watch prints is an outcome.
func (w *World) passOver(watch messages.Command, done func(messages.CommandResult)) (messages.Cancel, bool) {
	if r, known := w.replayOf(watch.Job, watch.Run); !known || !r.real.Passed {
		return nil, false
	}
	w.kernel.After(0, func() { w.cancelRun(watch.Job) })
	return func() { w.kernel.After(0, func() { done(messages.CommandResult{Failure: "killed"}) }) }, true
}

// pastReply answers for the model from the history, if that has anything to say about the call.
func (w *World) pastReply(request messages.ModelRequest) (script.Answer, bool) {
	if request.Purpose != messages.ForAnswer || request.Conversation == messages.CoopChief {
		return script.Answer{}, false
	}
	if w.owesToolStep(request) {
		return script.Answer{Tool: messages.ToolRead, Arguments: `{"path": "note-` + w.next() + `.md"}`}, true
	}
	job, _ := request.Conversation.Job()
	r, known := w.replayOf(job, messages.RunID(request.Turn))
	if !known {
		return script.Answer{}, false
	}
	answer := r.action()
	answer.Text = cmp.Or(answer.Text, "Done.")
	return answer, true
}

// owesToolStep spreads the calls that real turns made beyond their first evenly over these.
func (w *World) owesToolStep(request messages.ModelRequest) bool {
	usage := w.past.usage[script.UsageKey(request.Conversation)]
	if usage == nil || usage.Turns == 0 || len(request.Tools) == 0 {
		return false
	}
	if request.Messages[len(request.Messages)-1].Speaker == messages.SpeakerUser {
		usage.owed += min(max(usage.Calls-usage.Turns, 0), usage.Turns*(messages.MaxToolSteps/2))
	}
	if usage.owed < usage.Turns {
		return false
	}
	usage.owed -= usage.Turns
	return true
}

// pastTokens is what a real call of that conversation used on average, since the real text is not here to be counted.
func (w *World) pastTokens(request messages.ModelRequest, counted messages.Tokens) messages.Tokens {
	if usage := w.past.usage[script.UsageKey(request.Conversation)]; usage != nil && counted.Total() > 0 {
		return messages.Tokens{Input: usage.Input, Output: usage.Output, Cached: usage.Cached}
	}
	return counted
}
