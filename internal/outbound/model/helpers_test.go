package model

import (
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pippa-runtime/pippa/messages"
)

var apis = []messages.ModelAPI{messages.OpenAI, messages.Responses, messages.Anthropic, messages.Ollama}

func quietClient() *Client { return NewClient(slog.New(slog.DiscardHandler)) }

func hello(model messages.Model) messages.ModelRequest {
	return messages.ModelRequest{
		Model: model, System: "Be brief.", MaxTokens: 100,
		Messages: []messages.ModelMessage{{Speaker: messages.SpeakerUser, Text: "hi"}},
	}
}

func serve(t *testing.T, api messages.ModelAPI, handler http.HandlerFunc) messages.Model {
	t.Helper()
	routes := http.NewServeMux()
	routes.Handle("/", handler)
	routes.HandleFunc("/api/show", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "{}") })
	server := httptest.NewServer(routes)
	t.Cleanup(server.Close)
	return messages.Model{Entry: "default", API: api, BaseURL: server.URL + "/v1", Name: "tiny"}
}

func streaming(body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		fmt.Fprint(w, body)
	}
}

// recording answers with a stream, and sends each request's body to the channel.
func recording(stream string) (http.HandlerFunc, <-chan string) {
	bodies := make(chan string, 16)
	return func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		bodies <- string(body)
		streaming(stream)(w, r)
	}, bodies
}

// replyTo plays a stream to the client, and checks that what it streamed on is what it returned.
func replyTo(t *testing.T, api messages.ModelAPI, stream string) messages.ModelReply {
	t.Helper()
	var streamed strings.Builder
	request := hello(serve(t, api, streaming(stream)))
	request.OnText = func(text string) { streamed.WriteString(text) }
	reply := quietClient().Call(t.Context(), request)
	if streamed.String() != reply.Text {
		t.Errorf("streamed %.80q, but returned %.80q", streamed.String(), reply.Text)
	}
	return reply
}

func recorded(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", "llamacpp-"+name+".txt"))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func quoted(text string) string {
	encoded, _ := json.Marshal(text)
	return string(encoded)
}

func wantFailure(t *testing.T, reply messages.ModelReply, kind messages.ModelErrorKind, phrase string) {
	t.Helper()
	if reply.Err == nil || reply.Err.Kind != kind || !strings.Contains(reply.Err.Message, phrase) {
		t.Fatalf("got the error %#v, want %s with %q", reply.Err, kind, phrase)
	}
	if len(reply.Calls) > 0 {
		t.Errorf("a failed reply has calls that could be run: %v", reply.Calls)
	}
}

func wantAnswer(t *testing.T, reply messages.ModelReply, text string) {
	t.Helper()
	if reply.Err != nil || reply.Text != text {
		t.Fatalf("got %.200q and the error %v, want %.200q", reply.Text, reply.Err, text)
	}
}

func wantContains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%s\ndoes not hold %s", text, part)
		}
	}
}
