package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/goccy/go-yaml"

	"github.com/pippa-runtime/pippa/internal/client"
	"github.com/pippa-runtime/pippa/internal/node"
)

// lab builds the two binaries and runs them, on a real disk, against one model.
type lab struct {
	scratch string
	model   *instantModel
	http    *http.Client
	running []*server
	serial  atomic.Int64
}

// server is a running node or floor.
type server struct {
	*lab
	client.Client
	process *exec.Cmd
	// startUp is the time from exec to the first line that it printed, which it does once it is ready.
	startUp time.Duration
}

func newLab(buildFlags ...string) *lab {
	l := &lab{
		scratch: must(os.MkdirTemp("", "pippa-bench-")), model: newInstantModel(),
		http: &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 64}},
	}
	const module = "github.com/pippa-runtime/pippa"
	build := exec.Command("go", slices.Concat([]string{"build"}, buildFlags, []string{"-o", l.scratch, module + "/cmd/pippa", module + "/internal/bench/floor"})...)
	build.Stderr = os.Stderr
	check(build.Run())
	return l
}

func releaseFlags() []string {
	var release struct {
		Builds []struct{ Flags, Ldflags []string }
	}
	goMod := must(exec.Command("go", "env", "GOMOD").Output())
	check(yaml.Unmarshal(must(os.ReadFile(filepath.Join(filepath.Dir(string(goMod)), ".goreleaser.yaml"))), &release))
	return append(release.Builds[0].Flags, "-ldflags="+strings.Join(release.Builds[0].Ldflags, " "))
}

func (l *lab) stopAll() {
	for _, s := range l.running {
		s.stop()
	}
	l.running = nil
}

func (l *lab) close() {
	l.stopAll()
	l.model.Close()
	check(os.RemoveAll(l.scratch))
}

// dataDir makes a node's directory, with the model and these lines as its config.
func (l *lab) dataDir(config string) string {
	dir := must(os.MkdirTemp(l.scratch, "data-"))
	config += fmt.Sprintf("models: {default: {api: openai, name: instant, base_url: %q}}\n", l.model.URL)
	check(os.WriteFile(filepath.Join(dir, node.ConfigFile), []byte(config), 0o600))
	return dir
}

func (l *lab) launch(program string, args ...string) (*server, string) {
	s := &server{lab: l, process: exec.Command(filepath.Join(l.scratch, program), args...)}
	s.process.Stderr = os.Stderr
	printed := bufio.NewReader(must(s.process.StdoutPipe()))
	began := time.Now()
	check(s.process.Start())
	l.running = append(l.running, s)
	first := must(printed.ReadString('\n'))
	s.startUp = time.Since(began)
	return s, strings.TrimSpace(first)
}

func (l *lab) startNode(dir string) *server {
	s, _ := l.launch("pippa", "serve", "--data", dir, "--listen", "127.0.0.1:0", "--log-level", "error")
	s.Client = *must(client.Find(dir, client.Client{}))
	return s
}

func (l *lab) startFloor(dir string) *server {
	s, url := l.launch("floor", filepath.Join(dir, node.StoreDir))
	s.URL = url
	return s
}

func (s *server) stop() {
	if s.process.ProcessState == nil {
		check(s.process.Process.Signal(syscall.SIGTERM))
		// The floor dies of the signal, which counts as an error.
		_ = s.process.Wait()
	}
}

func (s *server) send(method, path string, body []byte) []byte {
	request := must(http.NewRequest(method, s.URL+path, bytes.NewReader(body)))
	request.Header.Set("Authorization", "Bearer "+s.Key)
	response, err := s.http.Do(request)
	check(err)
	defer response.Body.Close()
	answer := must(io.ReadAll(response.Body))
	if response.StatusCode >= http.StatusMultipleChoices {
		panic(fmt.Sprintf("%s %s: %s", method, path, answer))
	}
	return answer
}

func (s *server) post(path string, body any) []byte {
	return s.send(http.MethodPost, path, must(json.Marshal(body)))
}

func (s *server) say(conversation string) {
	answer := s.post("/v1/conversations/"+conversation+"/turns?wait=true", map[string]string{"id": fmt.Sprint(s.serial.Add(1)), "text": question})
	if !bytes.Contains(answer, []byte(`"state":"done"`)) {
		panic("a turn failed: " + string(answer))
	}
}

// postReport has a new name each time, so that it makes a line and never folds.
func (s *server) postReport() {
	id := fmt.Sprint(s.serial.Add(1))
	s.post("/v1/reports", map[string]string{"id": id, "name": "Check " + id, "status": "failed", "summary": question})
}
