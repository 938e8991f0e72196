// Package api is the node's HTTP API. Handlers read the store directly, and
// change it only by asking an actor.
package api

import (
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"github.com/pippa-runtime/pippa/actors/kit"
	"github.com/pippa-runtime/pippa/internal/inbound/hub"
	"github.com/pippa-runtime/pippa/internal/inbound/keys"
	"github.com/pippa-runtime/pippa/internal/view"
	"github.com/pippa-runtime/pippa/messages"
)

// Deps is the running node, as the API sees it.
type Deps struct {
	*kit.System
	Hub       *hub.Hub
	Keys      *keys.Ring
	Addresses *view.Addresses
	Started   time.Time
	// LiveOutput returns nil for a run whose command is not running.
	LiveOutput func(messages.RunID) view.LiveOutput
	// Pages serves every path that is not the API's.
	Pages  http.Handler
	Ops    OpsDeps
	Outbox OutboxDeps
}

type server struct {
	Deps
	mux *http.ServeMux
	// operations each add one route to an API.
	operations []func(huma.API)
}

// New returns the handler for everything that the node serves.
func New(deps Deps) http.Handler {
	s := &server{Deps: deps, mux: http.NewServeMux()}
	s.healthRoutes()
	s.conversationRoutes()
	s.turnRoutes()
	s.attachmentRoutes()
	s.chatClientRoutes()
	s.attentionRoutes()
	s.alertmanagerRoutes()
	s.timezoneRoutes()
	s.eventRoutes()
	s.keyRoutes()
	s.jobRoutes()
	s.coopRoutes()
	s.outboxRoutes()
	s.opsRoutes()
	s.mux.Handle("GET /openapi.json", onFirstUse(s.operations...))
	s.mux.HandleFunc("/", s.fallback)
	return s.guard(s.doOnce(s.mux))
}

// onFirstUse serves operations, and works out their schemas when one is first
// called. Doing that for every route would be a third of the node's start.
func onFirstUse(operations ...func(huma.API)) http.HandlerFunc {
	build := sync.OnceValue(func() http.Handler {
		config := huma.DefaultConfig("Pippa", "1")
		// The docs page loads from another host, and schema links would add a key to every answer.
		config.DocsPath, config.SchemasPath, config.CreateHooks = "", "", nil
		config.Transformers = []huma.Transformer{explainProblem}
		config.Components.Schemas = huma.NewMapRegistry("#/components/schemas/", schemaName)
		config.Components.SecuritySchemes = map[string]*huma.SecurityScheme{"key": {Type: "http", Scheme: "bearer"}}
		mux := http.NewServeMux()
		api := humago.New(mux, config)
		for _, add := range operations {
			add(api)
		}
		return mux
	})
	return func(w http.ResponseWriter, r *http.Request) { build().ServeHTTP(w, r) }
}

func (s *server) fallback(w http.ResponseWriter, r *http.Request) {
	if !strings.HasPrefix(r.URL.Path, "/v1/") {
		s.Pages.ServeHTTP(w, r)
		return
	}
	if _, known := s.Keys.Caller(r); !known {
		refuseKey(w, r, writeProblem)
		return
	}
	writeProblem(w, http.StatusNotFound, "there is no route "+r.Method+" "+r.URL.Path+"; /openapi.json lists them")
}
