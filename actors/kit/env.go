// Package kit is what every Pippa actor is built from: the environment through
// which it reaches the world, and a thin layer over Proto.Actor that holds the
// rules all actors share: send only after the commit, take a hand-over exactly
// once, answer or refuse every request, and drop what was meant for the actor
// before its restart. The time between two restarts is called a life.
package kit

import (
	"log/slog"
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/metrics"
	"github.com/pippa-runtime/pippa/persistence"
)

// Clock is the only source of time.
type Clock interface {
	// Now is the wall clock, in UTC. It can step either way.
	Now() time.Time
	// After calls fire, on any goroutine, once the node has been awake for d.
	After(d time.Duration, fire func()) messages.Cancel
}

// Rules are the decisions that once went wrong. The node always passes the
// real ones; the simulator can pass those of an incident.
type Rules struct {
	// Admit says where a payload at the Ask door runs.
	Admit func(messages.Caller, messages.Ask) (messages.TurnSpec, error)
	// Gate says whether a job's outcome may go to Master Chief.
	Gate func(messages.Job, messages.Status) messages.GateReason
	// Line is the text of a report's row.
	Line func(report messages.Report, baseURL string) string
	// Fold returns the attention item that a report opens or adds to, given its source's open items.
	Fold func(report messages.Report, open []messages.Attention) (messages.Attention, messages.Telling)
	// FoldOnly leaves folding as the one guard against floods: no shared causes, storms or flapping, and no recovery for apps.
	FoldOnly bool
	// DefaultAuthority is the Coop chief's when the owner asks for no narrower one.
	DefaultAuthority []messages.Action
	// FruitlessReviews is how many reviews may leave an obligation as it was before the engine parks it.
	FruitlessReviews int
}

// Env is all that actors know of the world, real or simulated.
type Env struct {
	Store      *persistence.Store
	Dispatcher actor.Dispatcher
	Clock      Clock
	World      messages.World
	Rules      Rules
	Metrics    *metrics.Metrics
	Log        *slog.Logger
	// Settings returns the current config.
	Settings func() *messages.Settings
	// Random returns a fresh string of lower-case letters and digits.
	Random func() string
	// Stream passes an answer's text to subscribers. It never blocks.
	Stream func(messages.Text)
	// Halt is called once, when the store fails. No actor takes a step after it.
	Halt func(error)
}
