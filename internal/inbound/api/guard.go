package api

import (
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"time"

	"github.com/pippa-runtime/pippa/internal/view"
	"github.com/pippa-runtime/pippa/persistence"
)

// clientTimeout is how long a client may take to send its body, or to take one write.
const clientTimeout = 30 * time.Second

// guard applies what holds for every request, key or not.
func (s *server) guard(next http.Handler) http.Handler {
	origins := http.NewCrossOriginProtection()
	// These addresses are their own key, and ignore the cookie that another origin's page could borrow.
	origins.AddInsecureBypassPattern(view.HookPath)
	origins.AddInsecureBypassPattern(view.PingPath)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		writer := &deadlineWriter{ResponseWriter: w, control: http.NewResponseController(w)}
		if r.ContentLength != 0 {
			// It fails only on a connection that is already closed.
			_ = writer.control.SetReadDeadline(time.Now().Add(clientTimeout))
		}
		writer.extend()
		defer writer.extend()
		w.Header().Set("X-Content-Type-Options", "nosniff")
		switch {
		case !s.knownHost(r):
			writeProblem(w, http.StatusForbidden, "this node does not answer to that Host; set public_url in pippa.yaml to add it")
		case origins.Check(r) != nil:
			writeProblem(w, http.StatusForbidden, "a page from another origin cannot write to this node")
		default:
			if err := persistence.Catch(func() { next.ServeHTTP(writer, r) }); err != nil {
				// A path can hold a job's token, and its pattern cannot.
				s.Log.Error("a request could not read the store", "route", r.Pattern, "error", err)
				writeProblem(w, http.StatusInternalServerError, err.Error())
			}
		}
	})
}

// knownHost keeps out a foreign name that was pointed at this address.
func (s *server) knownHost(r *http.Request) bool {
	host := strings.ToLower((&url.URL{Host: r.Host}).Hostname())
	if address, err := netip.ParseAddr(host); err == nil {
		local, _ := r.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr)
		if address.IsLoopback() || local != nil && local.AddrPort().Addr().Unmap() == address {
			return true
		}
	}
	settings := s.Settings()
	public, err := url.Parse(settings.BaseURL)
	listenHost, _, _ := net.SplitHostPort(settings.Listen)
	return host == "localhost" || err == nil && strings.EqualFold(host, public.Hostname()) ||
		host != "" && strings.EqualFold(host, listenHost)
}

// deadlineWriter gives each write its own deadline, so that a stream may last
// for ever while a client that stops reading cannot.
type deadlineWriter struct {
	http.ResponseWriter
	control *http.ResponseController
}

func (w *deadlineWriter) Write(data []byte) (int, error) {
	w.extend()
	return w.ResponseWriter.Write(data)
}

func (w *deadlineWriter) extend() { _ = w.control.SetWriteDeadline(time.Now().Add(clientTimeout)) }

func (w *deadlineWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }
