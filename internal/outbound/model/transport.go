package model

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strconv"
	"time"

	"github.com/pippa-runtime/pippa/messages"
)

const (
	maxErrorBytes = 16 << 10
	// maxEventBytes leaves room for a whole reply in one event, with every byte escaped.
	maxEventBytes = 6*messages.MaxReplyBytes + 1<<20
	// maxStreamBytes counts all that a server sends, comments too. It has room
	// for some 200,000 tokens at one token an event.
	maxStreamBytes = 64 << 20
)

var errStreamTooLong = cutShort(fmt.Sprintf("the server sent over %d MiB for one reply", maxStreamBytes>>20))

// transport is the HTTP client under every dialect. It gives them one reading of
// an error status, and a body that is bounded and that tells a close from an end.
type transport struct{ client *http.Client }

func newTransport() transport {
	return transport{&http.Client{
		Transport: &http.Transport{
			Proxy:               http.ProxyFromEnvironment,
			DialContext:         (&net.Dialer{Timeout: 15 * time.Second}).DialContext,
			TLSHandshakeTimeout: 15 * time.Second,
			ForceAttemptHTTP2:   true,
			MaxIdleConnsPerHost: 64,
			// Most requests then go out in one write.
			WriteBufferSize: 64 << 10,
			IdleConnTimeout: 30 * time.Second,
		},
		// A redirect could carry the key to another host.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
}

// do posts a JSON body, or gets the address if there is none. It returns a successful response, or an error.
func (t transport) do(ctx context.Context, address string, header http.Header, payload []byte) (*http.Response, error) {
	method := http.MethodGet
	if payload != nil {
		method = http.MethodPost
		header.Set("Content-Type", "application/json")
	}
	request, err := http.NewRequestWithContext(ctx, method, address, bytes.NewReader(payload))
	if err != nil {
		return nil, err
	}
	request.Header = header
	// llama-server closes connections that it said it would keep. This key is
	// not sent; it lets net/http try again when a kept connection proves dead.
	request.Header["Idempotency-Key"] = nil
	response, err := t.client.Do(request)
	if err != nil {
		return nil, err
	}
	if response.StatusCode == http.StatusOK {
		response.Body = &streamBody{body: response.Body}
		return response, nil
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(io.LimitReader(response.Body, maxErrorBytes))
	refusal := readServerError(response.StatusCode, body)
	refusal.retryAfter = retryAfter(response.Header.Get("Retry-After"))
	return nil, refusal
}

func retryAfter(header string) time.Duration {
	if seconds, err := strconv.ParseFloat(header, 64); err == nil && seconds > 0 {
		return time.Duration(min(seconds, 24*60*60) * float64(time.Second))
	}
	if at, err := http.ParseTime(header); err == nil {
		return max(0, time.Until(at))
	}
	return 0
}

var errClosedEarly = errors.New("the stream closed before its last event")

// streamBody ends in [errClosedEarly], never in [io.EOF]: a reader that has had its last event reads no further.
type streamBody struct {
	body             io.ReadCloser
	bytes, lineBytes int
}

func (s *streamBody) Read(p []byte) (int, error) {
	n, err := s.body.Read(p)
	s.bytes += n
	s.lineBytes += n
	if end := bytes.LastIndexByte(p[:n], '\n'); end >= 0 {
		s.lineBytes = n - end
	}
	switch {
	case s.lineBytes > maxEventBytes:
		return n, errTooLarge
	case s.bytes > maxStreamBytes:
		return n, errStreamTooLong
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = errClosedEarly
	}
	return n, err
}

// Close gives the server a moment to end its response, so that the connection can be used again.
func (s *streamBody) Close() error {
	giveUp := time.AfterFunc(50*time.Millisecond, func() { _ = s.body.Close() })
	defer giveUp.Stop()
	_, _ = io.CopyN(io.Discard, s.body, maxErrorBytes)
	return s.body.Close()
}
