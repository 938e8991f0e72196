package sim

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/pippa-runtime/pippa/actors"
	"github.com/pippa-runtime/pippa/internal/ops/verify"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
	"github.com/pippa-runtime/pippa/sim/internal/check"
	"github.com/pippa-runtime/pippa/sim/internal/events"
	"github.com/pippa-runtime/pippa/sim/internal/kernel"
	"github.com/pippa-runtime/pippa/sim/internal/machine"
	"github.com/pippa-runtime/pippa/sim/internal/script"
	"github.com/pippa-runtime/pippa/sim/internal/story"
	"github.com/pippa-runtime/pippa/sim/internal/tally"
	"github.com/pippa-runtime/pippa/sim/internal/world"
)

const (
	// calmLimit is how long a node may take to settle. The longest waits that it
	// chooses by itself are quiet hours and an hour's back-off.
	calmLimit = 26 * time.Hour
	// calmStep is how often it is asked whether it has.
	calmStep = 20 * time.Second
	// audits is the most times that the slots are checked while a scenario lasts.
	audits = 1000
	// maxEventsAtOnce, with no time passing, means that actors are going round in a circle.
	maxEventsAtOnce = 1_000_000
)

// Options adjusts one run.
type Options struct {
	Seed uint64
	// AsItHappened runs the faulty rule of the scenario's incident in place of today's.
	AsItHappened bool
	// FoldOnly leaves folding as the one guard against floods, to show what the others are worth.
	FoldOnly bool
	// Trace gets every entry of the trace as JSON Lines, and Timeline the same in plain words. Either may be nil.
	Trace, Timeline io.Writer
	// Story keeps what [Compare] and [WritePage] need.
	Story bool

	stopAtViolation bool
	// inspect reads the store at the end. It is a pointer so that options can be compared.
	inspect *func(persistence.Reader)
}

// Violation is an invariant or expectation that did not hold.
type Violation = check.Violation

// Result is what came of a run.
type Result struct {
	Scenario         string      `json:"scenario"`
	Seed             uint64      `json:"seed"`
	OK               bool        `json:"ok"`
	TraceHash        string      `json:"trace_hash"`
	SimulatedSeconds int64       `json:"simulated_seconds"`
	Events           int         `json:"events"`
	ModelCalls       int         `json:"model_calls"`
	Tokens           int         `json:"tokens"`
	Master           Master      `json:"master"`
	Violations       []Violation `json:"violations"`
	// Counts holds all that a scenario can expect, by name.
	Counts map[string]int `json:"counts"`
	// Fidelity is set for a scenario that was captured.
	Fidelity *Fidelity `json:"fidelity,omitempty"`

	hours map[int64]tally.Load
	story *story.Story
}

// Master is Master Chief as the owner would have seen it.
type Master struct {
	UserRows      int            `json:"user_rows"`
	AssistantRows int            `json:"assistant_rows"`
	ReportRows    int            `json:"report_rows"`
	Rows          []messages.Row `json:"-"`
}

// run is one scenario under way.
type run struct {
	*check.Checker
	options Options
	kernel  *kernel.Kernel
	node    *machine.Machine
	world   *world.World
	tally   *tally.Tally
	// expected counts the events of the expect section.
	expected *events.Counter
	stuck    bool
}

// Run plays the scenario, and then lets the node settle in calm. The same
// scenario and seed always give the same result. A violation is not an error.
func (s *Scenario) Run(options Options) (Result, error) {
	rules := actors.DefaultRules()
	rules.FoldOnly = options.FoldOnly
	if options.AsItHappened {
		if s.script.Incident == "" {
			return Result{}, errors.New(s.Name() + " names no incident, so it has no faulty rule to bring back")
		}
		rules = asItHappened(s.script.Incident, rules)
	}
	expected := events.NewCounter(s.events)
	watchers, told := s.watchers(options)
	trace := kernel.NewTrace(options.Trace, append(watchers, expected.Watch)...)
	// A search looks only at violations, and encoding the trace would be a tenth of its time.
	trace.Unhashed = options.stopAtViolation
	r := &run{options: options, expected: expected, kernel: kernel.New(options.Seed, s.script.Begins, trace)}
	r.node = machine.New(r.kernel, rules, s.script.Settings)
	r.Checker, r.tally = check.New(r.kernel, r.node.Settings), tally.New(s.script, r.kernel.Now)
	r.node.Observer = r
	r.world = world.New(s.script, r.kernel, r.node, r.Checker, r.tally)
	r.node.Boot()

	r.play(s.script.Lasts.Std())
	// A history ends where its record does. In the calm, its jobs would go on.
	if s.script.History == nil {
		r.settle()
	}
	if r.node.Running() {
		r.verify(r.node.Store())
		if options.inspect != nil {
			(*options.inspect)(r.node.Store())
		}
	}
	if s.script.History == nil && r.node.Running() && len(r.Violations()) == 0 {
		r.node.Finish()
	}
	r.node.Close()
	if !options.AsItHappened && !options.FoldOnly {
		r.expect(s)
	}
	hash, err := trace.Hash()
	if err != nil {
		return Result{}, fmt.Errorf("cannot write the trace: %w", err)
	}
	result := r.result(s.Name(), hash)
	result.story = told
	return s.asReplay(result), nil
}

// watchers returns what is to see each entry of the trace, and the story if one is to be kept.
func (s *Scenario) watchers(options Options) (watchers []func(kernel.Entry), kept *story.Story) {
	if options.Story {
		kept = story.New(s.script)
		watchers = append(watchers, kept.Watch)
	}
	if options.Timeline != nil {
		watchers = append(watchers, timeline(options.Timeline, s.Zone()))
	}
	return watchers, kept
}

// Booted implements [machine.Observer].
func (r *run) Booted(store persistence.Reader) {
	if r.kernel.Events() > 0 {
		r.tally.Add("restarts")
		r.verify(store)
	}
	r.Checker.Booted(store)
}

func (r *run) verify(store persistence.Reader) {
	for _, problem := range verify.Store(store) {
		r.Fail(check.StoreVerifies, "%s", problem)
	}
}

// Committed implements [machine.Observer].
func (r *run) Committed(changes []messages.Change) {
	r.tally.Committed(changes)
	r.Checker.Committed(changes)
}

func (r *run) over() bool { return r.stuck || r.options.stopAtViolation && len(r.Violations()) > 0 }

func (r *run) advance(until time.Duration) {
	instant, atOnce := r.kernel.Elapsed(), 0
	for !r.over() && r.kernel.Step(until) {
		atOnce++
		if r.kernel.Elapsed() != instant {
			instant, atOnce = r.kernel.Elapsed(), 0
		} else if atOnce == maxEventsAtOnce {
			r.stuck = true
			r.Fail(check.Settles, "the actors took %d steps with no time passing", atOnce)
		}
	}
}

func (r *run) audit() bool { return r.node.Reachable() && r.Audit() }

func (r *run) play(lasts time.Duration) {
	for !r.over() && r.kernel.Elapsed() < lasts {
		r.advance(min(r.kernel.Elapsed()+max(lasts/audits, time.Minute), lasts))
		if r.audit() {
			r.AuditItems()
			r.AuditJobGauges(&r.node.Metrics().Jobs)
		}
	}
}

func (r *run) settle() {
	r.kernel.Record("calm", nil)
	r.world.Calm()
	// A node that a fault took down, or put to sleep, comes back in its own time.
	for !r.over() && !r.node.Reachable() && r.node.Expected() {
		r.advance(r.kernel.Elapsed() + calmStep)
	}
	// What was put off until a time of day waits for the clock to get there again.
	limit := calmLimit + r.kernel.Behind()
	mark, deadline := r.Mark(), r.kernel.Elapsed()+limit
	for !r.over() {
		r.advance(r.kernel.Elapsed() + calmStep)
		invariant, unsettled := check.Settles, r.unsettled(mark)
		if unsettled == "" {
			invariant, unsettled = check.HonestWorkLands, r.Unlanded()
		}
		if unsettled == "" {
			return
		}
		if r.kernel.Elapsed() >= deadline {
			r.Fail(invariant, "after %s of calm, %s", messages.Duration(limit), unsettled)
			return
		}
	}
}

func (r *run) unsettled(mark check.Mark) string {
	switch {
	case !r.audit():
		return "the node is not running steadily"
	case r.world.Unanswered() > 0:
		return "a request still has no answer"
	default:
		return r.Unsettled(mark)
	}
}

func (r *run) expect(s *Scenario) {
	for _, problem := range r.expected.Unmet() {
		r.Fail(check.Expected, "%s", problem)
	}
	counts := r.tally.Counts()
	for _, want := range s.expectations {
		shows := func(row messages.Row) bool { return strings.Contains(row.Text, want.Shows) }
		switch got := counts[want.Count]; {
		case want.Shows != "" && !slices.ContainsFunc(r.tally.Master, shows):
			r.Fail(check.Expected, "line %d: no row of Master Chief shows %q", want.Line, want.Shows)
		case want.Shows == "" && (got < want.Least || got > want.Most):
			r.Fail(check.Expected, "line %d: %s is %d, and should be %s", want.Line, want.Count, got, want.Range())
		}
	}
}

func (r *run) result(name, hash string) Result {
	counts := r.tally.Counts()
	delete(counts, script.MasterShows)
	return Result{
		Scenario: name, Seed: r.options.Seed, OK: len(r.Violations()) == 0, TraceHash: hash,
		SimulatedSeconds: int64(r.kernel.Elapsed().Seconds()), Events: r.kernel.Events(),
		ModelCalls: counts["model_calls"], Tokens: counts["tokens"],
		Master: Master{
			counts["master.user_rows"], counts["master.assistant_rows"], counts["master.report_rows"], r.tally.Master,
		},
		Violations: append([]Violation{}, r.Violations()...), Counts: counts, hours: r.tally.Hours,
	}
}
