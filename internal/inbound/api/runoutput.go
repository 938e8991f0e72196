package api

import (
	"context"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"github.com/pippa-runtime/pippa/internal/view"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

// followEvery is how often a followed command's output is passed on.
const followEvery = 50 * time.Millisecond

type runPath struct {
	ID messages.RunID `path:"id"`
}

// followRun sends what the run's command prints, from its start. A run whose
// command has ended, or that has none, gets no events: its record has the result.
func (s *server) followRun(ctx context.Context, in *runPath) (*huma.StreamResponse, error) {
	if !persistence.Runs.Has(s.Store, in.ID) {
		return nil, view.NoSuchRun(in.ID)
	}
	return stream(func(w http.ResponseWriter, _ *http.Request) {
		out := &eventStream{w: w}
		out.begin()
		var output view.LiveOutput
		position, unfinished, lastSent := 0, "", time.Time{}
		for tick := time.Tick(followEvery); out.err == nil; {
			if output == nil {
				output = s.LiveOutput(in.ID)
			}
			var printed messages.Printed
			if output != nil {
				printed, position = output(position)
			} else if !persistence.Runs.GetOrZero(s.Store, in.ID).State.Live() {
				return
			}
			switch {
			case printed.Text != "" || printed.Unfinished != unfinished || printed.Ended:
				out.send("output", printed)
				unfinished, lastSent = printed.Unfinished, time.Now()
			case time.Since(lastSent) > heartbeat:
				out.printf(": alive\n\n")
				lastSent = time.Now()
			}
			if http.NewResponseController(w).Flush() != nil || printed.Ended {
				return
			}
			select {
			case <-ctx.Done():
				return
			case <-tick:
			}
		}
	}), nil
}
