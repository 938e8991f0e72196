package api

import (
	"context"
	"net/http"

	"github.com/pippa-runtime/pippa/internal/ops/forget"
)

func (s *server) forgetRoutes() {
	route(s, "POST /v1/forget/preview", "What `pippa forget` would change", ownerOnly, s.previewForgetting)
	register(s, "POST /v1/restart", "Stop as on SIGTERM, wait for any `pippa forget`, and start again", ownerOnly, s.restart)
}

type textToForget struct {
	Text string `json:"text"`
}

func (s *server) previewForgetting(_ context.Context, in *struct{ Body textToForget }) (forget.Plan, error) {
	text, err := forget.Parse(in.Body.Text)
	if err != nil {
		return forget.Plan{}, err
	}
	snapshot := s.Store.Snapshot()
	defer snapshot.Close()
	return forget.Preview(snapshot, s.Ops.Places(), text), nil
}

func (s *server) restart(context.Context, *struct{}) (*struct{ Status int }, error) {
	if err := s.Ops.Restart(); err != nil {
		return nil, err
	}
	return &struct{ Status int }{http.StatusAccepted}, nil
}
