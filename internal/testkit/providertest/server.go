// Package providertest has a strict stand-in for each model provider: it
// refuses what the real server is documented to refuse, in that server's words.
//
// Every stand-in plays the same model. Told to [Look], it calls the read tool
// twice, one step after another, and then answers. To anything else it answers at once.
package providertest

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/pippa-runtime/pippa/messages"
)

const (
	// Look is the message that starts a tool loop.
	Look = "Look at my notes."
	// Notes is the workspace file that the loop reads.
	Notes = "notes.md"
	// Receipt is the answer to a request with a schema.
	Receipt = `{"status":"failed","summary":"It broke.","key":""}`

	readArguments = `{"path":"` + Notes + `"}`
	bytesPerToken = 4
)

// Server is a running stand-in.
type Server struct {
	Provider
	url string

	mu sync.Mutex
	// handed maps each reply's call id, or else its text, to the secret that came with it.
	handed   map[string]string
	replies  int
	refusals []string
	// repliesLeft counts down to an outage. A negative number means that none is coming.
	repliesLeft int
}

// Start runs a stand-in until the test ends.
func Start(t testing.TB, provider Provider) *Server {
	s := &Server{Provider: provider, handed: map[string]string{}, repliesLeft: -1}
	routes := http.NewServeMux()
	for path, api := range map[string]api{
		"/v1/chat/completions": chatAPI, "/v1/responses": responsesAPI, "/v1/messages": anthropicAPI, "/api/chat": ollamaAPI,
	} {
		routes.HandleFunc("POST "+path, func(w http.ResponseWriter, r *http.Request) { s.serve(w, r, api) })
	}
	routes.HandleFunc("POST /api/show", s.show)
	server := httptest.NewServer(routes)
	t.Cleanup(server.Close)
	s.url = server.URL + "/v1" + provider.query
	return s
}

// Entry is the keys of an entry of models, in YAML's flow style, without its braces.
func (s *Server) Entry() string {
	return fmt.Sprintf("api: %s, base_url: %q, name: %s", s.API, s.url, s.Name)
}

// Model is the same entry as the config reads it.
func (s *Server) Model() messages.Model {
	return messages.Model{Entry: s.Name, API: s.API, BaseURL: s.url, Name: s.Name, ContextTokens: 32000}
}

// FailAfter makes the server refuse the key once it has given that many more replies. A negative count mends it.
func (s *Server) FailAfter(replies int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.repliesLeft = replies
}

// Refusals lists what the server's rules have refused.
func (s *Server) Refusals() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.refusals)
}

// api reads requests and writes replies in one dialect.
type api struct {
	read  func(body []byte, into *request) error
	write func(w io.Writer, r reply)
}

// request is what the rules need of a request, in any dialect.
type request struct {
	http      *http.Request
	body      string
	fields    map[string]json.RawMessage
	messages  []message
	tools     int
	maxTokens int
	schema    bool
	// handed is [Server.handed].
	handed map[string]string
}

type message struct {
	role, text string
	calls      []string
	resultOf   string
	// secret is what came back with the message, in the place where this provider wants it.
	secret       string
	hasReasoning bool
	// prefix is a digest of the request up to the end of this message.
	prefix string
}

func (r request) has(field string) bool { return r.fields[field] != nil }

func (r request) promptTokens() int { return len(r.body) / bytesPerToken }

// turn is the newest user message and all that follows it.
func (r request) turn() []message {
	for i, m := range slices.Backward(r.messages) {
		if m.role == "user" {
			return r.messages[i:]
		}
	}
	return r.messages
}

// owed is the secret that the server handed over with this message, if it wrote it.
func (r request) owed(m message) string {
	if len(m.calls) > 0 {
		return r.handed[m.calls[0]]
	}
	return r.handed[m.text]
}

type reply struct {
	text, callID, secret string
	shape                shape
}

type refusal struct {
	status  int
	message string
}

func badRequest(format string, args ...any) *refusal {
	return &refusal{http.StatusBadRequest, fmt.Sprintf(format, args...)}
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request, api api) {
	body, _ := io.ReadAll(r.Body)
	s.mu.Lock()
	defer s.mu.Unlock()
	asked := request{http: r, body: string(body), handed: s.handed}
	refused := s.check(body, api, &asked)
	if refused != nil {
		w.WriteHeader(refused.status)
		fmt.Fprintf(w, `{"error":{"message":%q}}`, refused.message)
		return
	}
	s.repliesLeft--
	w.Header().Set("Content-Type", "text/event-stream")
	api.write(w, s.answer(asked))
}

func (s *Server) check(body []byte, api api, asked *request) *refusal {
	if s.repliesLeft == 0 {
		return &refusal{http.StatusUnauthorized, "Incorrect API key provided."}
	}
	if json.Unmarshal(body, &asked.fields) != nil || api.read(body, asked) != nil {
		return badRequest("The body cannot be read.")
	}
	for _, rule := range append([]rule{resultsFollowCalls, s.noForeignSecrets}, s.rules...) {
		refused := rule(*asked)
		if refused != nil {
			s.refusals = append(s.refusals, refused.message)
			return refused
		}
	}
	return nil
}

func (s *Server) answer(asked request) reply {
	s.replies++
	turn := asked.turn()
	next := reply{secret: fmt.Sprintf("secret-of-%s-%d", s.Name, s.replies), shape: s.shape}
	if s.API == messages.Anthropic {
		next.secret += "." + asked.messages[len(asked.messages)-1].prefix
	}
	results := 0
	for _, m := range turn {
		if m.role == "tool" {
			results++
		}
	}
	switch {
	case asked.schema:
		next.text = Receipt
	case asked.tools > 0 && strings.HasSuffix(turn[0].text, Look) && results < 2:
		next.callID = fmt.Sprintf("call_%s_%d", s.Name, s.replies)
	default:
		next.text = fmt.Sprintf("%s answers after %d results (%d).", s.Name, results, s.replies)
	}
	s.handed[next.text+next.callID] = next.secret
	return next
}

var anySecret = regexp.MustCompile(`secret-of-([a-z_]+)-`)

// noForeignSecrets words its refusal so that no client can learn from it.
func (s *Server) noForeignSecrets(r request) *refusal {
	for _, found := range anySecret.FindAllStringSubmatch(r.body, -1) {
		if found[1] != s.Name {
			return badRequest("This request holds what %s handed over.", found[1])
		}
	}
	return nil
}

func resultsFollowCalls(r request) *refusal {
	var unanswered []string
	for i, m := range r.messages {
		switch {
		case m.role == "tool" && len(unanswered) > 0 && unanswered[0] == m.resultOf:
			unanswered = unanswered[1:]
		case m.role == "tool" || len(unanswered) > 0:
			return badRequest("Message %d: each tool call needs its result immediately after it.", i)
		default:
			unanswered = m.calls
		}
	}
	return nil
}
