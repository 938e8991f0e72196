package mcpclient

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"pgregory.net/rapid"

	"github.com/pippa-runtime/pippa/internal/testkit/property"
	"github.com/pippa-runtime/pippa/messages"
)

const serveArgument = "serve-mcp"

// TestMain lets the test binary be its own stdio server.
func TestMain(m *testing.M) {
	if slices.Contains(os.Args, serveArgument) {
		_ = calendar().Run(context.Background(), &mcp.StdioTransport{})
		return
	}
	os.Exit(m.Run())
}

type input struct {
	Text string `json:"text,omitempty"`
}

func addTool(server *mcp.Server, name string, run func(context.Context, string) (string, error)) {
	mcp.AddTool(server, &mcp.Tool{Name: name}, func(ctx context.Context, _ *mcp.CallToolRequest, in input) (*mcp.CallToolResult, any, error) {
		text, err := run(ctx, in.Text)
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}}, nil, err
	})
}

func calendar() *mcp.Server {
	server := mcp.NewServer(&mcp.Implementation{Name: "calendar"}, nil)
	addTool(server, "echo", func(_ context.Context, text string) (string, error) { return text, nil })
	addTool(server, "System Info", func(context.Context, string) (string, error) { return strconv.Itoa(os.Getpid()), nil })
	addTool(server, "getenv", func(_ context.Context, name string) (string, error) { return "=" + os.Getenv(name), nil })
	addTool(server, "fail", func(context.Context, string) (string, error) { return "", errors.New("no such event") })
	addTool(server, "hang", func(ctx context.Context, _ string) (string, error) { <-ctx.Done(); return "", ctx.Err() })
	return server
}

var overStdio = messages.MCPServer{Command: []string{os.Args[0], serveArgument}}

func overHTTP(t *testing.T, server *mcp.Server, admit func(*http.Request) bool) messages.MCPServer {
	t.Helper()
	handler := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, nil)
	listening := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if admit != nil && !admit(r) {
			panic(http.ErrAbortHandler)
		}
		handler.ServeHTTP(w, r)
	}))
	t.Cleanup(listening.Close)
	return messages.MCPServer{URL: listening.URL + "/mcp?token=hush"}
}

type entries = map[string]messages.MCPServer

func start(t *testing.T, settings messages.Settings) *Pool {
	t.Helper()
	pool := NewPool(slog.New(slog.DiscardHandler))
	pool.timing.firstRetry, pool.timing.lastRetry = 20*time.Millisecond, 200*time.Millisecond
	t.Cleanup(pool.Close)
	pool.Follow(&settings)
	return pool
}

func await(t *testing.T, pool *Pool, name string, holds func(Status) bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(5 * time.Millisecond) {
		if slices.ContainsFunc(pool.Statuses(), func(s Status) bool { return s.Name == name && holds(s) }) {
			return
		}
	}
	t.Fatalf("gave up waiting for %s: %+v", name, pool.Statuses())
}

func connected(s Status) bool { return s.Problem == "" }

func saying(phrase string) func(Status) bool {
	return func(s Status) bool { return strings.Contains(s.Problem, phrase) && s.Tools == 0 }
}

func call(ctx context.Context, pool *Pool, name, text string) string {
	result, err := pool.Call(ctx, name, map[string]json.RawMessage{"text": json.RawMessage(strconv.Quote(text))})
	if err != nil {
		return fmt.Sprintf("error: %v: %s", err, result)
	}
	return result
}

func TestCallsOverBothTransports(t *testing.T) {
	t.Parallel()
	pool := start(t, messages.Settings{MCP: entries{"near": overStdio, "far": overHTTP(t, calendar(), nil)}})
	for _, server := range []string{"near", "far"} {
		await(t, pool, server, connected)
		brief, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
		defer cancel()
		for _, c := range []struct{ got, want string }{
			{call(brief, pool, server+"__hang", ""), "^error: .*did not answer in time"},
			{call(t.Context(), pool, server+"__echo", "hello"), "^hello$"},
			{call(t.Context(), pool, server+"__fail", ""), "^error: .*no such event"},
			{call(t.Context(), pool, mappedName(server, "System Info"), ""), `^\d+$`},
		} {
			if !regexp.MustCompile(c.want).MatchString(c.got) {
				t.Errorf("%s: got %q, want %s", server, c.got, c.want)
			}
		}
	}
	if tools := pool.Tools(); len(tools) != 10 || tools[1].Name != "far__echo" || tools[1].Server != "far" || !strings.Contains(string(tools[1].Parameters), `"text"`) {
		t.Errorf("the tools are %+v", tools)
	}
}

func TestAServerThatIsDownOrHangsCostsOnlyItsOwnTools(t *testing.T) {
	t.Parallel()
	pool := start(t, messages.Settings{MCP: entries{
		"good":    overStdio,
		"hangs":   {Command: []string{"sleep", "300"}},
		"missing": {Command: []string{"no-such-mcp-server"}},
		"dies":    {Command: []string{"sh", "-c", "echo 'no credentials file' >&2; exit 1"}},
		"drops":   overHTTP(t, calendar(), func(*http.Request) bool { return false }),
	}})
	await(t, pool, "good", connected)
	await(t, pool, "missing", saying("not found on PATH="))
	await(t, pool, "dies", saying("it said: no credentials file"))
	await(t, pool, "drops", saying("127.0.0.1"))
	await(t, pool, "hangs", saying("still starting"))
	if got := call(t.Context(), pool, "good__echo", "here"); got != "here" || len(pool.Tools()) != 5 {
		t.Errorf("got %q, with %d tools", got, len(pool.Tools()))
	}
	if statuses := fmt.Sprint(pool.Statuses()); strings.Contains(statuses, "hush") {
		t.Errorf("a URL's token is shown: %s", statuses)
	}
}

func TestAServerThatNeverAnswersIsGivenUpOn(t *testing.T) {
	t.Parallel()
	pool := start(t, messages.Settings{})
	pool.timing.answer = 50 * time.Millisecond
	pool.Follow(&messages.Settings{MCP: entries{
		"near": {Command: []string{"sleep", "300"}},
		"far":  overHTTP(t, calendar(), func(*http.Request) bool { <-t.Context().Done(); return false }),
	}})
	await(t, pool, "near", saying("did not answer in time"))
	await(t, pool, "far", saying("did not answer in time"))
}

func TestAnHTTPServerComesBackAndChangesItsTools(t *testing.T) {
	t.Parallel()
	var down atomic.Bool
	server := calendar()
	pool := start(t, messages.Settings{MCP: entries{"far": overHTTP(t, server, func(*http.Request) bool { return !down.Load() })}})
	await(t, pool, "far", connected)
	down.Store(true)
	if got := call(t.Context(), pool, "far__echo", "lost"); !strings.Contains(got, "may or may not have run") {
		t.Errorf("got %q", got)
	}
	await(t, pool, "far", saying(""))
	down.Store(false)
	await(t, pool, "far", connected)
	server.RemoveTools("hang")
	await(t, pool, "far", func(s Status) bool { return s.Tools == 4 })
}

func TestAChildIsRestartedAndFollowsTheConfig(t *testing.T) {
	t.Parallel()
	settings := messages.Settings{MCP: entries{"near": overStdio}}
	pool := start(t, settings)
	pid := func() int {
		pid, _ := strconv.Atoi(call(t.Context(), pool, mappedName("near", "System Info"), ""))
		return pid
	}
	await(t, pool, "near", connected)
	first := pid()
	pool.Follow(&settings)
	if first == 0 || pid() != first {
		t.Fatal("a reload that changed nothing restarted the server")
	}
	if err := syscall.Kill(first, syscall.SIGKILL); err != nil {
		t.Fatal(err)
	}
	second := 0
	await(t, pool, "near", func(Status) bool { second = pid(); return second != 0 })

	pool.Follow(&messages.Settings{MCP: entries{"renamed": overStdio}})
	await(t, pool, "renamed", func(s Status) bool { return connected(s) && syscall.Kill(second, 0) != nil })
	if got := call(t.Context(), pool, "near__echo", ""); !strings.Contains(got, "no tool") {
		t.Errorf("a removed server's tool gave %q", got)
	}
}

func TestAChildThatStopsReadingHoldsUpNeitherACallNorAStop(t *testing.T) {
	t.Parallel()
	pool := start(t, messages.Settings{MCP: entries{"near": overStdio}})
	await(t, pool, "near", connected)
	pid, err := strconv.Atoi(call(t.Context(), pool, mappedName("near", "System Info"), ""))
	if err != nil || syscall.Kill(pid, syscall.SIGSTOP) != nil {
		t.Fatal("the child could not be stopped", err)
	}
	brief, cancel := context.WithTimeout(t.Context(), 500*time.Millisecond)
	defer cancel()
	if got := call(brief, pool, "near__echo", strings.Repeat("x", 1<<18)); !strings.Contains(got, "did not answer in time") {
		t.Errorf("got %.200q", got)
	}
	pool.Close()
	if syscall.Kill(pid, 0) == nil {
		t.Error("the child outlived the pool")
	}
}

func TestAServerGetsOnlyItsOwnSecrets(t *testing.T) {
	t.Setenv("CALENDAR_TOKEN", "calendar-secret")
	t.Setenv("MODEL_KEY", "model-secret")
	near := overStdio
	near.Env = []string{"CALENDAR_TOKEN"}
	far := overHTTP(t, calendar(), func(r *http.Request) bool { return r.Header.Get("Authorization") == "Bearer calendar-secret" })
	far.TokenEnv = "CALENDAR_TOKEN"
	pool := start(t, messages.Settings{MCP: entries{"near": near, "far": far}, SecretEnv: []string{"CALENDAR_TOKEN", "MODEL_KEY"}})
	await(t, pool, "near", connected)
	await(t, pool, "far", connected)
	for name, want := range map[string]string{"CALENDAR_TOKEN": "=[CALENDAR_TOKEN]", "MODEL_KEY": "="} {
		if got := call(t.Context(), pool, "near__getenv", name); got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

func TestMappedNamesAreValidAndUnique(t *testing.T) {
	t.Parallel()
	valid := regexp.MustCompile(`^[a-zA-Z0-9_-]{1,64}$`)
	word := rapid.StringMatching(`(a{60})?[a_ .é]{1,3}`)
	property.Check(t, func(t *rapid.T) {
		meant := map[string][2]string{}
		for range 20 {
			pair := [2]string{word.Draw(t, "server"), word.Draw(t, "tool")}
			name := mappedName(pair[0], pair[1])
			if other, taken := meant[name]; !valid.MatchString(name) || taken && other != pair {
				t.Fatalf("%q became %q, which also stands for %q", pair, name, other)
			}
			meant[name] = pair
		}
	})
}

func TestAnOddSchemaIsMadeOneThatModelsAccept(t *testing.T) {
	t.Parallel()
	for _, schema := range []any{nil, map[string]any{"type": "object", "required": nil, "anyOf": []any{}}} {
		spec, err := specOf("far", &mcp.Tool{InputSchema: schema})
		if err != nil || string(spec.Parameters) != `{"properties":{},"type":"object"}` {
			t.Errorf("%v gave %s, %v", schema, spec.Parameters, err)
		}
	}
}
