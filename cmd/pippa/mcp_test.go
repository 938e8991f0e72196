package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/pippa-runtime/pippa/internal/testkit/modeltest"
	"github.com/pippa-runtime/pippa/internal/testkit/nodetest"
	"github.com/pippa-runtime/pippa/internal/testkit/testenv"
)

func TestAnAgentWithAnAppKeyReachesTheOwnerThroughTheGate(t *testing.T) {
	t.Parallel()
	in := newInstall(t, "").serve()
	agent := &install{tb: t, dir: in.dir, env: []string{"PIPPA_KEY=" + strings.TrimSpace(in.run("key", "create", "coder", "--role", "app"))}}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "agent"}, nil).Connect(t.Context(), &mcp.CommandTransport{Command: agent.command("mcp")}, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()
	if offered, err := session.ListTools(t.Context(), nil); err != nil || len(offered.Tools) != 1 {
		t.Fatalf("it offers %+v: %v", offered, err)
	}
	report := func(status string) string {
		arguments := fmt.Sprintf(`{"name": "Deploy", "status": %q, "summary": "The disk is full."}`, status)
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "report", Arguments: json.RawMessage(arguments)})
		if err != nil {
			t.Fatal(err)
		}
		return result.Content[0].(*mcp.TextContent).Text
	}
	wantContains(t, report("urgent"), "approval_required")
	wantContains(t, report("failed"), `"posted":true`)
	wantContains(t, report("failed"), `"posted":false`)
	wantContains(t, in.run("needs"), "Deploy", "The disk is full.")
	report("success")
	wantContains(t, in.run("needs"), "Nothing needs you")
}

func TestTheRealFilesystemServerReadsUnaskedAndWritesOnlyWithApproval(t *testing.T) {
	t.Parallel()
	server, notes := testenv.Program(t, "mcp-server-filesystem"), t.TempDir()
	note := filepath.Join(notes, "note.txt")
	if err := os.WriteFile(note, []byte("Buy milk"), 0o600); err != nil {
		t.Fatal(err)
	}
	model := modeltest.New(t, func(request modeltest.Request) modeltest.Reply {
		if request.Last().Role == "tool" {
			return modeltest.Reply{Text: request.Last().Content + receipt}
		}
		return modeltest.Call("files__"+lastLine(request), fmt.Sprintf(`{"path": %q, "content": "Buy tea"}`, note))
	})
	in := newInstall(t, model.Config()+fmt.Sprintf(`mcp:
  files: {"command": %q, "args": [%q], "env": {"HOME": %q}, "tools": [read_text_file, write_file]}
jobs:
  - {id: tidy, schedule: "@yearly", prompt: write_file, tools: [files]}
`, server, notes, t.TempDir())).serve()
	nodetest.Eventually(t, "the server is connected", func() bool { return strings.Contains(in.serving.stderr.String(), "MCP server is connected") })
	nodetest.Eventually(t, "the note is read", func() bool { return strings.Contains(in.run("say", "read_text_file"), "Buy milk") })
	if offered := model.Requests()[len(model.Requests())-1].ToolNames(); !slices.Contains(offered, "files__write_file") || slices.Contains(offered, "files__move_file") {
		t.Errorf("the model was offered %q", offered)
	}
	wantContains(t, in.run("say", "move_file"), "there is no tool")
	in.run("job", "run", "tidy")
	wantContains(t, model.Requests()[len(model.Requests())-1].Last().Content, "may not use files__write_file")

	wantNote := func(want string) {
		t.Helper()
		if text, _ := os.ReadFile(note); string(text) != want {
			t.Errorf("the note says %q, want %q", text, want)
		}
	}
	said := in.start("say", "write_file")
	id, shown := in.awaitApproval()
	wantContains(t, shown, "files__write_file", "Buy tea")
	wantNote("Buy milk")
	in.run("approve", id)
	said.wait()
	wantNote("Buy tea")
}
