// Package ntfytest runs the real ntfy server on loopback, and reads a topic as a phone would.
package ntfytest

import (
	"encoding/json"
	"net"
	"net/http"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pippa-runtime/pippa/internal/testkit/testenv"
)

// Server is a running ntfy.
type Server struct {
	// URL is the address of a topic, for channels.ntfy.url.
	URL string
	tb  testing.TB
}

// Message is a notification.
type Message struct {
	Title       string `json:"title"`
	Text        string `json:"message"`
	Click       string `json:"click"`
	Priority    int    `json:"priority"`
	ContentType string `json:"content_type"`
}

// Start runs a server, with any more flags, until the test ends.
func Start(tb testing.TB, flags ...string) *Server {
	tb.Helper()
	program := testenv.Program(tb, "ntfy")
	// Given port 0, ntfy does not say which one it got.
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		tb.Fatal(err)
	}
	address := free.Addr().String()
	_ = free.Close()
	server := exec.CommandContext(tb.Context(), program,
		append([]string{"serve", "--listen-http", address, "--visitor-request-limit-burst", "1000000"}, flags...)...)
	server.Env, server.Stderr = []string{"HOME=" + tb.TempDir()}, tb.Output()
	err = server.Start()
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { _ = server.Wait() })
	s := &Server{URL: "http://" + address + "/pippa-test", tb: tb}
	s.wait("ntfy answers", func() bool {
		response, err := http.Get("http://" + address + "/v1/health")
		return err == nil && response.Body.Close() == nil
	})
	return s
}

// Received returns the topic's messages that hold some text, oldest first.
func (s *Server) Received(text string) []Message {
	s.tb.Helper()
	response, err := http.Get(s.URL + "/json?poll=1")
	if err != nil {
		s.tb.Fatal(err)
	}
	defer response.Body.Close()
	var all []Message
	for lines := json.NewDecoder(response.Body); lines.More(); {
		var message Message
		if err := lines.Decode(&message); err != nil || response.StatusCode != http.StatusOK {
			s.tb.Fatalf("reading the topic: %s, %v", response.Status, err)
		}
		all = append(all, message)
	}
	return slices.DeleteFunc(all, func(m Message) bool { return !strings.Contains(m.Text, text) })
}

// Await waits for a message that holds some text, and returns the first.
func (s *Server) Await(text string) Message {
	s.tb.Helper()
	s.wait("the topic has "+text, func() bool { return len(s.Received(text)) > 0 })
	return s.Received(text)[0]
}

func (s *Server) wait(what string, holds func() bool) {
	s.tb.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			s.tb.Fatalf("gave up waiting until %s", what)
		}
	}
}
