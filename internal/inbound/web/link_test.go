package web_test

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"sync/atomic"
	"testing"

	"github.com/pippa-runtime/pippa/internal/testkit/nodetest"
)

// A fault stands between the browser and the node. It passes a request on by calling node.
type fault func(w http.ResponseWriter, r *http.Request, node http.Handler)

// link is the network between a tab and its node.
type link struct {
	*httptest.Server
	fault atomic.Pointer[fault]
}

func (l *link) suffer(f fault) { l.fault.Store(&f) }

func (l *link) mend() {
	l.suffer(func(w http.ResponseWriter, r *http.Request, node http.Handler) { node.ServeHTTP(w, r) })
}

// loseAnswers lets writes reach the node, and tells the browser that they did not.
func loseAnswers(w http.ResponseWriter, r *http.Request, node http.Handler) {
	if r.Method == http.MethodGet {
		node.ServeHTTP(w, r)
		return
	}
	node.ServeHTTP(httptest.NewRecorder(), r)
	w.WriteHeader(http.StatusBadGateway)
}

func openOverLink(t *testing.T, node *nodetest.Node) (*link, *tab) {
	t.Helper()
	l := &link{}
	l.mend()
	proxy := &httputil.ReverseProxy{
		Director: func(r *http.Request) {
			target, _ := url.Parse(node.CurrentURL())
			r.URL.Scheme, r.URL.Host = target.Scheme, target.Host
		},
		ErrorHandler: func(w http.ResponseWriter, _ *http.Request, _ error) { w.WriteHeader(http.StatusBadGateway) },
	}
	l.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { (*l.fault.Load())(w, r, proxy) }))
	t.Cleanup(l.Close)
	b := openTab(t, l.URL+"/sign-in?code="+node.Keys.NewSignInCode())
	b.expectError("502", "net::ERR_")
	return l, b
}
