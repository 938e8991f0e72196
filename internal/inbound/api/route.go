package api

import (
	"context"
	"fmt"
	"net/http"
	"path"
	"reflect"
	"slices"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"github.com/pippa-runtime/pippa/messages"
)

const maxBodyBytes = 1 << 20

// roles lists the keys that open a route. None means that it needs no key.
type roles []messages.KeyRole

var (
	ownerOnly  = roles{messages.RoleOwner}
	ownerOrApp = roles{messages.RoleOwner, messages.RoleApp}
)

// answer is a body with a status of the handler's choosing.
type answer[T any] struct {
	Status int
	Body   T
}

// route registers a handler whose value is the body of a 200. The pattern is
// a method and a path. A [messages.Refusal] becomes its HTTP status.
func route[In, Out any](s *server, pattern, summary string, allowed roles, handle func(context.Context, *In) (Out, error)) {
	register(s, pattern, summary, allowed, func(ctx context.Context, in *In) (*answer[Out], error) {
		body, err := handle(ctx, in)
		return &answer[Out]{Status: http.StatusOK, Body: body}, err
	})
}

// register is [route] for a handler that returns an [answer], a [huma.StreamResponse] or another huma output.
func register[In, Out any](s *server, pattern, summary string, allowed roles, handle func(context.Context, *In) (*Out, error)) {
	s.addRoute(pattern, summary, allowed, new(Out), func(api huma.API, operation huma.Operation) {
		huma.Register(api, operation, func(ctx context.Context, in *In) (*Out, error) {
			out, err := handle(ctx, in)
			if err != nil {
				return nil, asProblem(err)
			}
			return out, nil
		})
	})
}

// addRoute is the part of [register] that is not compiled again for each route's types.
func (s *server) addRoute(pattern, summary string, allowed roles, output any, registerWith func(huma.API, huma.Operation)) {
	method, routePath, _ := strings.Cut(pattern, " ")
	limit := bodyLimitOf(pattern)
	operation := huma.Operation{
		Method: method, Path: routePath, Summary: summary,
		OperationID:  huma.GenerateOperationID(method, routePath, output),
		MaxBodyBytes: limit.bytes, BodyReadTimeout: limit.timeout,
		// Huma would hold a raw body that is JSON to the schema of a string.
		SkipValidateBody: pattern == completionsRoute,
	}
	if len(allowed) > 0 {
		operation.Description = "Key: " + allowed.String() + "."
		operation.Security = []map[string][]string{{"key": {}}}
		operation.Middlewares = huma.Middlewares{s.admit(allowed, limit, problemWriterOf(pattern))}
	}
	add := func(api huma.API) { registerWith(api, operation) }
	s.operations = append(s.operations, add)
	s.mux.Handle(pattern, onFirstUse(add))
}

func (r roles) String() string {
	names := make([]string, len(r))
	for i, role := range r {
		names[i] = string(role)
	}
	return strings.Join(names, " or ")
}

type callerKey struct{}

// admit checks the key before any of the body is read.
func (s *server) admit(allowed roles, limit bodyLimit, refuse problemWriter) func(huma.Context, func(huma.Context)) {
	return func(ctx huma.Context, next func(huma.Context)) {
		r, w := humago.Unwrap(ctx)
		caller, known := s.Keys.Caller(r)
		switch {
		case !known:
			refuseKey(w, r, refuse)
		case !slices.Contains(allowed, caller.Role):
			refuse(w, http.StatusForbidden,
				fmt.Sprintf("this route takes a key with the role %s, and this key's role is %s", allowed, caller.Role))
		case caller.Role == messages.RoleCoop && !fromThisMachine(r):
			refuse(w, http.StatusForbidden, "the wake door takes only a loopback peer, with no forwarding header")
		case r.ContentLength > limit.bytes:
			refuse(w, http.StatusRequestEntityTooLarge, limit.refusal())
		default:
			// Every body but a file is JSON, whatever `curl -d` calls it.
			r.Header.Set("Content-Type", "application/json")
			next(huma.WithValue(ctx, callerKey{}, caller))
		}
	}
}

// callerOf returns who sent the request that a handler is serving.
func callerOf(ctx context.Context) messages.Caller {
	caller, _ := ctx.Value(callerKey{}).(messages.Caller)
	return caller
}

// schemaName keeps apart types of one name from different packages.
func schemaName(t reflect.Type, hint string) string {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	name := huma.DefaultSchemaNamer(t, hint)
	switch from := path.Base(t.PkgPath()); {
	case from == "messages":
		return name + "Record"
	case from == "api" && strings.Contains(t.Name(), "/messages."):
		return name + "Records"
	case from == "view", from == "huma", from == ".":
		return name
	default:
		return strings.ToUpper(from[:1]) + from[1:] + name
	}
}

// orZero reads a body that may be left out.
func orZero[T any](body *T) (value T) {
	if body != nil {
		value = *body
	}
	return value
}
