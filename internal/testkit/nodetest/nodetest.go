// Package nodetest starts real nodes inside a test, on loopback and a temporary disk.
package nodetest

import (
	"log/slog"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"
	"time"

	"github.com/pippa-runtime/pippa/internal/client"
	"github.com/pippa-runtime/pippa/internal/node"
	"github.com/pippa-runtime/pippa/messages"
)

// patience bounds every wait. It is long so that a busy machine fails no test.
const patience = time.Minute

// Node is a running node and its owner's client.
type Node struct {
	*node.Node
	Dir   string
	Owner *client.Client
	tb    testing.TB
	url   atomic.Pointer[string]
}

// CurrentURL is URL for a goroutine that runs during a [Node.Restart].
func (n *Node) CurrentURL() string { return *n.url.Load() }

// Start runs a node on this pippa.yaml until the test ends.
func Start(tb testing.TB, config string) *Node {
	tb.Helper()
	n := &Node{Dir: tb.TempDir(), tb: tb}
	n.Configure(config)
	n.start()
	tb.Cleanup(n.close)
	return n
}

// ModelConfig is the models section for an OpenAI-compatible server.
func ModelConfig(baseURL string) string {
	return "models:\n  default: {api: openai, name: scripted, base_url: \"" + baseURL + "\"}\n"
}

// Configure writes pippa.yaml. A running node takes a moment to load it.
func (n *Node) Configure(config string) {
	n.tb.Helper()
	if err := os.WriteFile(filepath.Join(n.Dir, node.ConfigFile), []byte(config), 0o600); err != nil {
		n.tb.Fatal(err)
	}
}

// Restart stops the node without waiting for its work, and starts it on a new port.
func (n *Node) Restart() {
	n.tb.Helper()
	n.close()
	n.start()
}

func (n *Node) start() {
	n.tb.Helper()
	log := slog.New(slog.NewTextHandler(n.tb.Output(), &slog.HandlerOptions{Level: slog.LevelError}))
	running, err := node.Start(node.Options{DataDir: n.Dir, Listen: "127.0.0.1:0", Log: log})
	if err != nil {
		n.tb.Fatal(err)
	}
	n.Node, n.Owner = running, &client.Client{URL: running.URL, Key: running.Keys.Owner}
	n.url.Store(&running.URL)
}

func (n *Node) close() {
	if err := n.Close(); err != nil {
		n.tb.Error(err)
	}
}

// As creates a key and returns a client that uses it.
func (n *Node) As(caller messages.Caller) *client.Client {
	n.tb.Helper()
	_, secret, err := n.Keys.Create(caller)
	if err != nil {
		n.tb.Fatal(err)
	}
	return &client.Client{URL: n.URL, Key: secret}
}

// Call sends a request that must succeed, and returns its answer.
func Call[T any](tb testing.TB, c *client.Client, method, path string, body any) T {
	tb.Helper()
	answer, err := client.Do[T](tb.Context(), c, method, path, body)
	if err != nil {
		tb.Fatalf("%s %s: %d %v", method, path, client.StatusOf(err), err)
	}
	return answer
}

// Items returns the first page of a list.
func Items[T any](tb testing.TB, c *client.Client, path string) []T {
	tb.Helper()
	return Call[client.List[T]](tb, c, "GET", path, nil).Items
}

// Eventually waits for a condition, and fails the test if it never holds.
func Eventually(tb testing.TB, what string, holds func() bool) {
	tb.Helper()
	deadline := time.Now().Add(patience)
	look := time.NewTicker(10 * time.Millisecond)
	defer look.Stop()
	for ; !holds(); <-look.C {
		if time.Now().After(deadline) {
			tb.Fatalf("gave up waiting until %s", what)
		}
	}
}
