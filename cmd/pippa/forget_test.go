package main

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/pippa-runtime/pippa/internal/client"
	"github.com/pippa-runtime/pippa/internal/testkit/modeltest"
	"github.com/pippa-runtime/pippa/internal/testkit/nodetest"
	"github.com/pippa-runtime/pippa/internal/view"
	"github.com/pippa-runtime/pippa/messages"
)

// pastedKey repeats nothing, so compression leaves its first use in each block as it is.
const pastedKey, pastedKeyCore = "sk_Zq7xV2kW9jR4mT8bN3hY6", "q7xv2kw9jr4mt8bn3h"

// forget runs with no terminal.
func (in *install) forget(text string, args ...string) (status int, printed string) {
	in.tb.Helper()
	command := in.command(append([]string{"forget"}, args...)...)
	command.Stdin, command.SysProcAttr = strings.NewReader(text), &syscall.SysProcAttr{Setsid: true}
	p := startProcess(in.tb, command)
	status = p.wait()
	return status, p.stdout.String() + p.stderr.String()
}

// filesWith names the files under the data directory whose bytes have a text, in any case.
func (in *install) filesWith(text string) (names []string) {
	in.tb.Helper()
	err := fs.WalkDir(os.DirFS(in.dir), ".", func(name string, _ fs.DirEntry, err error) error {
		if content, _ := os.ReadFile(filepath.Join(in.dir, name)); bytes.Contains(bytes.ToLower(content), []byte(text)) {
			names = append(names, name)
		}
		return err
	})
	if err != nil {
		in.tb.Fatal(err)
	}
	return names
}

func TestAPastedKeyIsForgottenByARunningNode(t *testing.T) {
	t.Parallel()
	model := modeltest.New(t, func(request modeltest.Request) modeltest.Reply {
		if request.Last().Role != "tool" && strings.HasSuffix(request.LastUser(), pastedKey) {
			return modeltest.Call("remember", fmt.Sprintf(`{"text":"The key is %s"}`, pastedKey))
		}
		return modeltest.Reply{Text: "Noted."}
	})
	in := newInstall(t, model.Config()).serve()
	in.run("say", "The plumber quoted 420, and my key is "+pastedKey)
	attached := filepath.Join(t.TempDir(), "settings.env")
	if err := os.WriteFile(attached, []byte("BOILER="+pastedKey), 0o600); err != nil {
		t.Fatal(err)
	}
	in.run("say", "--attach", attached)
	in.run("job", "add", "--id", "leak", "--schedule", "@yearly", "--command", "echo "+pastedKey+"; exit 1")
	in.start("job", "run", "leak").wait()
	in.awaitNeeds(1)
	nodetest.Eventually(t, "the index is built", func() bool { return in.filesWith("search.term") != nil })
	if err := os.WriteFile(filepath.Join(in.dir, "workspace", "notes.md"), []byte(pastedKey), 0o600); err != nil {
		t.Fatal(err)
	}
	before := runJSON[client.List[messages.Row]](in, "log").Items

	status, printed := in.forget(pastedKey + "\n")
	wantContains(t, printed, "will be replaced", "row (", "master 1", "turn (", "job (1): leak", "run (1)", "memory.md", "settings.env", "notes.md", "add --yes")
	if found := in.filesWith(pastedKeyCore); status != 1 || len(found) < 3 || strings.Contains(printed, pastedKey) {
		t.Fatalf("unconfirmed, it exited with %d and left the key in %v: %s", status, found, printed)
	}

	status, printed = in.forget(pastedKey+"\n", "--yes")
	wantContains(t, printed, "has been replaced", "Backups", "providers", "pippa job show leak")
	if found := in.filesWith(pastedKeyCore); status != 0 || !slices.Equal(found, []string{"workspace/notes.md"}) {
		t.Fatalf("it exited with %d and left the key in %v: %s", status, found, printed)
	}
	if exported := in.run("export"); strings.Contains(strings.ToLower(exported), pastedKeyCore) {
		t.Errorf("the export has the key: %s", exported)
	}
	after := runJSON[client.List[messages.Row]](in, "log").Items
	if !slices.EqualFunc(before, after, func(a, b messages.Row) bool { return a.Seq == b.Seq && a.Kind == b.Kind }) {
		t.Errorf("the rows were %v, and are %v", before, after)
	}
	wantContains(t, in.run("search", "plumbers", "price"), "master #1, you", "The plumber quoted 420, and my key is (forgotten)")
	wantContains(t, in.run("search", "boiler"), "settings.env BOILER=(forgotten)")
	if found := runJSON[view.SearchResult](in, "search", pastedKey[3:]); len(found.Items) > 0 {
		t.Errorf("a search finds %v", found)
	}
	in.run("say", "And now?")
	requests := model.Requests()
	if sent := strings.ToLower(fmt.Sprint(requests[len(requests)-1].Messages)); strings.Contains(sent, pastedKeyCore) || !strings.Contains(sent, "the key is (forgotten)") {
		t.Errorf("the model was sent %s", sent)
	}
	if status := in.serving.terminate(); status != 0 {
		t.Errorf("the node exited with %d: %s", status, in.serving.stderr.String())
	}
	in.run("verify")
}

func TestAKilledNodeForgetsAndItsOldCopyGoes(t *testing.T) {
	t.Parallel()
	in := newInstall(t, modeltest.New(t, assistant).Config()).serve()
	in.run("say", pastedKey)
	in.serving.kill()
	if err := os.CopyFS(filepath.Join(in.dir, "store-format-1"), os.DirFS(filepath.Join(in.dir, "store"))); err != nil {
		t.Fatal(err)
	}
	if status, printed := in.forget("sk\n", "--yes"); status != 1 || !strings.Contains(printed, "at least 4") || len(in.filesWith(pastedKeyCore)) < 2 {
		t.Fatalf("a short text gave %d: %s", status, printed)
	}
	status, printed := in.forget(pastedKey, "--yes")
	if found := in.filesWith(pastedKeyCore); status != 0 || found != nil {
		t.Fatalf("it exited with %d and left the key in %v: %s", status, found, printed)
	}
	wantContains(t, printed, "store-format-1")
	in.run("verify")
	wantContains(t, in.serve().run("log"), "(forgotten)")
}
