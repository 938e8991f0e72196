// Package modeltest is a scripted OpenAI-compatible model server on loopback.
// It is as strict as a real chat template about the order of messages.
package modeltest

import (
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/pippa-runtime/pippa/messages"
)

// Name is the one model that the server lists. It answers under any name.
const Name = "scripted"

// Script decides each reply. Calls may overlap, and a script may block.
type Script func(Request) Reply

// Say is a script that always gives the same text.
func Say(text string) Script { return func(Request) Reply { return Reply{Text: text} } }

// InOrder is a script that gives each reply in turn, and then repeats the last.
func InOrder(replies ...Reply) Script {
	return func(request Request) Reply { return replies[min(request.Number, len(replies))-1] }
}

// Server is a running scripted model.
type Server struct {
	// URL is a model's base_url.
	URL string

	script Script
	http   *http.Server

	mu       sync.Mutex
	count    int
	forget   bool
	requests []Request
}

// Test is the part of testing.TB that [New] needs.
type Test interface {
	Cleanup(func())
	Fatal(args ...any)
}

// New starts a server that stops when the test ends.
func New(t Test, script Script) *Server {
	server, err := Start(script)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(server.Close)
	return server
}

// Start starts a server, which must be closed.
func Start(script Script) (*Server, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("scripted model: %w", err)
	}
	server := &Server{URL: "http://" + listener.Addr().String() + "/v1", script: script}
	routes := http.NewServeMux()
	routes.HandleFunc("POST /v1/chat/completions", server.complete)
	routes.HandleFunc("GET /v1/models", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `{"data":[{"id":%q}]}`, Name)
	})
	server.http = &http.Server{Handler: routes, ReadHeaderTimeout: time.Minute}
	go server.http.Serve(listener) //nolint:errcheck // It always ends with ErrServerClosed.
	return server, nil
}

// Close stops the server and ends any reply that hangs.
func (s *Server) Close() { _ = s.http.Close() }

// Model is an entry of models that points at the server.
func (s *Server) Model() messages.Model {
	return messages.Model{
		Entry: messages.DefaultModel, API: messages.OpenAI, BaseURL: s.URL, Name: Name, ContextTokens: 32000,
	}
}

// Config is the lines of pippa.yaml that make the server the default model.
func (s *Server) Config() string {
	return fmt.Sprintf("models:\n  default:\n    api: openai\n    base_url: %s\n    name: %s\n", s.URL, Name)
}

// Requests returns what the server has been asked, oldest first.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

// Forget stops the recording of requests, for a server that will get very many.
func (s *Server) Forget() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.forget, s.requests = true, nil
}

func (s *Server) record(request *Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.count++
	request.Number = s.count
	if !s.forget {
		s.requests = append(s.requests, *request)
	}
}

func (s *Server) complete(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	request := Request{Body: body, Header: r.Header, Done: r.Context().Done()}
	if err == nil {
		err = json.Unmarshal(body, &request)
	}
	if err == nil {
		err = request.check()
	}
	s.record(&request)
	if err != nil {
		Reply{Status: http.StatusBadRequest, Text: err.Error()}.write(w, request)
		return
	}
	s.script(request).write(w, request)
}
