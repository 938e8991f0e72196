// Package web serves the owner's pages. They are rendered from the store, and
// only read it: their script writes through the API, and listens to its events.
package web

import (
	"html/template"
	"log/slog"
	"net/http"
	"sync"

	"github.com/pippa-runtime/pippa/internal/inbound/keys"
	"github.com/pippa-runtime/pippa/internal/view"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

// policy allows the node's own script, styles and icon, and nothing inline.
const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"manifest-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

// Options is what the pages are built on.
type Options struct {
	Store    *persistence.Store
	Keys     *keys.Ring
	Settings func() *messages.Settings
	Log      *slog.Logger
	// DataDir is named in commands that the owner is given to paste.
	DataDir string
	// Banner, if set, is shown at the top of every page.
	Banner string
	// LiveOutput returns nil for a run whose command is not running.
	LiveOutput func(messages.RunID) view.LiveOutput
}

type site struct {
	Options
	// templates are parsed for the first visitor, so a node that has none stays small.
	templates func() *template.Template
}

// New returns the handler for every path that is not the API's.
func New(options Options) http.Handler {
	s := &site{Options: options}
	s.templates = sync.OnceValue(s.parseTemplates)
	routes := s.routes()
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", policy)
		w.Header().Set("Referrer-Policy", "same-origin")
		routes.ServeHTTP(w, r)
	})
}

func (s *site) routes() *http.ServeMux {
	routes := http.NewServeMux()
	for pattern, handler := range map[string]http.HandlerFunc{
		"GET /static/{name}": serveAsset,
		"GET /sign-in":       s.signIn,
		"/":                  s.noSuchPage,

		"GET /{$}":                    page(s, "master", s.loadMaster),
		"GET /c":                      page(s, "conversations", loadConversations),
		"GET /c/{id}":                 s.serveConversation,
		"GET /c/{id}/{seq}":           page(s, "row", loadRow),
		"GET /search":                 page(s, "search", loadSearch),
		"GET /parts/no-model/{id}":    part(s, "model-notice", s.loadModelNotice),
		"GET /parts/c/{id}":           part(s, "stretch", s.loadStretch),
		"GET /parts/c/{id}/standings": part(s, "standings", loadStandings),
		"POST /parts/markdown":        part(s, "draft", loadDraft),

		"GET /needs":             page(s, "needs", s.loadNeeds),
		"GET /approvals":         page(s, "approvals", loadGrants),
		"GET /needs/closed":      page(s, "closed", s.loadClosed),
		"GET /needs/storm":       page(s, "storm", loadStorm),
		"GET /needs/{id}":        page(s, "need-page", s.loadNeed),
		"GET /parts/needs":       part(s, "needs-list", s.loadDockedNeeds),
		"GET /parts/needs-count": part(s, "needs-count", loadNeedsCount),
		"GET /parts/needs-jump":  part(s, "needs-jump", loadNeedsCount),

		"GET /jobs":           page(s, "jobs", s.loadJobs),
		"GET /jobs/{id}":      page(s, "job", s.loadJob),
		"GET /jobs/{id}/edit": page(s, "job-form", s.loadJobForm),
		"GET /add-job":        page(s, "job-form", s.loadJobForm),
		"GET /parts/fires":    part(s, "fires", s.loadFires),
		"GET /parts/run/{id}": part(s, "run-parts", s.loadRunState),

		"GET /coop":                  page(s, "coop", docked(s, s.loadBoard)),
		"GET /parts/coop":            part(s, "board", s.loadBoard),
		"GET /coop/items":            page(s, "item-list", s.loadItemList),
		"GET /coop/items/{id}":       page(s, "item", docked(s, s.loadItem)),
		"GET /parts/coop/items/{id}": part(s, "item-state", s.loadItem),
	} {
		routes.Handle(pattern, handler)
	}
	return routes
}

func (s *site) noSuchPage(w http.ResponseWriter, r *http.Request) {
	s.fail(w, r, messages.NotFound.Errorf("There is no page at this address."))
}
