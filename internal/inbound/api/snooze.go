package api

import (
	"context"
	"strings"

	"github.com/pippa-runtime/pippa/actors/kit"
	"github.com/pippa-runtime/pippa/internal/rules/schedule"
	"github.com/pippa-runtime/pippa/messages"
)

// SnoozeEnd is exported for huma to fill.
type SnoozeEnd struct {
	For   string `json:"for,omitempty" maxLength:"100" doc:"A duration, such as 2h"`
	Until string `json:"until,omitempty" maxLength:"100" doc:"An RFC 3339 time or, in the owner's zone, tomorrow, monday, 18:00 or the like"`
}

type snoozeRequest struct {
	NeedPath
	Body SnoozeEnd
}

func (s *server) snooze(ctx context.Context, in *snoozeRequest) (messages.Need, error) {
	request := &messages.Snooze{ID: in.ID, Until: in.Body.Until}
	if in.Body.For != "" {
		length, err := schedule.ParseLength(strings.ToLower(strings.TrimSpace(in.Body.For)))
		if err != nil {
			return messages.Need{}, messages.Invalid.Errorf("for: %.40q is not a duration such as 2h or 3 days; a day or a time goes in until", in.Body.For)
		}
		request.For = messages.Duration(length)
	}
	return kit.Request(ctx, s, messages.Conversations, request)
}

func (s *server) reopen(ctx context.Context, in *NeedPath) (messages.Need, error) {
	return kit.Request(ctx, s, messages.Conversations, &messages.Reopen{ID: in.ID})
}
