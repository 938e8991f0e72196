package api

import (
	"context"
	"time"

	"github.com/pippa-runtime/pippa/actors/kit"
	"github.com/pippa-runtime/pippa/messages"
)

const maxInboxWait = 5 * time.Minute

func (s *server) workerRoutes() {
	worker := roles{messages.RoleWorker}
	register(s, "POST /v1/coop/enrollments", "Enroll a session", worker, s.enroll)
	route(s, "DELETE /v1/coop/enrollments/{id}", "Retire a session that holds nothing", worker, s.leave)
	route(s, "POST /v1/coop/enrollments/{id}/claim", "Claim an item; 404 if none is ready", worker, s.claim)
	route(s, "GET /v1/coop/enrollments/{id}/inbox", "Fetch the envelopes not yet accepted", worker, s.inbox)
	route(s, "POST /v1/coop/bindings/{id}/accept", "Accept a revision", worker, s.accept)
	route(s, "POST /v1/coop/items/{id}/take", "Take an item with no binding", worker, s.take)
	register(s, "POST /v1/coop/items/{id}/reports", "Report on held work", worker, s.reportWork)
}

type sessionBody struct {
	Session string `json:"session,omitempty"`
}

type enrollBody struct {
	Session       string `json:"session,omitempty"`
	Claims        bool   `json:"claims,omitempty" doc:"The session claims ready work for itself, so no wake is spent on assigning it some"`
	UnlessRetired bool   `json:"unless_retired,omitempty" doc:"Conflict if the owner or the Coop chief has retired the session"`
}

func (s *server) enroll(ctx context.Context, in *struct{ Body enrollBody }) (*answer[messages.Enrollment], error) {
	return created(kit.Request(ctx, s, messages.Ledger, &messages.Enroll{
		Worker: callerOf(ctx).Name, Session: in.Body.Session, Claims: in.Body.Claims, UnlessRetired: in.Body.UnlessRetired,
	}))
}

// EnrollmentPath is exported for huma to fill.
type EnrollmentPath struct {
	ID messages.EnrollmentID `path:"id"`
}

type leaveRequest struct {
	EnrollmentPath
	WhenIdle bool `query:"when_idle" doc:"If it holds work, give it no more, and retire it once it holds none"`
}

func (s *server) leave(ctx context.Context, in *leaveRequest) (messages.Enrollment, error) {
	return kit.Request(ctx, s, messages.Ledger, &messages.Leave{Worker: callerOf(ctx).Name, Enrollment: in.ID, WhenIdle: in.WhenIdle})
}

type claimRequest struct {
	EnrollmentPath
	Body *struct {
		Item messages.ItemID `json:"item_id,omitempty" doc:"Left out, it is the oldest of the most urgent that are ready"`
	}
}

func (s *server) claim(ctx context.Context, in *claimRequest) (messages.Binding, error) {
	return kit.Request(ctx, s, messages.Ledger,
		&messages.ClaimItem{Worker: callerOf(ctx).Name, Enrollment: in.ID, Item: orZero(in.Body).Item})
}

type inboxQuery struct {
	EnrollmentPath
	Wait    string             `query:"wait" default:"0s" doc:"How long to wait for a new envelope, at most 5m"`
	OrReady bool               `query:"or_ready" doc:"Also stop waiting when an item could be claimed"`
	While   messages.BindingID `query:"while" doc:"A binding of yours. Conflict as soon as it has ended"`
}

func (s *server) inbox(ctx context.Context, in *inboxQuery) (list[messages.Envelope], error) {
	wait, err := time.ParseDuration(in.Wait)
	if err != nil || wait < 0 || wait > maxInboxWait {
		return list[messages.Envelope]{}, messages.Invalid.Errorf("wait is a duration from 0s to 5m, such as 30s, not %q", in.Wait)
	}
	worker := callerOf(ctx).Name
	if wait > 0 {
		waiting := &messages.AwaitInbox{Worker: worker, Enrollment: in.ID, Wait: wait, OrReady: in.OrReady, While: in.While}
		if _, err := kit.Request(ctx, s, messages.Ledger, waiting); err != nil {
			return list[messages.Envelope]{}, err
		}
	}
	envelopes, err := kit.Request(ctx, s, messages.Ledger, &messages.FetchInbox{Worker: worker, Enrollment: in.ID, While: in.While})
	return listOf(envelopes), err
}

type acceptRequest struct {
	ID   messages.BindingID `path:"id"`
	Body struct {
		Generation int `json:"generation"`
		Revision   int `json:"revision"`
	}
}

func (s *server) accept(ctx context.Context, in *acceptRequest) (messages.Binding, error) {
	return kit.Request(ctx, s, messages.Ledger, &messages.AcceptBinding{
		Worker: callerOf(ctx).Name, Binding: in.ID, Generation: in.Body.Generation, Revision: in.Body.Revision,
	})
}

type takeRequest struct {
	ItemPath
	Body *sessionBody
}

func (s *server) take(ctx context.Context, in *takeRequest) (messages.ItemDetail, error) {
	return s.detail(kit.Request(ctx, s, messages.Ledger,
		&messages.TakeItem{Worker: callerOf(ctx).Name, Item: in.ID, Session: orZero(in.Body).Session}))
}

type workReportRequest struct {
	ItemPath
	Body messages.NewWorkReport
}

func (s *server) reportWork(ctx context.Context, in *workReportRequest) (*answer[messages.WorkReport], error) {
	return created(kit.Request(ctx, s, messages.Ledger, &messages.ReportWork{Worker: callerOf(ctx).Name, Item: in.ID, Report: in.Body}))
}
