package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/pippa-runtime/pippa/internal/node"
)

func TestANodeCarriesOnFromAStoreOfFormat1(t *testing.T) {
	t.Parallel()
	in := newInstall(t, "owner: Sam")
	if err := os.CopyFS(filepath.Join(in.dir, node.StoreDir), os.DirFS("../../persistence/testdata/format-1")); err != nil {
		t.Fatal(err)
	}
	wantContains(t, in.run("verify"), "sound")
	in.serve()
	wantContains(t, in.run("log"), "Remember the blue door.", "Feeds: Two feeds are down.")
	wantContains(t, in.run("job", "list"), "herald", "mail")
	wantContains(t, in.run("why", "run-2"), "draft")
	wantContains(t, in.run("coop", "show", "item-1"), "done", "The tests pass.")
	wantContains(t, in.run("approve", "--list"), "echo hello")
	wantContains(t, in.run("key", "list"), "tidings", "builder")
	in.serving.terminate()
	wantContains(t, in.run("verify"), "sound")
	wantContains(t, in.run("export"), `"state":"interrupted"`, "set aside as aside-1")
}
