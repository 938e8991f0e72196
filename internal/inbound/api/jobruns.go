package api

import (
	"context"
	"slices"

	"github.com/pippa-runtime/pippa/actors/kit"
	"github.com/pippa-runtime/pippa/internal/view"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

func (s *server) runRoutes() {
	register(s, "POST /v1/jobs/{id}/run", "Run a job now", ownerOnly, s.runJob)
	route(s, "GET /v1/jobs/{id}/dry-run", "Show what a run would ask, and where each outcome would go", ownerOnly, s.dryRun)
	route(s, "GET /v1/jobs/{id}/runs", "List a job's runs", ownerOnly, s.listRuns)
	route(s, "GET /v1/runs/{id}", "Read a run, with its output", ownerOnly, s.getRun)
	register(s, "GET /v1/runs/{id}/output", "Server-sent events: what the run's command prints, while it runs", ownerOnly, s.followRun)
	register(s, "POST /v1/runs/{id}/cancel", "Cancel a run", ownerOnly, s.cancelRun)
}

type runRequest struct {
	JobPath
	Waiting
}

func (s *server) runJob(ctx context.Context, in *runRequest) (*answer[view.RunInfo], error) {
	run, err := kit.Request(ctx, s, messages.Scheduler, &messages.RunJob{ID: in.ID})
	if err != nil {
		return nil, err
	}
	info, err := s.getRun(ctx, &runQuery{ID: run.ID, Waiting: in.Waiting})
	return &answer[view.RunInfo]{in.status(), info}, err
}

func (s *server) dryRun(_ context.Context, in *JobPath) (view.DryRun, error) {
	return view.Rehearse(s.Store, s.Settings(), s.Clock.Now(), s.World.Briefing(), in.ID)
}

type runsQuery struct {
	JobPath
	Paging
	Newest bool `query:"newest" doc:"Take the newest runs, still oldest first"`
}

func (s *server) listRuns(_ context.Context, in *runsQuery) (list[view.RunInfo], error) {
	page := view.RunPage{After: messages.RunID(in.After), Before: messages.RunID(in.Before), Limit: in.Limit, Newest: in.Newest}
	if !persistence.Jobs.Has(s.Store, in.ID) && !persistence.HasRuns(s.Store, in.ID) {
		return list[view.RunInfo]{}, view.NoSuchJob(in.ID)
	}
	return pagedList(view.Runs(s.Store, in.ID, page)), nil
}

type runQuery struct {
	ID messages.RunID `path:"id"`
	Waiting
}

func (s *server) getRun(ctx context.Context, in *runQuery) (view.RunInfo, error) {
	// Subscribing comes first, so that an end between the read and the wait is not missed.
	ends, unsubscribe := s.Hub.Subscribe(func(event messages.Event) bool {
		return event.Commit != nil && slices.ContainsFunc(event.Commit.Changes, func(change messages.Change) bool {
			run, ok := change.Record.(messages.Run)
			return ok && run.ID == in.ID && run.State.Ended()
		})
	})
	defer unsubscribe()
	run, found := view.Run(s.Store, in.ID)
	if !found {
		return run, view.NoSuchRun(in.ID)
	}
	if !in.Wait || run.State.Ended() {
		return run, nil
	}
	select {
	case <-ends:
		run, found = view.Run(s.Store, in.ID)
		if !found {
			return run, view.NoSuchRun(in.ID)
		}
		return run, nil
	case <-ctx.Done():
		return run, messages.Unavailable.Errorf("the node stopped waiting for %s; `pippa why %[1]s` shows how it ends", in.ID)
	}
}

func (s *server) cancelRun(ctx context.Context, in *runQuery) (*answer[view.RunInfo], error) {
	if _, err := kit.Request(ctx, s, messages.Scheduler, &messages.CancelRun{ID: in.ID}); err != nil {
		return nil, err
	}
	run, err := s.getRun(ctx, in)
	return &answer[view.RunInfo]{in.status(), run}, err
}
