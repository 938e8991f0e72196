package api

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"github.com/pippa-runtime/pippa/internal/ops/backup"
	"github.com/pippa-runtime/pippa/internal/ops/doctor"
	"github.com/pippa-runtime/pippa/internal/ops/forget"
)

// OpsDeps is what the operator's routes need from the node.
type OpsDeps struct {
	Files       func() backup.Source
	DoctorInput func() doctor.Input
	Places      func() forget.Places
	Restart     func() error
}

func (s *server) opsRoutes() {
	route(s, "GET /v1/status", "The node at a glance", ownerOnly, s.status)
	route(s, "GET /v1/doctor", "What is wrong, and what to do about it", ownerOnly, s.examine)
	// A POST, so that no link can make a signed-in browser save the keys.
	register(s, "POST /v1/backup", "A tar.gz of the store, config, keys and workspace", ownerOnly, s.backUp)
	register(s, "GET /v1/export", "Every record as JSON Lines", ownerOnly, s.export)
	s.forgetRoutes()
}

func (s *server) examine(ctx context.Context, _ *struct{}) (doctor.Report, error) {
	input := s.Ops.DoctorInput()
	input.Running.Stalled = s.schedulerTickAge() > stalledAfter
	return doctor.Examine(ctx, input), nil
}

func (s *server) backUp(context.Context, *struct{}) (*huma.StreamResponse, error) {
	return stream(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/gzip")
		if err := backup.Write(w, s.Ops.Files()); err != nil {
			s.Log.Warn("a backup was not finished", "error", err)
		}
	}), nil
}

func (s *server) export(context.Context, *struct{}) (*huma.StreamResponse, error) {
	return stream(func(w http.ResponseWriter, _ *http.Request) {
		snapshot := s.Store.Snapshot()
		defer snapshot.Close()
		w.Header().Set("Content-Type", "application/jsonl")
		if err := backup.Export(w, snapshot); err != nil {
			s.Log.Warn("an export was not finished", "error", err)
			// The connection is cut, or the client would take what it has for the whole store.
			panic(http.ErrAbortHandler)
		}
	}), nil
}
