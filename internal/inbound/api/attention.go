package api

import (
	"context"
	"strings"

	"github.com/pippa-runtime/pippa/actors/kit"
	"github.com/pippa-runtime/pippa/internal/view"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

func (s *server) attentionRoutes() {
	route(s, "POST /v1/reports", "The report door: post an outcome", ownerOrApp, s.postReport)
	route(s, "GET /v1/attention", "List what needs the owner", ownerOnly, s.listNeeds)
	route(s, "GET /v1/attention/{id}", "Get an item in any state, with how it reached the owner and how it ends", ownerOnly, s.getNeed)
	route(s, "POST /v1/attention/{id}/ack", "Acknowledge an item, or decline a tool call", ownerOnly, s.acknowledge)
	route(s, "POST /v1/attention/{id}/answer", "Answer a job's or a Coop item's question; an overflow entry's id is ITEM.NUMBER", ownerOnly, s.answerItem)
	route(s, "POST /v1/attention/ack", "Acknowledge every open item, one job's, or those named", ownerOnly, s.acknowledgeAll)
	route(s, "POST /v1/attention/snooze", "Hide several items for a while", ownerOnly, s.snoozeSeveral)
	route(s, "POST /v1/attention/reopen", "Undo the acknowledgement or snooze of several items", ownerOnly, s.reopenSeveral)
	route(s, "POST /v1/attention/{id}/snooze", "Hide an item for a while", ownerOnly, s.snooze)
	route(s, "POST /v1/attention/{id}/reopen", "Undo an acknowledgement or a snooze", ownerOnly, s.reopen)
	route(s, "POST /v1/attention/{id}/approve", "Let a waiting tool call run", ownerOnly, s.approve)
	route(s, "GET /v1/approvals", "List lasting approvals", ownerOnly, s.listGrants)
	route(s, "DELETE /v1/approvals/{id}", "Revoke a lasting approval", ownerOnly, s.revokeGrant)
}

type reportRequest struct {
	Body struct {
		ID      string `json:"id,omitempty" maxLength:"200" doc:"Makes a repeat harmless"`
		Name    string `json:"name"`
		Status  string `json:"status" doc:"approval_required, failed, blocked, question, success, noop, skipped or empty"`
		Summary string `json:"summary,omitempty" doc:"Needed with an actionable status"`
		Key     string `json:"key,omitempty" doc:"What failed and blocked reports fold by, in place of the summary"`
		Body    string `json:"body,omitempty" doc:"Kept in the sender's conversation, which the line links to"`
	}
}

func (s *server) postReport(ctx context.Context, in *reportRequest) (messages.Posted, error) {
	return kit.RequestAhead(ctx, s, messages.Conversations, &messages.PostReport{
		Sender: callerOf(ctx).Name,
		Outcome: messages.Outcome{
			ID: in.Body.ID, Name: in.Body.Name, Summary: in.Body.Summary, Key: in.Body.Key, Body: in.Body.Body,
			Status: messages.Status(strings.ToLower(strings.TrimSpace(in.Body.Status))),
		},
	})
}

type needsRequest struct {
	Paging
	State string `query:"state" enum:"open,snoozed,closed" default:"open" doc:"Closed items are in the order that they ended, and the first page is the latest"`
}

func (s *server) listNeeds(_ context.Context, in *needsRequest) (list[messages.Need], error) {
	switch in.State {
	case "snoozed":
		return pagedList(view.SnoozedNeeds(s.Store, in.page())), nil
	case "closed":
		return pagedList(view.ClosedNeeds(s.Store, in.page())), nil
	default:
		return pagedList(view.Needs(s.Store, in.page())), nil
	}
}

// NeedPath is exported for huma to fill.
type NeedPath struct {
	ID messages.AttentionID `path:"id"`
}

func (s *server) getNeed(_ context.Context, in *NeedPath) (view.NeedInfo, error) {
	return view.Need(s.Store, in.ID, s.Settings().Zone)
}

func (s *server) acknowledge(ctx context.Context, in *NeedPath) (messages.Need, error) {
	return kit.Request(ctx, s, messages.Conversations, &messages.Acknowledge{ID: in.ID})
}

type approveRequest struct {
	NeedPath
	Body *struct {
		Always bool `json:"always,omitempty" doc:"Also allow this exact call from now on"`
	}
}

func (s *server) approve(ctx context.Context, in *approveRequest) (messages.Need, error) {
	return kit.Request(ctx, s, messages.Conversations, &messages.Approve{ID: in.ID, Always: orZero(in.Body).Always})
}

func (s *server) listGrants(_ context.Context, in *struct{ Paging }) (list[messages.Grant], error) {
	return pagedList(view.ListOf(s.Store, persistence.Grants, in.page())), nil
}

type grantPath struct {
	ID messages.GrantID `path:"id"`
}

func (s *server) revokeGrant(ctx context.Context, in *grantPath) (messages.Grant, error) {
	return kit.Request(ctx, s, messages.Conversations, &messages.RevokeGrant{ID: in.ID})
}
