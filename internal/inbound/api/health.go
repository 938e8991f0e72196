package api

import (
	"context"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	dto "github.com/prometheus/client_model/go"

	"github.com/pippa-runtime/pippa/messages"
)

// stalledAfter is long enough for the scheduler to have missed several ticks.
const stalledAfter = 2 * time.Minute

func (s *server) healthRoutes() {
	route(s, "GET /healthz", "Whether the process answers", nil, func(context.Context, *struct{}) (health, error) {
		return health{OK: true}, nil
	})
	register(s, "GET /readyz", "Whether the node is doing its work", nil, s.ready)

	// Compression would keep a megabyte of buffers alive between scrapes.
	scrape := promhttp.HandlerFor(s.Metrics.Registry, promhttp.HandlerOpts{DisableCompression: true})
	register(s, "GET /metrics", "Prometheus metrics", roles{messages.RoleMetrics, messages.RoleOwner},
		func(context.Context, *struct{}) (*huma.StreamResponse, error) {
			return stream(scrape.ServeHTTP), nil
		})
}

// stream lets a plain handler write a route's answer.
func stream(serve http.HandlerFunc) *huma.StreamResponse {
	return &huma.StreamResponse{Body: func(ctx huma.Context) {
		r, w := humago.Unwrap(ctx)
		serve(w, r)
	}}
}

type health struct {
	OK bool `json:"ok"`
}

type readiness struct {
	Ready   bool    `json:"ready"`
	TickAge float64 `json:"scheduler_tick_age_seconds"`
}

func (s *server) ready(context.Context, *struct{}) (*answer[readiness], error) {
	age := s.schedulerTickAge()
	if !s.Ready() {
		return &answer[readiness]{http.StatusServiceUnavailable, readiness{TickAge: age.Seconds()}}, nil
	}
	return &answer[readiness]{http.StatusOK, readiness{Ready: true, TickAge: age.Seconds()}}, nil
}

// Ready reports whether the node is doing its work.
func (d Deps) Ready() bool {
	return !d.Draining() && !d.Halted() && d.schedulerTickAge() <= stalledAfter
}

// schedulerTickAge counts from the node's start until the first tick.
func (d Deps) schedulerTickAge() time.Duration {
	var tick dto.Metric
	// A gauge's Write cannot fail.
	_ = d.Metrics.SchedulerTick.Write(&tick)
	last := max(int64(tick.GetGauge().GetValue()*1000), d.Started.UnixMilli())
	return max(time.Since(time.UnixMilli(last)), 0).Round(time.Millisecond)
}
