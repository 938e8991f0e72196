package api

import (
	"context"

	"github.com/pippa-runtime/pippa/actors/kit"
	"github.com/pippa-runtime/pippa/messages"
)

type changeApproval struct {
	ItemPath
	Body *messages.SeenCommit
}

func (s *server) approveChange(ctx context.Context, in *changeApproval) (messages.Verification, error) {
	return kit.Request(ctx, s, messages.Ledger, &messages.AcceptChange{Item: in.ID, Commit: orZero(in.Body).Commit})
}
