package fetch_test

import (
	"compress/gzip"
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/pippa-runtime/pippa/internal/outbound/fetch"
	"github.com/pippa-runtime/pippa/internal/rules/address"
)

// allowed starts a site, and returns a request that may connect to it and to nothing else on this machine.
func allowed(t *testing.T, handle http.HandlerFunc) fetch.Request {
	site := httptest.NewServer(handle)
	t.Cleanup(site.Close)
	return fetch.Request{URL: site.URL + "/dir/page", Allow: address.Allow{site.Listener.Addr().String()}}
}

func serving(contentType, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", contentType)
		fmt.Fprint(w, body)
	}
}

func TestEachKindOfContentIsReadAsText(t *testing.T) {
	for _, c := range []struct{ contentType, body, want string }{
		{"text/html", `<title>T</title><script>x()</script><a href="next">On</a>`, "Title: T\n\n[On](SITE/dir/next)"},
		{"text/html; charset=euc-kr", "<p>\xc7\xd1\xb1\xdb</p>", "한글"},
		{"text/html", `<meta http-equiv="Refresh" content="0; URL='../new'">`, "The page has moved to SITE/new"},
		{"text/html", `<div id="app"></div><script>x()</script>`, "(The page has no text. It may need scripts, which are not run.)"},
		{"application/json", `{"title": "<b>"}`, `{"title": "<b>"}`},
		{"text/plain", "<p>as it is</p>", "<p>as it is</p>"},
		{
			"text/html", "<?xml version='1.0' encoding='ISO-8859-1'?><rss><channel><title>Caf\xe9</title><item><title>A &amp; B</title>" +
				"<link>/1</link><description>&lt;b&gt;Bold&lt;/b&gt;</description></item></channel></rss>",
			"Feed: Café\n\n- A & B\n  SITE/1\n  Bold",
		},
	} {
		request := allowed(t, serving(c.contentType, c.body))
		page, err := fetch.Get(t.Context(), request)
		if want := strings.ReplaceAll(c.want, "SITE", "http://"+request.Allow[0]); err != nil || page.Text != want {
			t.Errorf("got %q, want %q: %v", page.Text, want, err)
		}
	}
}

func TestAnArticleComesWithoutItsMenuUnlessTheWholeIsWanted(t *testing.T) {
	request := allowed(t, serving("text/html", `<nav><a href="/">Menu</a></nav><article>`+
		strings.Repeat("<p>"+strings.Repeat("The bridge is closed, and will be for a week. ", 8)+"</p>", 6)+"</article>"))
	for _, request.Whole = range []bool{false, true} {
		page, err := fetch.Get(t.Context(), request)
		if err != nil || page.MainOnly == request.Whole || strings.Contains(page.Text, "Menu") != request.Whole || !strings.Contains(page.Text, "bridge") {
			t.Errorf("whole is %t, and got %.80q: %v", request.Whole, page.Text, err)
		}
	}
}

func TestAPrivateAddressIsRefusedWhenConnectingAndAfterARedirect(t *testing.T) {
	private := allowed(t, func(http.ResponseWriter, *http.Request) { t.Error("the private site was reached") }).URL
	redirect := allowed(t, http.RedirectHandler(private, http.StatusFound).ServeHTTP)
	for _, request := range []fetch.Request{{URL: private}, {URL: strings.Replace(private, "127.0.0.1", "localhost", 1)}, redirect} {
		if _, err := fetch.Get(t.Context(), request); err == nil || !strings.Contains(err.Error(), "loopback, private or link-local") {
			t.Errorf("%s gave %v", request.URL, err)
		}
	}
}

func TestWhatCannotBeReadIsExplained(t *testing.T) {
	for want, handle := range map[string]http.HandlerFunc{
		"more than 5 times": http.RedirectHandler("/again", http.StatusFound).ServeHTTP,
		"404 Not Found":     http.NotFound,
		"it is image/png":   serving("image/png", "\x89PNG\r\n\x1a\n"),
	} {
		if _, err := fetch.Get(t.Context(), allowed(t, handle)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

func TestABodyWithNoEndIsCutAfterItIsDecompressed(t *testing.T) {
	page, err := fetch.Get(t.Context(), allowed(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/plain")
		w.Header().Set("Content-Encoding", "gzip")
		packed, _ := gzip.NewWriterLevel(w, gzip.BestSpeed)
		for r.Context().Err() == nil {
			fmt.Fprint(packed, strings.Repeat("more ", 100_000))
			_ = packed.Flush()
		}
	}))
	if err != nil || !page.Cut || len(page.Text) != 5<<20 {
		t.Errorf("got %d bytes, cut: %t: %v", len(page.Text), page.Cut, err)
	}
}

func TestASiteThatNeverAnswersIsLeftWhenTheTurnEnds(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if _, err := fetch.Get(ctx, allowed(t, func(_ http.ResponseWriter, r *http.Request) {
		cancel()
		<-r.Context().Done()
	})); err == nil {
		t.Error("it got a page")
	}
}
