package web

import (
	"bytes"
	"cmp"
	"embed"
	"html/template"
	"io"
	"net/http"

	"github.com/pippa-runtime/pippa/internal/view"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

//go:embed templates
var templateFiles embed.FS

func (s *site) parseTemplates() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"markdown":  formatted,
		"arguments": callArguments,
		"brief":     brief,
		"excerpt":   excerpt,
		"jobName":   jobName,
		"outcome":   outcomeOf,
		"name":      conversationName,
		"words":     words,
		"tone":      tone,
		"number":    number,
		"plural":    plural,
		"when":      s.when,
		"instant":   s.instant,
	}).ParseFS(templateFiles, "templates/*.html"))
}

// A loader reads what one template shows, from one instant of the store.
type loader[T any] func(*http.Request, persistence.Reader) (T, error)

// tab is an entry of the navigation bar.
type tab string

const (
	tabMaster tab = "master"
	tabNeeds  tab = "needs"
	tabJobs   tab = "jobs"
	tabCoop   tab = "coop"
	tabSearch tab = "search"
	tabAll    tab = "conversations"
)

// heading is what a page tells the frame around it.
type heading struct {
	Title string
	Tab   tab
}

func (h heading) head() heading { return h }

type content interface{ head() heading }

// frame is what every page has.
type frame struct {
	heading
	NeedsCount int
	Banner     string
	Zone       string
	Content    any
}

// page serves a whole page, whose panes are the named template.
func page[T content](s *site, name string, load loader[T]) http.HandlerFunc {
	return s.owned(func(w io.Writer, r *http.Request, store persistence.Reader) error {
		loaded, err := load(r, store)
		if err != nil {
			return err
		}
		return s.inFrame(w, store, loaded.head(), name, loaded)
	})
}

// part serves a piece of a page, for the script to put in place.
func part[T any](s *site, name string, load loader[T]) http.HandlerFunc {
	return s.owned(func(w io.Writer, r *http.Request, store persistence.Reader) error {
		loaded, err := load(r, store)
		if err != nil {
			return err
		}
		return s.templates().ExecuteTemplate(w, name, loaded)
	})
}

func (s *site) inFrame(w io.Writer, store persistence.Reader, head heading, name string, data any) error {
	panes, err := s.fragment(name, data)
	if err != nil {
		return err
	}
	return s.templates().ExecuteTemplate(w, "frame", frame{
		heading: head, NeedsCount: view.NeedCount(store), Banner: s.Banner, Zone: s.zoneName(), Content: panes,
	})
}

func (s *site) fragment(name string, data any) (template.HTML, error) {
	var out bytes.Buffer
	err := s.templates().ExecuteTemplate(&out, name, data)
	return template.HTML(out.String()), err //nolint:gosec // html/template wrote it
}

// owned answers the owner with what write makes, and never with half of it.
func (s *site) owned(write func(io.Writer, *http.Request, persistence.Reader) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if !s.admit(w, r) {
			return
		}
		var out bytes.Buffer
		var err error
		unreadable := persistence.Catch(func() {
			store := s.Store.Snapshot()
			defer store.Close()
			err = write(&out, r, store)
		})
		err = cmp.Or(unreadable, err)
		if err != nil {
			s.fail(w, r, err)
			return
		}
		send(w, http.StatusOK, out.Bytes())
	}
}

// stop is a page with nothing on it but why, and what to do.
type stop struct {
	Title  string
	Reason string
	SignIn bool
}

func (s *site) fail(w http.ResponseWriter, r *http.Request, err error) {
	switch messages.RefusalOf(err) { //nolint:exhaustive // A loader refuses in these two ways; anything else is the node's fault.
	case messages.NotFound:
		s.stop(w, http.StatusNotFound, stop{Title: "Not found", Reason: err.Error()})
	case messages.Invalid:
		s.stop(w, http.StatusBadRequest, stop{Title: "That address is not right", Reason: err.Error()})
	default:
		s.Log.Error("a page could not be made", "route", r.Pattern, "error", err)
		s.stop(w, http.StatusInternalServerError, stop{Title: "Something went wrong", Reason: "The node's log has the cause."})
	}
}

func (s *site) stop(w http.ResponseWriter, status int, why stop) {
	markup, err := s.fragment("stop", why)
	if err != nil {
		http.Error(w, why.Reason, status)
		return
	}
	send(w, status, []byte(markup))
}

func send(w http.ResponseWriter, status int, markup []byte) {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(status)
	_, _ = w.Write(markup) // The reader may have left.
}
