package attempt

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/pippa-runtime/pippa/messages"
)

const connectTimeout = 10 * time.Second

// NewHTTPClient returns a client that follows no redirect and fills in an [Exchange].
func NewHTTPClient() http.Client {
	// HTTP/1 closes a connection whose request timed out. HTTP/2 would go on
	// using one that died while the laptop slept.
	var protocols http.Protocols
	protocols.SetHTTP1(true)
	return http.Client{
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		Transport: recordingTransport{&http.Transport{
			Proxy:               http.ProxyFromEnvironment,
			Protocols:           &protocols,
			DialContext:         (&net.Dialer{Timeout: connectTimeout}).DialContext,
			TLSHandshakeTimeout: connectTimeout,
			IdleConnTimeout:     connectTimeout,
		}},
	}
}

// Exchange is how far one HTTP request got.
type Exchange struct {
	connected atomic.Bool
	// Status is zero if no response came.
	Status     int
	RetryAfter time.Duration
}

type exchangeKey struct{}

// Watch returns a context for one request, and the record of that request.
func Watch(ctx context.Context) (context.Context, *Exchange) {
	exchange := &Exchange{}
	trace := &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { exchange.connected.Store(true) }}
	return httptrace.WithClientTrace(context.WithValue(ctx, exchangeKey{}, exchange), trace), exchange
}

type recordingTransport struct{ *http.Transport }

func (w recordingTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := w.Transport.RoundTrip(request)
	if exchange, watched := request.Context().Value(exchangeKey{}).(*Exchange); watched && err == nil {
		exchange.Status, exchange.RetryAfter = response.StatusCode, retryAfter(response.Header.Get("Retry-After"))
	}
	return response, err
}

func retryAfter(header string) time.Duration {
	if seconds, err := strconv.ParseUint(header, 10, 32); err == nil {
		return time.Duration(seconds) * time.Second
	}
	if at, err := http.ParseTime(header); err == nil {
		return max(time.Until(at), 0)
	}
	return 0
}

// Failure says what a request that did not succeed means for its message.
func (e *Exchange) Failure() messages.SendOutcome {
	if !e.connected.Load() {
		return messages.SendUnreachable
	}
	switch e.Status {
	case 0, http.StatusOK, http.StatusGatewayTimeout:
		return messages.SendUncertain
	case http.StatusBadRequest, http.StatusRequestEntityTooLarge, http.StatusUnprocessableEntity:
		return messages.SendRefused
	case http.StatusRequestTimeout, http.StatusConflict, http.StatusInternalServerError:
		return messages.SendRetry
	default:
		return messages.SendUnreachable
	}
}

// WithoutURL drops the address from an HTTP client's error, since a path or a query can hold a secret.
func WithoutURL(err error) error {
	if errors.Is(err, context.DeadlineExceeded) {
		return errors.New("no answer came in time")
	}
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return failure.Err
	}
	return err
}
