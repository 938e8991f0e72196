package upkeep

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"sync"
	"time"

	"github.com/pippa-runtime/pippa/internal/outbound/channels/attempt"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/metrics"
)

const (
	heartbeatInterval = 3 * time.Minute
	heartbeatTimeout  = 20 * time.Second
)

// Heartbeat calls heartbeat_url. A call that fails makes no line: telling of silence is the monitor's job.
type Heartbeat struct {
	Settings func() *messages.Settings
	Ready    func() bool
	Metrics  metrics.Upkeep
	Log      *slog.Logger

	// called is the address that last is about.
	called string
	mu     sync.Mutex
	last   messages.Upkeep
}

// Last is how the last call since the start went.
func (h *Heartbeat) Last() messages.Upkeep {
	h.mu.Lock()
	defer h.mu.Unlock()
	last := h.last
	last.Task = messages.UpkeepHeartbeat
	return last
}

func (h *Heartbeat) set(state messages.Upkeep) {
	h.mu.Lock()
	h.last = state
	h.mu.Unlock()
	publish(h.Metrics, h.Last())
}

// CallIfDue calls a new address at once.
func (h *Heartbeat) CallIfDue(ctx context.Context, now time.Time) time.Time {
	if address := h.Settings().HeartbeatURL; address != h.called {
		h.called = address
		h.set(messages.Upkeep{})
	}
	last := h.Last()
	switch due := last.TriedAt.Add(heartbeatInterval); {
	case h.called == "":
		return now.Add(never)
	case !isDue(last, due, now):
		return due
	case !h.Ready():
		return now.Add(heartbeatInterval)
	}
	failure := call(ctx, h.called)
	if failure != nil && last.Error == "" && ctx.Err() == nil {
		h.Log.Warn("the heartbeat failed", "error", failure)
	}
	h.set(afterTry(last, now, failure))
	return now.Add(heartbeatInterval)
}

// call passes on none of the library's errors, which name the address or its host. Whoever knows it can hide a dead node.
func call(ctx context.Context, address string) error {
	ctx, cancel := context.WithTimeout(ctx, heartbeatTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return errors.New("heartbeat_url is not an address")
	}
	request.Close = true
	client := attempt.NewHTTPClient()
	response, err := client.Do(request)
	if err != nil && ctx.Err() != nil {
		return errors.New("heartbeat_url did not answer in time")
	}
	if err != nil {
		return errors.New("heartbeat_url could not be reached")
	}
	defer response.Body.Close()
	if response.StatusCode >= http.StatusMultipleChoices {
		return fmt.Errorf("heartbeat_url answered %d %s", response.StatusCode, http.StatusText(response.StatusCode))
	}
	return nil
}
