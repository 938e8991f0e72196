package scheduler_test

import (
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cockroachdb/pebble/v2/vfs"

	"github.com/pippa-runtime/pippa/actors"
	"github.com/pippa-runtime/pippa/actors/kit"
	"github.com/pippa-runtime/pippa/internal/testkit/actortest"
	"github.com/pippa-runtime/pippa/internal/view"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/metrics"
	"github.com/pippa-runtime/pippa/persistence"
)

// rig runs the node's actors on the test's goroutine, with a clock that the test moves.
type rig struct {
	actortest.Loop
	actortest.Fuse
	t        testing.TB
	settings *messages.Settings
	system   *kit.System
	store    *persistence.Store
	rules    kit.Rules

	// model answers a request, or returns false to leave it hanging.
	model func(messages.ModelRequest) (string, bool)
	// drafts is the queue "herald"; nil makes it unavailable.
	drafts map[string]string
	// shell, if set, takes over the commands that it returns true for.
	shell func(line string) (messages.CommandResult, bool)

	requests []messages.ModelRequest
	commands []string
	sends    int
	refuse   bool
	ids      int
	dead     bool
}

// newRig starts a node with these jobs in its file, at a time of day on 1 March 2027 UTC.
func newRig(t testing.TB, clock string, jobs ...messages.Job) *rig {
	t.Helper()
	r := &rig{t: t, Loop: actortest.Loop{Wall: at(clock)}, rules: actors.DefaultRules(), drafts: map[string]string{}}
	r.model = func(messages.ModelRequest) (string, bool) { return receipt(messages.Success, ""), true }
	r.settings = &messages.Settings{
		Zone: time.UTC, BaseURL: "http://pippa.test", Jobs: jobs, MaxConcurrentRuns: 4,
		TurnTimeout: messages.DefaultTurnTimeout, KeepOutput: messages.Duration(90 * 24 * time.Hour),
		Models:   map[string]messages.Model{"default": {Entry: "default", Name: "fake", ContextTokens: 32000}},
		Queues:   map[string]messages.Queue{"herald": {Name: "herald"}},
		Channels: messages.Channels{Webhook: &messages.WebhookSettings{}},
		Coop:     messages.CoopSettings{Tick: messages.Duration(time.Hour)},
	}
	var err error
	r.store, err = persistence.Open("store", persistence.Options{FS: vfs.NewMem(), Around: r.Around})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = r.store.Abandon() })
	r.boot()
	return r
}

func at(clock string) time.Time {
	parsed, err := time.Parse(time.DateTime, "2027-03-01 "+(clock + ":00")[:8])
	if err != nil {
		panic(err)
	}
	return parsed
}

func receipt(status messages.Status, summary string) string {
	return fmt.Sprintf(`CRON_OUTCOME: {"status": %q, "summary": %q}`, status, summary)
}

// boot starts a node on what the store holds, and forgets the last one as kill -9 would.
func (r *rig) boot() {
	r.Kill()
	r.Mend()
	r.dead = false
	r.system = actors.Start(kit.Env{
		Store: r.store, Dispatcher: r, Clock: r, Rules: r.rules, Metrics: metrics.New(), Log: slog.New(slog.DiscardHandler),
		Settings: func() *messages.Settings { return r.settings },
		Random:   func() string { r.ids++; return fmt.Sprint("id", r.ids) },
		Stream:   func(messages.Text) {},
		Halt:     func(error) { r.dead = true },
		World: messages.World{
			Model: r.callModel, Command: r.runCommand, Queue: r.readQueue, Send: r.send,
			Briefing: func() messages.Briefing { return messages.Briefing{} },
		},
	})
	r.Settle()
}

func (r *rig) bootAt(clock string) {
	r.Wall = at(clock)
	r.boot()
}

func (r *rig) until(clock string) { r.Pass(at(clock).Sub(r.Wall)) }

func (r *rig) reload(change func(*messages.Settings)) {
	changed := *r.settings
	changed.Jobs = slices.Clone(changed.Jobs)
	change(&changed)
	r.settings = &changed
	r.system.Reconfigure()
	r.Settle()
}

func (r *rig) callModel(request messages.ModelRequest, done func(messages.ModelReply)) messages.Cancel {
	r.requests = append(r.requests, request)
	if text, answers := r.model(request); answers {
		done(messages.ModelReply{Text: text})
	}
	return func() {}
}

// runCommand knows "false", "echo TEXT" and "sleep DURATION". Anything else succeeds in silence.
func (r *rig) runCommand(command messages.Command, done func(messages.CommandResult)) messages.Cancel {
	r.commands = append(r.commands, command.Line)
	var result messages.CommandResult
	var handled bool
	if r.shell != nil {
		result, handled = r.shell(command.Line)
	}
	switch verb, rest, _ := strings.Cut(command.Line, " "); {
	case handled:
	case verb == "false":
		result.Failure = "exit status 1"
	case verb == "echo":
		result.Stdout = rest + "\n"
	case verb == "sleep":
		pause, _ := time.ParseDuration(rest)
		stop := r.After(pause, func() { done(result) })
		return func() {
			stop()
			done(messages.CommandResult{Stdout: "half done", Failure: "signal: terminated"})
		}
	}
	done(result)
	return func() {}
}

func (r *rig) readQueue(_ messages.Queue, done func(messages.Snapshot)) messages.Cancel {
	snapshot := messages.Snapshot{Drafts: maps.Clone(r.drafts)}
	if r.drafts == nil {
		snapshot.Error = "connection refused"
	}
	done(snapshot)
	return func() {}
}

func (r *rig) send(_ messages.Send, done func(messages.SendResult)) messages.Cancel {
	r.sends++
	result := messages.SendResult{Outcome: messages.SendSent}
	if r.refuse {
		result = messages.SendResult{Outcome: messages.SendRetry, Error: "500"}
	}
	done(result)
	return func() {}
}

func try[T any](r *rig, to messages.Address, request messages.Request[T]) (T, error) {
	return actortest.Ask(&r.Loop, r.system, to, request)
}

func must[T any](r *rig, request messages.Request[T]) T {
	r.t.Helper()
	value, err := try(r, messages.Scheduler, request)
	if err != nil {
		r.t.Fatal(err)
	}
	return value
}

func refused[T any](r *rig, request messages.Request[T], kind messages.RefusalKind, saying string) {
	r.t.Helper()
	if _, err := try(r, messages.Scheduler, request); messages.RefusalOf(err) != kind || !strings.Contains(err.Error(), saying) {
		r.t.Errorf("got %v, want a refusal that is %s and says %q", err, kind, saying)
	}
}

func (r *rig) add(job messages.Job) { r.t.Helper(); must(r, &messages.CreateJob{Job: job}) }

func edit(id messages.JobID, patch string) *messages.EditJob {
	return &messages.EditJob{ID: id, Patch: []byte(patch)}
}

// run runs a job by hand, and returns the run as it stands once nothing more can happen without time passing.
func (r *rig) run(id messages.JobID) view.RunInfo {
	r.t.Helper()
	run, _ := view.Run(r.store, must(r, &messages.RunJob{ID: id}).ID)
	return run
}

func (r *rig) runs(id messages.JobID) []view.RunInfo {
	return view.Runs(r.store, id, view.RunPage{}).Items
}

func (r *rig) job(id messages.JobID) view.JobInfo {
	job, _ := view.Job(r.store, r.settings, r.Wall, id)
	return job
}

// wantRuns compares a job's runs, each as its slot and how it stands, such as "08:30 failed/timeout".
func (r *rig) wantRuns(id messages.JobID, want ...string) {
	r.t.Helper()
	var got []string
	for _, run := range r.runs(id) {
		text := strings.TrimSuffix(run.ScheduledAt.Format(time.TimeOnly), ":00") + " "
		switch {
		case run.Missed > 0:
			text += fmt.Sprint("missed ", run.Missed)
		case run.State != messages.RunDone:
			text += string(run.State)
		default:
			text += strings.TrimSuffix(string(run.Status)+"/"+string(run.Failure), "/")
		}
		got = append(got, text)
	}
	if !slices.Equal(got, want) {
		r.t.Errorf("the runs of %s are\n%q, want\n%q", id, got, want)
	}
}

// wantOwner checks how many rows Master Chief has and how many items are open, and returns those items.
func (r *rig) wantOwner(lines, items int) []messages.Attention {
	r.t.Helper()
	open := slices.Collect(persistence.OpenAttention.Scan(r.store, persistence.Range{}))
	if rows := persistence.Rows.Count(r.store, persistence.Under(messages.Master)); rows != lines || len(open) != items {
		r.t.Fatalf("Master Chief has %d lines and the items %+v, want %d and %d", rows, open, lines, items)
	}
	return open
}

func (r *rig) lastAsked() string {
	asked := r.requests[len(r.requests)-1].Messages
	return asked[len(asked)-1].Text
}

func command(id messages.JobID, when, line string) messages.Job {
	return messages.Job{ID: id, Schedule: when, Command: line, Notify: messages.NotifyChief}
}

func prompt(id messages.JobID, when string) messages.Job {
	return messages.Job{ID: id, Schedule: when, Prompt: "Look through the mail.", Notify: messages.NotifyChief}
}
