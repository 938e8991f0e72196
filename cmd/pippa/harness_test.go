package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/pippa-runtime/pippa/internal/client"
	"github.com/pippa-runtime/pippa/internal/node"
	"github.com/pippa-runtime/pippa/internal/testkit/nodetest"
)

// binary is the built pippa that these tests run.
var binary string

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "pippa-test-")
	if err != nil {
		panic(err)
	}
	binary = filepath.Join(dir, "pippa")
	if output, err := exec.CommandContext(context.Background(), "go", "build", "-o", binary, ".").CombinedOutput(); err != nil {
		panic(string(output))
	}
	status := m.Run()
	_ = os.RemoveAll(dir)
	os.Exit(status)
}

// install is a data directory, and the node that runs on it.
type install struct {
	tb  testing.TB
	dir string
	// env is added to the environment of every process.
	env []string
	// serving and owner are set by serve.
	serving *process
	owner   *client.Client
}

// newInstall makes a data directory. With no config, the first start writes the starter file.
func newInstall(tb testing.TB, config string) *install {
	tb.Helper()
	in := &install{tb: tb, dir: filepath.Join(tb.TempDir(), "data")}
	if config != "" {
		in.configure(config)
	}
	return in
}

func (in *install) configure(config string) {
	in.tb.Helper()
	if err := errors.Join(os.MkdirAll(in.dir, 0o700), os.WriteFile(filepath.Join(in.dir, node.ConfigFile), []byte(config), 0o600)); err != nil {
		in.tb.Fatal(err)
	}
}

// serve starts the node on a free port, unless the arguments name one, and waits until it is ready.
func (in *install) serve(args ...string) *install {
	in.tb.Helper()
	if !slices.Contains(args, "--listen") {
		args = append(args, "--listen", "127.0.0.1:0")
	}
	in.serving = in.start(append([]string{"serve"}, args...)...)
	nodetest.Eventually(in.tb, "the node is ready", func() bool {
		if in.serving.ended() {
			in.tb.Fatalf("the node did not start: %s", in.serving.stderr.String())
		}
		var address client.Address
		text, _ := os.ReadFile(filepath.Join(in.dir, client.NodeFile))
		return json.Unmarshal(text, &address) == nil && address.PID == in.serving.Process.Pid
	})
	var err error
	in.owner, err = client.Find(in.dir, client.Client{})
	if err != nil {
		in.tb.Fatal(err)
	}
	return in
}

// command prepares pippa with none of the developer's own Pippa settings.
func (in *install) command(args ...string) *exec.Cmd {
	command := exec.CommandContext(context.Background(), binary, args...)
	inherited := slices.DeleteFunc(os.Environ(), func(entry string) bool { return strings.HasPrefix(entry, "PIPPA_") })
	command.Env = slices.Concat(inherited, []string{"PIPPA_DATA=" + in.dir}, in.env)
	return command
}

// start runs pippa in the background until it ends or the test does.
func (in *install) start(args ...string) *process {
	in.tb.Helper()
	return startProcess(in.tb, in.command(args...))
}

// run runs pippa, which must succeed, and returns its standard output.
func (in *install) run(args ...string) string {
	in.tb.Helper()
	p := in.start(args...)
	if status := p.wait(); status != 0 {
		in.tb.Fatalf("pippa %q exited with %d: %s", args, status, p.stderr.String())
	}
	return p.stdout.String()
}

// fail runs pippa, which must fail, and returns its standard error.
func (in *install) fail(args ...string) string {
	in.tb.Helper()
	p := in.start(args...)
	if p.wait() == 0 {
		in.tb.Fatalf("pippa %q succeeded: %s", args, p.stdout.String())
	}
	return p.stderr.String()
}

// runJSON runs pippa with --json and decodes what it prints.
func runJSON[T any](in *install, args ...string) T {
	in.tb.Helper()
	var value T
	printed := in.run(append([]string{"--json"}, args...)...)
	if err := json.Unmarshal([]byte(printed), &value); err != nil {
		in.tb.Fatalf("pippa %q printed %q: %v", args, printed, err)
	}
	return value
}

func wantContains(tb testing.TB, text string, parts ...string) {
	tb.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			tb.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

// process is a child that a test started.
type process struct {
	*exec.Cmd
	tb             testing.TB
	stdout, stderr sharedBuffer
	done           chan struct{}
}

func startProcess(tb testing.TB, command *exec.Cmd) *process {
	tb.Helper()
	p := &process{Cmd: command, tb: tb, done: make(chan struct{})}
	// A job that outlives a killed node must not keep its output open for ever.
	p.Stdout, p.Stderr, p.WaitDelay = &p.stdout, &p.stderr, time.Second
	if err := p.Start(); err != nil {
		tb.Fatal(err)
	}
	go func() {
		_ = p.Wait()
		close(p.done)
	}()
	tb.Cleanup(p.kill)
	return p
}

func (p *process) ended() bool {
	select {
	case <-p.done:
		return true
	default:
		return false
	}
}

// wait returns the exit status.
func (p *process) wait() int {
	p.tb.Helper()
	select {
	case <-p.done:
	case <-time.After(2 * time.Minute):
		p.tb.Fatalf("%q did not end: %s", p.Args, p.stderr.String())
	}
	return p.ProcessState.ExitCode()
}

// kill is kill -9.
func (p *process) kill() {
	_ = p.Process.Kill()
	<-p.done
}

// terminate sends SIGTERM and returns the exit status.
func (p *process) terminate() int {
	p.tb.Helper()
	_ = p.Process.Signal(syscall.SIGTERM)
	return p.wait()
}

type sharedBuffer struct {
	mu     sync.Mutex
	buffer bytes.Buffer
}

func (b *sharedBuffer) Write(data []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.buffer.Write(data)
}

func (b *sharedBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.buffer.String()
}
