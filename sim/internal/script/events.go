package script

import (
	"math"
	"slices"
	"time"

	"github.com/pippa-runtime/pippa/internal/config/yamlfile"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

// eventsKey is the list, in the expect section, of things that must or must not happen.
const eventsKey = "events"

// traced lists the entries of a trace that an event can be, besides the write of a record.
var traced = []string{"model_call", "command", "tool", "send", "reply", "wake_call", "check", "land", "tidy", "boot", "down", "job_shown", "run_shown"}

// Event says how often something must happen.
type Event struct {
	// Expectation has the line, and how often.
	Expectation
	// Kind is a table, whose record is written or Removed, or a kind of entry in the trace.
	Kind    string
	Removed bool
	// Fields are those that the record or entry must have.
	Fields yamlfile.Node
	// From and Before are times since the start.
	From, Before time.Duration
}

// Events reads the events of the expect section, and those that are to follow a step.
func (s *Scenario) Events() ([]Event, error) {
	r := newReader(s.Path)
	events := r.events(s.Expect.Entry(eventsKey))
	for i, cue := range s.Cues {
		if cue.Number > 1 {
			continue
		}
		for _, event := range r.events(cue.Then) {
			event.From, event.Before = cue.After+event.From, cue.After+min(event.Before, s.untilNextStep(i))
			events = append(events, event)
		}
	}
	return events, r.Err
}

// untilNextStep is how long after a cue the next of another step comes, or else the end.
func (s *Scenario) untilNextStep(at int) time.Duration {
	cue := s.Cues[at]
	for _, next := range s.Cues[at:] {
		if next.After > cue.After && next.Step != cue.Step {
			return next.After - cue.After
		}
	}
	return s.Lasts.Std() - cue.After
}

func (r *reader) events(list yamlfile.Node) []Event {
	if list.Shape != yamlfile.List && list.Shape != yamlfile.Null {
		r.Fail(list.Line, "%s takes a list, as in - {attention: {state: open}, times: 1}", list.Key)
	}
	var events []Event
	for _, item := range list.Children {
		events = append(events, r.event(item))
	}
	return events
}

func (r *reader) event(item yamlfile.Node) Event {
	event := Event{Expectation: Expectation{Line: item.Line, Least: 1, Most: math.MaxInt}, Before: math.MaxInt64}
	since := func(into *time.Duration) yamlfile.Setter {
		return func(v yamlfile.Node) { r.Duration((*messages.Duration)(into), 0)(v) }
	}
	known := yamlfile.Fields{
		"times":   func(v yamlfile.Node) { event.Expectation = r.count("times", v) },
		"removed": r.Flag(&event.Removed), "from": since(&event.From), "before": since(&event.Before),
	}
	kinds := 0
	for _, kind := range slices.Concat(traced, persistence.TableNames()) {
		known[kind] = func(yamlfile.Node) {}
		if item.Has(kind) {
			event.Kind, event.Fields = kind, item.Entry(kind)
			kinds++
		}
	}
	r.Read(item, known)
	if kinds != 1 {
		r.Fail(item.Line, "an event names exactly one table or kind of call, as in {attention: {state: open}}")
	}
	return event
}
