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
var traced = []string{"model_call", "command", "tool", "send", "reply", "wake_call", "check", "land", "tidy", "boot", "down"}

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

// Events reads the events of the expect section.
func (s *Scenario) Events() ([]Event, error) {
	r, list := newReader(s.Path), s.Expect.Entry(eventsKey)
	if list.Shape != yamlfile.List && list.Shape != yamlfile.Null {
		r.Fail(list.Line, "events takes a list, as in - {attention: {state: open}, times: 1}")
	}
	var events []Event
	for _, item := range list.Children {
		events = append(events, r.event(item))
	}
	return events, r.Err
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
