package api

import (
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"github.com/pippa-runtime/pippa/messages"
)

// validationFailed is huma's detail for a request that does not fit its route.
const validationFailed = "validation failed"

var refusalStatus = map[messages.RefusalKind]int{
	messages.Invalid:     http.StatusUnprocessableEntity,
	messages.Conflict:    http.StatusConflict,
	messages.Forbidden:   http.StatusForbidden,
	messages.NotFound:    http.StatusNotFound,
	messages.TooMany:     http.StatusTooManyRequests,
	messages.Unavailable: http.StatusServiceUnavailable,
}

// RefusalFor returns the kind of refusal that an HTTP status stands for, if any.
func RefusalFor(status int) messages.RefusalKind {
	for kind, itsStatus := range refusalStatus {
		if itsStatus == status {
			return kind
		}
	}
	return ""
}

func asProblem(err error) error {
	if _, ready := errors.AsType[huma.StatusError](err); ready {
		return err
	}
	if status, refused := refusalStatus[messages.RefusalOf(err)]; refused {
		return huma.NewError(status, err.Error())
	}
	return huma.Error500InternalServerError(err.Error())
}

// explainProblem puts what validation found into the detail, which is all that most clients show.
func explainProblem(ctx huma.Context, _ string, body any) (any, error) {
	problem, ok := body.(*huma.ErrorModel)
	if !ok {
		return body, nil
	}
	var found []string
	for _, detail := range problem.Errors {
		// The value can be the whole request.
		detail.Value = nil
		if problem.Detail == validationFailed {
			reword(detail)
		}
		found = append(found, detail.Message)
	}
	switch {
	case problem.Status == http.StatusRequestEntityTooLarge:
		problem.Detail = bodyLimitOf(ctx.Operation().Method + " " + ctx.Operation().Path).refusal()
	case problem.Detail == validationFailed:
		problem.Detail = strings.Join(found[:min(len(found), 5)], "; ")
	}
	return problem, nil
}

type problemWriter func(w http.ResponseWriter, status int, detail string)

func problemWriterOf(pattern string) problemWriter {
	if !slices.Contains([]string{completionsRoute, modelsRoute, modelRoute}, pattern) {
		return writeProblem
	}
	return func(w http.ResponseWriter, status int, detail string) {
		writeJSON(w, status, "application/problem+json", newChatProblem(status, detail))
	}
}

func writeProblem(w http.ResponseWriter, status int, detail string) {
	writeJSON(w, status, "application/problem+json", huma.NewError(status, detail))
}

func writeRefusal(w http.ResponseWriter, err error) {
	status, refused := refusalStatus[messages.RefusalOf(err)]
	if !refused {
		status = http.StatusInternalServerError
	}
	writeProblem(w, status, err.Error())
}

func writeJSON(w http.ResponseWriter, status int, mediaType string, body any) {
	w.Header().Set("Content-Type", mediaType)
	w.WriteHeader(status)
	// A client that has gone needs no answer.
	_ = json.NewEncoder(w).Encode(body)
}

// refuseKey words its advice for whoever asked: a person's own command, a browser, or a program that sent no key.
func refuseKey(w http.ResponseWriter, r *http.Request, refuse problemWriter) {
	advice := "send a key as a bearer token; the owner's is owner.key in the data directory"
	switch {
	case r.Header.Get("Authorization") != "":
		advice = "this node does not know that key; the owner's is owner.key in its data directory, and `pippa key create NAME --role app` makes another"
	case r.Header.Get("Origin") != "" || r.Header.Get("Referer") != "":
		advice = "you are signed out; run `pippa open` to sign in again"
	}
	w.Header().Set("WWW-Authenticate", "Bearer")
	refuse(w, http.StatusUnauthorized, advice)
}
