// Package llamatest runs llama.cpp's real server on a tiny hand-wired model.
// That proves the protocol, not any model's judgement.
package llamatest

import (
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"testing"
	"time"

	"github.com/pippa-runtime/pippa/internal/testkit/testenv"
)

const (
	// Answer is what the model says to anything, one token a character. No character repeats.
	Answer = "Okay!"
	// ContextTokens is the server's window. One character is one token.
	ContextTokens = 8192
)

var listening = regexp.MustCompile(`listening on (http://127\.0\.0\.1:\d+)`)

// Start returns the base_url of a server that stops when the test ends.
func Start(t testing.TB) string {
	t.Helper()
	program := testenv.Program(t, "llama-server")
	dir := t.TempDir()
	model := filepath.Join(dir, "tiny.gguf")
	if err := os.WriteFile(model, tinyModel(), 0o600); err != nil {
		t.Fatal(err)
	}
	log, err := os.Create(filepath.Join(dir, "log"))
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close()
	server := exec.CommandContext(t.Context(), program, "-m", model, "--host", "127.0.0.1", "--port", "0",
		"-c", strconv.Itoa(ContextTokens), "-np", "1", "-t", "1", "--jinja", "--offline")
	server.Stdout, server.Stderr = log, log
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Wait() })

	var said []byte
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		said, _ = os.ReadFile(log.Name())
		if address := listening.FindSubmatch(said); address != nil && healthy(string(address[1])) {
			return string(address[1]) + "/v1"
		}
	}
	t.Fatalf("llama-server did not become ready:\n%s", said)
	return ""
}

func healthy(address string) bool {
	response, err := http.Get(address + "/health")
	if err != nil {
		return false
	}
	defer response.Body.Close()
	return response.StatusCode == http.StatusOK
}
