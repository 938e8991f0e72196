package api

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"sync"

	"github.com/pippa-runtime/pippa/messages"
)

const (
	repeatHeader = "Idempotency-Key"
	// repeatBytes bounds the answers that are remembered, each of which counts as at least repeatOverhead.
	repeatBytes    = 4 << 20
	repeatOverhead = 1 << 10
)

// repeats remembers the answers to the owner's newest keyed writes, so that one
// sent again after its answer was lost is done once.
type repeats struct {
	mu    sync.Mutex
	byKey map[string]*firstAnswer
	// kept is oldest first.
	kept  []*firstAnswer
	bytes int
}

type firstAnswer struct {
	key    string
	done   chan struct{}
	status int
	body   []byte
}

func (a *firstAnswer) succeeded() bool { return a.status/100 == 2 }

func (s *server) doOnce(next http.Handler) http.Handler {
	remembered := &repeats{byKey: map[string]*firstAnswer{}}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !s.repeatable(r) {
			next.ServeHTTP(w, r)
			return
		}
		body, err := io.ReadAll(r.Body)
		if err != nil {
			writeProblem(w, http.StatusBadRequest, "the request's body did not arrive whole")
			return
		}
		r.Body = io.NopCloser(bytes.NewReader(body))
		remembered.serve(w, r, messages.Digest(r.Header.Get(repeatHeader), r.Method, r.URL.RequestURI(), string(body)), next)
	})
}

func (s *server) repeatable(r *http.Request) bool {
	if r.Header.Get(repeatHeader) == "" || r.Method == http.MethodGet || r.ContentLength < 0 || r.ContentLength > maxBodyBytes ||
		r.Method+" "+r.URL.Path == completionsRoute {
		return false
	}
	caller, _ := s.Keys.Caller(r)
	return caller.Role == messages.RoleOwner
}

func (p *repeats) serve(w http.ResponseWriter, r *http.Request, key string, next http.Handler) {
	for {
		first, mine := p.claim(key)
		if mine {
			defer p.finish(first)
			// The work goes on if its sender leaves, and so its answer must be known.
			next.ServeHTTP(recorder{w, first}, r.WithContext(context.WithoutCancel(r.Context())))
			return
		}
		select {
		case <-r.Context().Done():
			return
		case <-first.done:
		}
		if first.succeeded() {
			w.Header().Set("Content-Type", "application/json")
			w.WriteHeader(first.status)
			_, _ = w.Write(first.body) // The sender may have left again.
			return
		}
	}
}

func (p *repeats) claim(key string) (first *firstAnswer, mine bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if first, known := p.byKey[key]; known {
		return first, false
	}
	p.byKey[key] = &firstAnswer{key: key, done: make(chan struct{})}
	return p.byKey[key], true
}

// finish forgets a refusal, so that the request is judged again.
func (p *repeats) finish(first *firstAnswer) {
	p.mu.Lock()
	defer p.mu.Unlock()
	defer close(first.done)
	if !first.succeeded() {
		delete(p.byKey, first.key)
		return
	}
	p.kept, p.bytes = append(p.kept, first), p.bytes+len(first.body)+repeatOverhead
	for p.bytes > repeatBytes {
		p.bytes -= len(p.kept[0].body) + repeatOverhead
		delete(p.byKey, p.kept[0].key)
		p.kept[0], p.kept = nil, p.kept[1:]
	}
}

// recorder copies an answer as it is written.
type recorder struct {
	http.ResponseWriter
	into *firstAnswer
}

func (w recorder) WriteHeader(status int) {
	w.into.status = status
	w.ResponseWriter.WriteHeader(status)
}

func (w recorder) Write(data []byte) (int, error) {
	w.into.body = append(w.into.body, data...)
	return w.ResponseWriter.Write(data)
}

func (w recorder) Unwrap() http.ResponseWriter { return w.ResponseWriter }
