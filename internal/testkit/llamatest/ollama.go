package llamatest

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/pippa-runtime/pippa/internal/testkit/testenv"
)

// The names under which Ollama serves the tiny model.
const (
	WithTools = "tiny"
	NoTools   = "tiny-plain"
)

// Ollama gives a model tools only if its template mentions them.
var ollamaTemplates = map[string]string{
	WithTools: `{{range .Tools}}{{.Function.Name}} {{end}}{{range .Messages}}<|im_start|>{{.Role}}
{{.Content}}{{range .ToolCalls}}<tool_call>{"name": "{{.Function.Name}}", "arguments": {{.Function.Arguments}}}</tool_call>{{end}}<|im_end|>
{{end}}<|im_start|>assistant
`,
	NoTools: `{{range .Messages}}<|im_start|>{{.Role}}
{{.Content}}<|im_end|>
{{end}}<|im_start|>assistant
`,
}

var ollamaListening = regexp.MustCompile(`Listening on (127\.0\.0\.1:\d+)`)

// StartOllama returns the OLLAMA_HOST of a real Ollama that stops when the test ends.
func StartOllama(t testing.TB) string {
	t.Helper()
	program, dir := testenv.Program(t, "ollama"), dirWithModel(t)
	server := exec.CommandContext(t.Context(), program, "serve")
	server.Env = []string{"HOME=" + dir, "OLLAMA_HOST=127.0.0.1:0", "OLLAMA_NO_CLOUD=1"}
	// Ollama ends the process that runs its model only if it is asked to stop.
	server.Cancel = func() error { return server.Process.Signal(os.Interrupt) }
	host := run(t, server, dir, ollamaListening, func(host string) bool { return answers("http://" + host) })
	for name, template := range ollamaTemplates {
		modelfile := "FROM ./" + modelFile + "\nPARAMETER num_thread 1\nTEMPLATE \"\"\"" + template + `"""`
		err := os.WriteFile(filepath.Join(dir, "Modelfile"), []byte(modelfile), 0o600)
		if err != nil {
			t.Fatal(err)
		}
		create := exec.CommandContext(t.Context(), program, "create", name)
		create.Dir, create.Env = dir, []string{"HOME=" + dir, "OLLAMA_HOST=" + host}
		said, err := create.CombinedOutput()
		if err != nil {
			t.Fatalf("ollama create: %v\n%s", err, said)
		}
	}
	return host
}
