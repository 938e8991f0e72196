// Package llamatest runs llama.cpp's real server, or a real Ollama, on a tiny hand-wired model.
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

const modelFile = "tiny.gguf"

// Start returns the base_url of a llama-server that stops when the test ends.
func Start(t testing.TB) string {
	t.Helper()
	program, dir := testenv.Program(t, "llama-server"), dirWithModel(t)
	server := exec.CommandContext(t.Context(), program, "-m", filepath.Join(dir, modelFile), "--host", "127.0.0.1", "--port", "0",
		"-c", strconv.Itoa(ContextTokens), "-np", "1", "-t", "1", "--jinja", "--offline")
	server.Env = []string{"HOME=" + dir}
	return run(t, server, dir, listening, func(address string) bool { return answers(address + "/health") }) + "/v1"
}

func dirWithModel(t testing.TB) string {
	t.Helper()
	dir := t.TempDir()
	err := os.WriteFile(filepath.Join(dir, modelFile), tinyModel(), 0o600)
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

// run starts a server, and returns the address in its log once it is ready there.
func run(t testing.TB, server *exec.Cmd, dir string, address *regexp.Regexp, ready func(string) bool) string {
	t.Helper()
	log, err := os.Create(filepath.Join(dir, "log"))
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close()
	server.Stdout, server.Stderr, server.WaitDelay = log, log, 10*time.Second
	err = server.Start()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Wait() })

	var said []byte
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		said, _ = os.ReadFile(log.Name())
		if found := address.FindSubmatch(said); found != nil && ready(string(found[1])) {
			return string(found[1])
		}
	}
	t.Fatalf("%s did not become ready:\n%s", server.Path, said)
	return ""
}

func answers(address string) bool {
	response, err := http.Get(address)
	if err != nil {
		return false
	}
	defer response.Body.Close()
	return response.StatusCode == http.StatusOK
}
