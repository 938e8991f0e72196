package main

import (
	"net/http"
	"slices"

	"github.com/pippa-runtime/pippa/internal/rules/coop"
	"github.com/pippa-runtime/pippa/internal/rules/wordlist"
	"github.com/pippa-runtime/pippa/messages"
)

type coopBindCmd struct {
	Identity  *messages.Sender  `help:"Its name in events. Default: coop-chief." placeholder:"NAME"`
	Authority []messages.Action `help:"The actions that it may take, or all. Default: those it had, or all." placeholder:"ACTION"`
}

func (c *coopBindCmd) Run(a *app) error {
	role, err := call[messages.CoopRole](a, http.MethodPut, "/v1/coop/chief", messages.RoleTerms(*c))
	if err != nil {
		return err
	}
	return a.show(role, func() {
		a.printf("The Coop chief is bound as %q, at role revision %d. It may %s.\n", role.Identity, role.Revision, wordlist.Commas(role.Authority))
	})
}

type coopUnbindCmd struct{}

func (coopUnbindCmd) Run(a *app) error {
	role, err := call[messages.CoopRole](a, http.MethodDelete, "/v1/coop/chief", nil)
	if err != nil {
		return err
	}
	return a.show(role, func() { a.printf("There will be no reviews until `pippa coop bind`.\n") })
}

type coopRunsCmd struct{}

func (coopRunsCmd) Run(a *app) error {
	runs, err := listNewest(a, "/v1/coop/runs", 50, func(run messages.Review) string { return string(run.ID) })
	if err != nil {
		return err
	}
	return a.show(runs, func() {
		if len(runs.Items) == 0 {
			a.printf("No reviews yet. One runs when a decision is due and the role is bound.\n")
			return
		}
		rows := [][]any{{"ID", "STARTED", "STATE", "ITEMS", "RESULT"}}
		for _, run := range runs.Items {
			var actions []messages.Action
			for _, decision := range run.Decisions {
				actions = append(actions, decision.Action)
			}
			rows = append(rows, []any{run.ID, run.CreatedAt, run.State, len(run.Obligations), coop.WhyFailed(run) + wordlist.Commas(actions)})
		}
		a.table(rows...)
	})
}

func intakeOf(session messages.Enrollment) string {
	switch {
	case session.Exited:
		return "no: it has exited"
	case session.Claims:
		return "by claiming"
	default:
		return "when assigned"
	}
}

type coopWorkersCmd struct{}

func (coopWorkersCmd) Run(a *app) error {
	sessions, err := listAll(a, "/v1/coop/enrollments", func(e messages.Enrollment) messages.EnrollmentID { return e.ID })
	if err != nil {
		return err
	}
	sessions.Items = slices.DeleteFunc(sessions.Items, func(e messages.Enrollment) bool { return e.Retired })
	return a.show(sessions, func() {
		if len(sessions.Items) == 0 {
			a.printf("No worker is enrolled. `pippa coop work --help` says how to start one.\n")
			return
		}
		rows := [][]any{{"ID", "WORKER", "SESSION", "HOLDS", "TAKES WORK", "LAST SEEN"}}
		for _, session := range sessions.Items {
			rows = append(rows, []any{session.ID, session.Worker, session.Session, session.Holds, intakeOf(session), session.SeenAt})
		}
		a.table(rows...)
	})
}
