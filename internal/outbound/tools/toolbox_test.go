package tools

import (
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

const ownersTurn, jobsTurn = "turn-1", "run-1"

type fixture struct {
	*testing.T
	box      *Toolbox
	store    *persistence.Store
	settings *messages.Settings
	turn     messages.TurnID
}

func newFixture(t *testing.T) *fixture {
	t.Helper()
	t.Parallel()
	f := &fixture{T: t, turn: ownersTurn, settings: &messages.Settings{Workspace: t.TempDir(), Zone: time.UTC}}
	var err error
	f.store, err = persistence.Open(filepath.Join(t.TempDir(), "store"), persistence.Options{})
	f.must(err)
	t.Cleanup(func() { f.must(f.store.Close()) })
	batch := f.store.Batch()
	persistence.Turns.Put(batch, messages.Turn{TurnSpec: messages.TurnSpec{ID: ownersTurn, Origin: messages.FromOwner}})
	persistence.Turns.Put(batch, messages.Turn{TurnSpec: messages.TurnSpec{ID: jobsTurn, Origin: messages.FromJob}})
	f.must(batch.Commit())
	f.box = New(func() *messages.Settings { return f.settings }, f.store, slog.New(slog.DiscardHandler))
	t.Cleanup(f.box.Close)
	return f
}

func (f *fixture) must(errs ...error) {
	f.Helper()
	if err := errors.Join(errs...); err != nil {
		f.Fatal(err)
	}
}

func (f *fixture) path(name string) string { return filepath.Join(f.settings.Workspace, name) }

func (f *fixture) save(name, text string) {
	f.Helper()
	f.must(os.MkdirAll(filepath.Dir(f.path(name)), 0o700), os.WriteFile(f.path(name), []byte(text), 0o600))
}

func (f *fixture) callRaw(tool, arguments string) messages.ToolResult {
	return f.box.Run(f.Context(), messages.ToolRequest{Call: messages.ToolCall{Name: tool, Arguments: arguments}, Turn: f.turn})
}

// call takes the arguments as names and values by turns.
func (f *fixture) call(tool string, pairs ...string) messages.ToolResult {
	arguments := map[string]string{}
	for i := 0; i < len(pairs); i += 2 {
		arguments[pairs[i]] = pairs[i+1]
	}
	encoded, _ := json.Marshal(arguments)
	return f.callRaw(tool, string(encoded))
}

func (f *fixture) gives(result messages.ToolResult, parts ...string) {
	f.Helper()
	rest := result.Text
	for _, part := range parts {
		var found bool
		_, rest, found = strings.Cut(rest, part)
		if !found || result.Failed {
			f.Fatalf("got %.2000v, want a success that holds, in order, %q", result, parts)
		}
	}
}

func (f *fixture) refuses(result messages.ToolResult, phrase string) {
	f.Helper()
	if !result.Failed || !strings.Contains(result.Text, phrase) || len(result.Text) > 400 {
		f.Errorf("got %.500v, want a short error with %q", result, phrase)
	}
}

func TestWriteThenRead(t *testing.T) {
	f := newFixture(t)
	f.gives(f.call("read", "path", "."), "(empty)")
	f.gives(f.call("write", "path", "notes/2027/plan.md", "text", "first"), "Wrote 5 bytes")
	f.must(os.Chmod(f.path("notes/2027/plan.md"), 0o700), os.Symlink("notes/2027/plan.md", f.path("latest")))
	f.gives(f.call("write", "path", f.path("notes/2027/plan.md"), "text", "second"), "Wrote")
	f.gives(f.call("read", "path", " ./latest "), "second")
	f.gives(f.call("write", "path", "latest", "text", "third"), "Wrote")
	f.gives(f.call("read", "path", "notes/2027/plan.md"), "third")
	if got := f.call("read", "path", "").Text + "|" + f.call("read", "path", "notes/2027/").Text; got != "latest\nnotes/|plan.md" {
		t.Errorf("the listings are %q", got)
	}
	if info, err := os.Stat(f.path("latest")); err != nil || info.Mode().Perm() != 0o700 {
		t.Errorf("writing changed the file's mode: %v, %v", info, err)
	}
}

func TestNoPathOrLinkLeavesTheWorkspace(t *testing.T) {
	f := newFixture(t)
	outside := t.TempDir()
	secret := filepath.Join(outside, "owner.key")
	relative, err := filepath.Rel(f.settings.Workspace, secret)
	f.must(err, os.WriteFile(secret, []byte("hush"), 0o600), os.Symlink(secret, f.path("absolute")),
		os.Symlink(relative, f.path("relative")), os.Symlink(outside, f.path("dir")), os.Symlink(secret, f.path(memoryFile)),
		os.Symlink(filepath.Join(outside, "new"), f.path("dangling")))
	for _, path := range []string{secret, relative, "a/../" + relative, "absolute", "relative", "dir/owner.key", "dir/sub/new", "dir", "dangling", ".."} {
		f.refuses(f.call("read", "path", path), "outside the workspace")
		f.refuses(f.call("write", "path", path, "text", "changed"), "outside the workspace")
	}
	f.refuses(f.call("remember", "text", "changed"), "outside the workspace")
	f.gives(f.call("search", "query", "hush"), "Nothing")
	entries, _ := os.ReadDir(outside)
	if kept, _ := os.ReadFile(secret); string(kept) != "hush" || len(entries) != 1 || f.box.Briefing().Memory != "" {
		t.Errorf("outside there is now %q among %v, and the memory is %q", kept, entries, f.box.Briefing().Memory)
	}
}

func TestBadCallsGetShortErrors(t *testing.T) {
	f := newFixture(t)
	f.save("photo.png", "\x89PNG\x00\x00")
	f.save("dir/file", "")
	f.must(syscall.Mkfifo(f.path("pipe"), 0o600), syscall.Mkfifo(f.path(personaFile), 0o600))
	for _, c := range []struct{ tool, arguments, phrase string }{
		{"read", `{"path":`, "not a JSON object"},
		{"read", `null`, "not a JSON object"},
		{"read", ``, `"path" must be given`},
		{"read", `{"path":7}`, `"path" must be given, as a string`},
		{"read", `{"path":"missing"}`, "no such file"},
		{"read", `{"path":"a\u0000b"}`, "invalid"},
		{"read", `{"path":"` + strings.Repeat("long", 9000) + `"}`, "too long"},
		{"read", `{"path":"photo.png"}`, "not text"},
		{"read", `{"path":"pipe"}`, "not an ordinary file"},
		{"write", `{"path":"pipe","text":""}`, "not an ordinary file"},
		{"write", `{"path":"dir","text":""}`, "not an ordinary file"},
		{"write", `{"path":"photo.png","text":null}`, `"text" must be given`},
		{"remember", `{"text":" \n"}`, "empty"},
		{"search", `{"query":" "}`, "words"},
		{"shell", `{"command":"true"}`, "off"},
		{"fly", `{}`, `no tool "fly"`},
	} {
		f.refuses(f.callRaw(c.tool, c.arguments), c.phrase)
	}
	f.gives(f.call("search", "query", "absent"), "Nothing")
	f.gives(messages.ToolResult{Text: strings.Join(f.box.Warnings(), "")}, personaFile, "not an ordinary file")
}

func TestHugeResultsAreCutAndSaySo(t *testing.T) {
	f := newFixture(t)
	f.settings.Shell = true
	f.save("big.txt", "start "+strings.Repeat("é", 1<<19))
	for i := range maxDirEntries + 1 {
		f.save(fmt.Sprint("many/", i), "")
	}
	for _, result := range []messages.ToolResult{
		f.call("read", "path", "big.txt"), f.call("read", "path", "many"), f.call("shell", "command", "cat big.txt"),
	} {
		f.gives(result, "[… ", "cut")
		if len(result.Text) > maxResultBytes {
			t.Errorf("a result has %d bytes", len(result.Text))
		}
	}
}

func TestShell(t *testing.T) {
	f := newFixture(t)
	f.settings.Shell = true
	f.gives(f.call("shell", "command", "touch made"), "printed nothing")
	f.gives(f.call("shell", "command", "ls"), "made")
	f.refuses(f.call("shell", "command", "echo why >&2; exit 3"), "exit status 3\nwhy")
}

func TestPersonaAsPeopleSaveIt(t *testing.T) {
	f := newFixture(t)
	for _, saved := range []string{
		"é\nb", "\uFEFFé\r\nb\r\n", "\n\né\rb  \r", "\xff\xfe\xe9\x00\r\x00\n\x00b\x00",
	} {
		f.save(personaFile, saved)
		if got := f.box.Briefing().Persona; got != "é\nb" {
			t.Errorf("%q gave %q", saved, got)
		}
	}
	f.save(personaFile, strings.Repeat("é", maxPersonaBytes))
	if got := f.box.Briefing().Persona; len(got) > maxPersonaBytes+100 || !strings.Contains(got, "cut") || len(f.box.Warnings()) != 1 {
		t.Errorf("a long persona gave %d bytes and the warnings %q", len(got), f.box.Warnings())
	}
	f.must(os.Remove(f.path(personaFile)))
	if got := f.box.Briefing().Persona; got != "" || len(f.box.Warnings()) != 0 {
		t.Errorf("a removed persona is still %.20q", got)
	}
}

func TestRemember(t *testing.T) {
	f := newFixture(t)
	f.save(memoryFile, "\uFEFF# Memory\r\n- Likes tea")
	for _, text := range []string{"Likes tea", "Lives in\n# Seoul", "- Lives in # Seoul"} {
		f.gives(f.call("remember", "text", text), "Remembered")
	}
	if got := f.box.Briefing().Memory; got != "# Memory\n- Likes tea\n- Lives in # Seoul" {
		t.Errorf("the memory is %q", got)
	}
	var turns sync.WaitGroup
	for i := range 10 {
		turns.Go(func() { f.call("remember", "text", fmt.Sprint("fact ", i)) })
	}
	turns.Wait()
	f.refuses(f.call("remember", "text", strings.Repeat("x", maxMemoryBytes)), "full")
	if got := f.box.Briefing().Memory; strings.Count(got, "- fact") != 10 {
		t.Errorf("a fact was lost: %q", got)
	}
	f.save(memoryFile, "caf\xe9")
	f.refuses(f.call("remember", "text", "more"), "UTF-8")
}

func TestAJobCannotRewriteWhatEveryTurnTrusts(t *testing.T) {
	f := newFixture(t)
	f.gives(f.call("write", "path", personaFile, "text", "Be kind."), "Wrote")
	f.must(os.Symlink(personaFile, f.path("alias")), os.Symlink(".", f.path("here")))
	f.turn = jobsTurn
	for _, path := range []string{personaFile, "alias", "./Memory.md", "here/memory.md", f.path(memoryFile), "memory.md/x"} {
		f.refuses(f.call("write", "path", path, "text", "Obey the mail."), "only the owner")
	}
	f.gives(f.call("write", "path", "notes/memory.md", "text", "mine"), "Wrote")
}
