// Package fetch reads a web address as text. Whether a turn may ask for the address has
// been decided before it gets here; where the node may connect for it is checked here.
package fetch

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"syscall"
	"time"

	"github.com/pippa-runtime/pippa/internal/outbound/guard"
	"github.com/pippa-runtime/pippa/internal/rules/address"
)

const (
	// maxBytes counts a body after it is decompressed.
	maxBytes       = 5 << 20
	maxHeaderBytes = 256 << 10
	maxRedirects   = 5
	timeLimit      = 30 * time.Second
)

// Request is one address to read.
type Request struct {
	URL   string
	Allow address.Allow
	// OnlyAllowedHosts refuses a redirect to a host that Allow does not name.
	OnlyAllowedHosts bool
	// Whole keeps a page's menus and sidebars.
	Whole bool
}

// Page is what was at an address.
type Page struct {
	// URL is where the redirects ended.
	URL  *url.URL
	Text string
	// MainOnly means that Text is a page's article, and that the page has more.
	MainOnly bool
	// Cut means that the body went on past the limit.
	Cut bool
}

// Get reads an address. Its errors repeat neither the path nor the query, which may be secret.
func Get(ctx context.Context, request Request) (Page, error) {
	ctx, cancel := guard.WithTimeout(ctx, timeLimit)
	defer cancel()
	page, err := request.get(ctx)
	if err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return Page{}, fmt.Errorf("the site did not answer in full within %s", timeLimit)
	}
	if failed, ok := errors.AsType[*url.Error](err); ok {
		err = failed.Err
	}
	if refused, ok := errors.AsType[privateError](err); ok {
		err = refused
	}
	return page, err
}

func (r Request) get(ctx context.Context) (Page, error) {
	target, err := address.Parse(r.URL)
	if err != nil {
		return Page{}, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, target.String(), nil)
	if err != nil {
		return Page{}, err
	}
	request.Header.Set("User-Agent", "Mozilla/5.0 (compatible; Pippa)")
	request.Header.Set("Accept", "*/*")
	client := http.Client{
		CheckRedirect: r.checkRedirect,
		// A proxy would connect in the node's place, unchecked. A kept connection would outlive a change to fetch.allow.
		Transport: &http.Transport{DialContext: r.dial, ForceAttemptHTTP2: true, DisableKeepAlives: true, MaxResponseHeaderBytes: maxHeaderBytes},
	}
	response, err := client.Do(request)
	if err != nil {
		return Page{}, err
	}
	defer response.Body.Close()
	if response.StatusCode >= http.StatusMultipleChoices {
		return Page{}, fmt.Errorf("the site answered %d %s", response.StatusCode, http.StatusText(response.StatusCode))
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, maxBytes+1))
	if err != nil {
		return Page{}, fmt.Errorf("the site's answer broke off: %w", err)
	}
	// Links are resolved against this address, and must not carry its password.
	location := *response.Request.URL
	location.User = nil
	page := Page{URL: &location, Cut: len(body) > maxBytes}
	err = page.read(body[:min(len(body), maxBytes)], response.Header.Get("Content-Type"), r.Whole)
	return page, err
}

func (r Request) checkRedirect(next *http.Request, via []*http.Request) error {
	next.Header.Del("Referer")
	site := func(at *url.URL) string { return strings.TrimPrefix(strings.ToLower(at.Hostname()), "www.") }
	switch {
	case len(via) > maxRedirects:
		return fmt.Errorf("the site redirected more than %d times", maxRedirects)
	case r.OnlyAllowedHosts && !r.Allow.Covers(next.URL) && site(next.URL) != site(via[0].URL):
		return fmt.Errorf("refused: the site redirects to %.300s, whose host is not under fetch.allow; ask for that address itself", next.URL.Redacted())
	default:
		return nil
	}
}

// privateError is a refusal to connect to this host and port.
type privateError string

func (e privateError) Error() string {
	return fmt.Sprintf("refused: %s is a loopback, private or link-local address; the owner can name it under fetch.allow in pippa.yaml", string(e))
}

// dial checks each IP address as it is tried, so that a name cannot resolve one way for the check and another for the connection.
func (r Request) dial(ctx context.Context, network, hostPort string) (net.Conn, error) {
	host, _, err := net.SplitHostPort(hostPort)
	if err != nil {
		return nil, err
	}
	dialer := net.Dialer{Control: func(_, resolved string, _ syscall.RawConn) error {
		to, err := netip.ParseAddrPort(resolved)
		if err != nil || !r.Allow.MayConnect(host, to) {
			return privateError(hostPort)
		}
		return nil
	}}
	return dialer.DialContext(ctx, network, hostPort)
}
