package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/pippa-runtime/pippa/internal/testkit/gittest"
	"github.com/pippa-runtime/pippa/internal/testkit/testenv"
	"github.com/pippa-runtime/pippa/messages"
)

// codexStep is what the scripted model does next: it calls a tool or, with none named, says its last words.
type codexStep struct{ namespace, tool, text string }

// codexTool is a tool that Codex offers, or the namespace of an MCP server's tools.
type codexTool struct {
	Name  string
	Tools []codexTool
}

func (s codexStep) isAmong(offered []codexTool) bool {
	return slices.ContainsFunc(offered, func(tool codexTool) bool {
		return s.namespace == "" && tool.Name == s.tool || tool.Name == s.namespace && codexStep{tool: s.tool}.isAmong(tool.Tools)
	})
}

func codexShell(script string) codexStep {
	return codexStep{tool: "exec_command", text: fmt.Sprintf(`{"cmd":%q,"login":false,"yield_time_ms":30000}`, script)}
}

// codexScript is given the task, and the result of each call so far.
type codexScript func(task string, results []string) codexStep

// serveCodexModel speaks as much of the Responses API as Codex needs.
func serveCodexModel(t *testing.T, script codexScript) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var asked struct {
			Tools []codexTool
			Input []struct {
				Role    string
				Content []struct{ Text string }
				Output  json.RawMessage
			}
		}
		if err := json.NewDecoder(r.Body).Decode(&asked); err != nil || r.URL.Path != "/v1/responses" {
			t.Errorf("Codex sent %s %s%s: %v", r.Method, r.Host, r.URL.Path, err)
			http.NotFound(w, r)
			return
		}
		var task string
		var results []string
		for _, item := range asked.Input {
			switch {
			case item.Role == "user":
				task = item.Content[0].Text
			case item.Output != nil:
				results = append(results, string(item.Output))
			}
		}
		step := script(task, results)
		item := fmt.Sprintf(`{"type":"message","role":"assistant","content":[{"type":"output_text","text":%q}]}`, step.text)
		if step.tool != "" {
			item = fmt.Sprintf(`{"type":"function_call","call_id":"call_%d","namespace":%s,"name":%q,"arguments":%q}`,
				len(results), strings.Replace(strconv.Quote(step.namespace), `""`, "null", 1), step.tool, step.text)
			if !step.isAmong(asked.Tools) {
				t.Errorf("Codex offers %v, and not %s", asked.Tools, step.tool)
			}
		}
		w.Header().Set("Content-Type", "text/event-stream")
		fmt.Fprintf(w, "data: {\"type\":\"response.output_item.done\",\"item\":%s}\n\n", item)
		fmt.Fprint(w, "data: {\"type\":\"response.completed\",\"response\":{\"id\":\"response\"}}\n\n")
	}))
	t.Cleanup(server.Close)
	return server.URL
}

// codexSite is a node, and a worker whose home holds the project, as in the manual.
type codexSite struct {
	*install
	repo *gittest.Repo
	home string
	env  []string
}

// newCodexSite gives Codex only the scripted model. That is its proxy too, so any other request fails the test.
func newCodexSite(t *testing.T, config string, script codexScript) codexSite {
	t.Helper()
	codex, model, home := testenv.Program(t, "codex"), serveCodexModel(t, script), t.TempDir()
	// The home is under /tmp, all of which the sandbox would let it write.
	config = fmt.Sprintf(`model = "scripted"
model_provider = "scripted"
model_providers.scripted = {name = "scripted", base_url = "%s/v1", wire_api = "responses"}
check_for_update_on_startup = false
analytics.enabled = false
features.plugins = false
sandbox_workspace_write = {exclude_slash_tmp = true, exclude_tmpdir_env_var = true}
`, model) + config
	repo := gittest.New(t, "echo red > colour")
	repo.Sh(fmt.Sprintf("cd %q; mkdir .codex bin code agent; ln -s %q %q %q bin; mv %q code/site; cat > .codex/config.toml <<'END'\n%sEND",
		home, codex, testenv.Program(t, "node"), binary, repo.Dir, config))
	repo.Dir = filepath.Join(home, "code", "site")
	in, builder := serveSite(t, repo, "grep blue colour || { echo The shed must be blue.; exit 1; }")
	in.run("coop", "add", "Paint the shed", "--project", "site")
	return codexSite{in, repo, home, slices.Concat(builder.env, []string{
		"HOME=" + home, "PATH=" + home + "/bin:/usr/bin:/bin", "PIPPA_DATA=" + in.dir, "HTTPS_PROXY=" + model, "HTTP_PROXY=" + model, "NO_PROXY=127.0.0.1",
	})}
}

func (s codexSite) startLine(t *testing.T, line string) *process {
	t.Helper()
	shell := exec.CommandContext(t.Context(), "/bin/sh", "-c", "exec "+line)
	shell.Dir, shell.Env = filepath.Join(s.home, "agent"), s.env
	p := startProcess(t, shell)
	t.Cleanup(func() {
		if p.terminate(); t.Failed() {
			t.Log(p.stderr.String())
		}
	})
	return p
}

func (s codexSite) wantBlueOnSecondTry(t *testing.T) {
	t.Helper()
	s.landOnceChecked("item-1", "Painted")
	wantContains(t, s.run("why", "item-1"), "the check failed", "the check passed")
	wantContains(t, s.repo.Sh("git show main:colour"), "blue")
	awaitOnlyMain(t, s.repo, ".")
}

// paint is wrong until the task has the check's output.
func paint(task string) string {
	if strings.Contains(task, "The shed must be blue.") {
		return "echo blue > colour"
	}
	return "echo green > colour"
}

func TestCodexWorksAsTheCommand(t *testing.T) {
	t.Parallel()
	site := newCodexSite(t, "", func(task string, results []string) codexStep {
		if len(results) > 0 {
			return codexStep{text: "Painted, and the tests pass."}
		}
		return codexShell(paint(task) + "; git branch by-codex")
	})
	site.startLine(t, fromManual(t, "workers.md", `(?m)^(pippa coop work -- codex .*)$`, 1)[0])
	if said := site.awaitFinal("item-1", "Painted").Text; said != "Painted, and the tests pass." {
		t.Errorf("the report is %q", said)
	}
	// Only main is left, so the sandbox has kept it from making a branch.
	site.wantBlueOnSecondTry(t)
}

func TestCodexWorksOverMCP(t *testing.T) {
	t.Parallel()
	where := regexp.MustCompile(`In (\S+), make a git worktree with the branch (\S+) from main.* directory (\S+),`)
	commit := regexp.MustCompile(`[0-9a-f]{40}`)
	site := newCodexSite(t, fromManual(t, "workers.md", "(?s)```toml\n(.*?)```", 1)[0], func(_ string, results []string) codexStep {
		switch {
		case len(results) == 0:
			return codexStep{"mcp__pippa", "claim", "{}"}
		case len(results) == 1 && where.MatchString(results[0]):
			at := where.FindStringSubmatch(results[0])
			return codexShell(fmt.Sprintf("test -d %[3]s || git -C %[1]s worktree add -b %[2]s $PWD/%[3]s main; cd %[3]s && %s && git commit -am Paint && git rev-parse HEAD",
				at[1], at[2], at[3], paint(results[0])))
		case len(results) == 2:
			return codexStep{"mcp__pippa", "report", fmt.Sprintf(
				`{"item_id":"item-1","binding_id":"binding-1","generation":1,"kind":"final","text":"Painted.","commit":%q}`, commit.FindString(results[1]))}
		default:
			return codexStep{text: strings.Join(results, "\n")}
		}
	})
	runOnce := func(report string) {
		codex := site.startLine(t, fromManual(t, "workers.md", `(?m)^(codex exec .*)$`, 1)[0])
		if status := codex.wait(); status != 0 || !strings.Contains(codex.stdout.String(), report) {
			t.Fatalf("Codex exited with %d after %s", status, codex.stdout.String())
		}
	}
	runOnce("report-1")
	site.awaitItem("item-1", "sent back", func(item messages.ItemDetail) bool { return item.Envelope != nil })
	runOnce("report-2")
	site.wantBlueOnSecondTry(t)
}
