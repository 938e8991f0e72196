package main

import (
	"html"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"
)

func TestTheBoardsWorkerCommandWorksAsWritten(t *testing.T) {
	t.Parallel()
	in := newInstall(t, "").serve()
	in.run("key", "create", "trial", "--role", "worker")
	in.run("coop", "add", "Try it")
	board, err := in.owner.Open(t.Context(), "GET", "/coop", nil)
	if err != nil {
		t.Fatal(err)
	}
	defer board.Close()
	page, err := io.ReadAll(board)
	shown := regexp.MustCompile(`(?s)<pre id="trial-worker">(.*?)</pre>`).FindSubmatch(page)
	if err != nil || shown == nil {
		t.Fatalf("the board gives no command (%v): %s", err, page)
	}
	shell := exec.CommandContext(t.Context(), "/bin/sh", "-ec", html.UnescapeString(string(shown[1])))
	shell.Env = []string{"HOME=" + t.TempDir(), "TMPDIR=" + t.TempDir(), "PATH=" + filepath.Dir(binary) + ":" + os.Getenv("PATH")}
	if output, err := shell.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", shown[1], err, output)
	}
	wantContains(t, in.run("coop", "show", "item-1"), "trial-2 reported final", "I changed nothing")
}
