package ledger_test

import (
	"encoding/json"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"time"

	"github.com/cockroachdb/pebble/v2/vfs"

	"github.com/pippa-runtime/pippa/actors"
	"github.com/pippa-runtime/pippa/actors/kit"
	"github.com/pippa-runtime/pippa/internal/rules/coop"
	"github.com/pippa-runtime/pippa/internal/testkit/actortest"
	"github.com/pippa-runtime/pippa/internal/view"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/metrics"
	"github.com/pippa-runtime/pippa/persistence"
)

const (
	tick    = 5 * time.Second
	silence = 30 * time.Minute
	ttl     = 10 * time.Minute
)

// tester is what a test, a benchmark and a property have in common.
type tester interface {
	Helper()
	Cleanup(func())
	Errorf(format string, args ...any)
	Fatalf(format string, args ...any)
}

// rig runs the whole node's actors, with a test that plays the workers and the model.
type rig struct {
	actortest.Loop
	actortest.Fuse
	t        tester
	settings *messages.Settings
	system   *kit.System
	store    *persistence.Store
	metrics  *metrics.Metrics

	// chief answers each wake. Without one, the wake waits for [rig.answer].
	chief   func(coop.ReviewFacts) string
	wakes   []messages.ModelRequest
	waiting func(messages.ModelReply)
	// door, if set, stands between a wake child and the ledger.
	door func(call messages.WakeCall, answer messages.WakeAnswer) messages.WakeAnswer

	git  gitCalls
	dead bool
}

// newRig starts a node whose Coop chief is bound, with all ten actions.
func newRig(t tester) *rig {
	r := &rig{t: t, Loop: actortest.Loop{Wall: time.Date(2027, 3, 1, 0, 0, 0, 0, time.UTC)}}
	r.settings = &messages.Settings{
		Owner: "Sam", Zone: time.UTC, BaseURL: "http://pippa.test", TurnTimeout: messages.Duration(24 * time.Hour),
		Models: map[string]messages.Model{"default": {Entry: "default", Name: "fake", ContextTokens: 32000}},
		Coop: messages.CoopSettings{
			Tick: messages.Duration(tick), Silence: messages.Duration(silence), EnvelopeTTL: messages.Duration(ttl), WakesPerDay: 96,
		},
	}
	var err error
	r.store, err = persistence.Open("store", persistence.Options{FS: vfs.NewMem(), Around: r.Around})
	if err != nil {
		t.Fatalf("%v", err)
	}
	t.Cleanup(func() { _ = r.store.Abandon() })
	r.boot()
	must(r, &messages.BindRole{})
	return r
}

func (r *rig) boot() {
	r.Kill()
	r.Mend()
	r.dead, r.metrics = false, metrics.New()
	r.system = actors.Start(kit.Env{
		Store: r.store, Dispatcher: r, Clock: r, Rules: actors.DefaultRules(), Metrics: r.metrics, Log: slog.New(slog.DiscardHandler),
		Settings: func() *messages.Settings { return r.settings },
		Random:   func() string { return fmt.Sprint("id", r.Commits) },
		Stream:   func(messages.Text) {},
		Halt:     func(error) { r.dead = true },
		World:    r.git.in(messages.World{Model: r.callModel, Wake: r.knock, Briefing: func() messages.Briefing { return messages.Briefing{} }}),
	})
	r.Settle()
}

func (r *rig) knock(call messages.WakeCall, done func(messages.WakeAnswer)) messages.Cancel {
	request := call.ForLedger()
	request.OnReply(func(wake messages.Wake, err error) {
		answer := messages.WakeAnswer{Wake: wake, Err: err}
		if r.door != nil {
			answer = r.door(call, answer)
		}
		done(answer)
	})
	r.system.Send(messages.Ledger, request)
	return func() {}
}

func (r *rig) callModel(request messages.ModelRequest, done func(messages.ModelReply)) messages.Cancel {
	r.wakes = append(r.wakes, request)
	if r.chief == nil {
		r.waiting = done
	} else {
		done(messages.ModelReply{Text: r.chief(r.facts())})
	}
	return func() {}
}

// asked is the newest wake's message.
func (r *rig) asked() string {
	sent := r.wakes[len(r.wakes)-1].Messages
	return sent[len(sent)-1].Text
}

func (r *rig) facts() coop.ReviewFacts {
	facts, err := coop.ReadReview(r.asked())
	if err != nil {
		r.t.Errorf("%v", err)
	}
	return facts
}

// wake lets time pass until a wake waits for its answer, and returns its first obligation.
func (r *rig) wake() coop.Owed {
	r.t.Helper()
	for began := r.Wall; r.waiting == nil; r.Pass(tick) {
		if r.Wall.Sub(began) > 2*time.Hour {
			r.t.Fatalf("no wake came")
		}
	}
	return r.facts().Obligations[0]
}

// say ends the waiting wake with this text, and returns its run.
func (r *rig) say(text string) messages.Review {
	id, done := r.facts().Run, r.waiting
	r.waiting = nil
	done(messages.ModelReply{Text: text})
	r.Settle()
	run, _ := persistence.Reviews.Get(r.store, id)
	return run
}

func (r *rig) answer(decisions ...messages.Decision) {
	r.t.Helper()
	if run := r.say(coop.WriteEnvelope(decisions...)); run.State != messages.ReviewApplied {
		r.t.Fatalf("the run is %s: %s", run.State, run.Error)
	}
}

// wantRefused checks that the list fails its run for that reason, and leaves the work as it was.
func (r *rig) wantRefused(saying string, decisions ...messages.Decision) {
	r.t.Helper()
	before := r.work()
	if run := r.say(coop.WriteEnvelope(decisions...)); run.State != messages.ReviewFailed || !strings.Contains(run.Error, saying) {
		r.t.Errorf("the run is %s with %q, want it failed with %q", run.State, run.Error, saying)
	}
	if after := r.work(); after != before {
		r.t.Errorf("a refused list changed the ledger from\n%s\nto\n%s", before, after)
	}
}

// work is every record that a decision can change.
func (r *rig) work() string {
	return dump(r, persistence.Items) + dump(r, persistence.Bindings) + dump(r, persistence.Obligations) +
		dump(r, persistence.Enrollments) + dump(r, persistence.Envelopes) + dump(r, persistence.CoopEvents) + dump(r, persistence.WorkReports)
}

func all[V any](r *rig, table *persistence.Table[V]) []V {
	return slices.Collect(table.Scan(r.store, persistence.Range{}))
}

func dump[V any](r *rig, table *persistence.Table[V]) string {
	text, err := json.Marshal(all(r, table))
	if err != nil {
		r.t.Fatalf("%v", err)
	}
	return string(text) + "\n"
}

func try[T any](r *rig, request messages.Request[T]) (T, error) {
	return actortest.Ask(&r.Loop, r.system, messages.Ledger, request)
}

func must[T any](r *rig, request messages.Request[T]) T {
	r.t.Helper()
	value, err := try(r, request)
	if err != nil {
		r.t.Fatalf("%T: %v", request, err)
	}
	return value
}

func refused[T any](r *rig, request messages.Request[T], kind messages.RefusalKind, saying string) {
	r.t.Helper()
	before := r.Commits
	if _, err := try(r, request); messages.RefusalOf(err) != kind || !strings.Contains(err.Error(), saying) || r.Commits != before {
		r.t.Errorf("%T: got %v and %d commits, want a refusal that is %s and says %q", request, err, r.Commits-before, kind, saying)
	}
}

func (r *rig) add(title string, needs ...messages.ItemID) messages.ItemID {
	return must(r, &messages.AddItem{By: messages.Owner, Item: messages.NewItem{Title: title, Needs: needs}}).ID
}

func (r *rig) enroll(worker messages.Sender) messages.EnrollmentID {
	return must(r, &messages.Enroll{Worker: worker, Session: "main"}).ID
}

func (r *rig) claim(worker messages.Sender, item messages.ItemID) messages.Binding {
	return must(r, &messages.ClaimItem{Worker: worker, Enrollment: r.enroll(worker), Item: item})
}

func reportOn(hold messages.Binding, kind messages.WorkReportKind, text string) *messages.ReportWork {
	return &messages.ReportWork{
		Worker: hold.Worker, Item: hold.Item, Report: messages.NewWorkReport{Binding: hold.ID, Generation: hold.Generation, Kind: kind, Text: text},
	}
}

// finished is an item whose worker has sent a final report.
func (r *rig) finished(title string) messages.Binding {
	hold := r.claim("builder", r.add(title))
	must(r, reportOn(hold, messages.WorkFinal, "Done in abc123. All 12 tests pass."))
	return hold
}

func (r *rig) edit(id messages.ItemID, body string) {
	must(r, &messages.EditItem{ID: id, Patch: messages.ItemPatch{Body: &body}})
}

func (r *rig) item(id messages.ItemID) messages.ItemDetail {
	item, _ := view.CoopItem(r.store, id)
	return item
}

func (r *rig) wantState(id messages.ItemID, state messages.ItemState) {
	r.t.Helper()
	if got := r.item(id).State; got != state {
		r.t.Errorf("%s is %s, want %s", id, got, state)
	}
}

func (r *rig) wantOwed(id messages.ItemID, cause messages.Cause, dueIn time.Duration) {
	r.t.Helper()
	if owed := r.item(id).Obligation; owed == nil || owed.Cause != cause || max(owed.DueAt.Sub(r.Wall), 0) != dueIn {
		r.t.Errorf("at %s, %s has the obligation %+v, want %s due in %s", r.Wall, id, owed, cause, dueIn)
	}
}

// wantLines checks all of Master Chief, by a part of each row.
func (r *rig) wantLines(parts ...string) {
	r.t.Helper()
	rows := slices.Collect(persistence.Rows.Scan(r.store, persistence.Under(messages.Master)))
	if !slices.EqualFunc(rows, parts, func(row messages.Row, part string) bool { return strings.Contains(row.Text, part) }) {
		r.t.Errorf("Master Chief holds %+v, want %q", rows, parts)
	}
}

// on is a decision about the obligation, with whatever its action needs to pass.
func on(owed coop.Owed, action messages.Action) messages.Decision {
	d := messages.Decision{Obligation: owed.ID, Action: action, Reason: "It is time."}
	if hold := owed.Item.Binding; hold != nil {
		d.Binding, d.Generation = hold.ID, hold.Generation
	}
	if reports := owed.Item.Reports; action == messages.ActionClose && len(reports) > 0 {
		d.Evidence = evidence(reports[len(reports)-1].ID, "tests pass")
	}
	return d
}

func evidence(source messages.SourceID, quote string) *messages.Evidence {
	return &messages.Evidence{Source: source, Quote: quote, Checked: []messages.Checked{{Kind: messages.CheckedTest, Ref: "go test", Result: "ok"}}}
}

// always is a Coop chief that takes one action on everything.
func always(action messages.Action) func(coop.ReviewFacts) string {
	return func(facts coop.ReviewFacts) string {
		var decisions []messages.Decision
		for _, owed := range facts.Obligations {
			decisions = append(decisions, on(owed, action))
		}
		return coop.WriteEnvelope(decisions...)
	}
}
