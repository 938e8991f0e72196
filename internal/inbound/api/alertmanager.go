package api

import (
	"context"

	"github.com/pippa-runtime/pippa/actors/kit"
	"github.com/pippa-runtime/pippa/internal/rules/alertmanager"
	"github.com/pippa-runtime/pippa/messages"
)

func (s *server) alertmanagerRoutes() {
	route(s, "POST /v1/reports/alertmanager", "The report door for Alertmanager's webhook", ownerOrApp, s.postAlerts)
}

func (s *server) postAlerts(ctx context.Context, in *struct{ Body alertmanager.Notification }) (messages.Posted, error) {
	return kit.RequestAhead(ctx, s, messages.Conversations, &messages.PostReport{Sender: callerOf(ctx).Name, Outcome: in.Body.Outcome()})
}
