package main

import (
	"maps"
	"os"
	"path/filepath"
	"testing"

	"github.com/pippa-runtime/pippa/internal/node"
	"github.com/pippa-runtime/pippa/persistence"
)

const samples = "../../persistence/testdata"

func (in *install) store() string { return filepath.Join(in.dir, node.StoreDir) }

func (in *install) withFormat1Sample() *install {
	in.tb.Helper()
	if err := os.CopyFS(in.store(), os.DirFS(samples+"/format-1")); err != nil {
		in.tb.Fatal(err)
	}
	return in
}

func TestANodeCarriesOnFromABackupOfFormat1(t *testing.T) {
	t.Parallel()
	old, in, archive := newInstall(t, "owner: Sam").withFormat1Sample(), newInstall(t, ""), filepath.Join(t.TempDir(), "b.tar.gz")
	exported := old.run("export")
	wantContains(t, exported, `{"format":1,`)
	wantContains(t, old.run("verify"), "sound")
	old.run("backup", archive)
	old.findings()
	if !maps.Equal(filesIn(t, old.store()), filesIn(t, samples+"/format-1")) {
		t.Error("an offline verb changed the store")
	}

	in.run("restore", archive)
	in.serve()
	wantContains(t, in.findings(), "store-format-1 is the store from before its upgrade")
	wantContains(t, in.run("log"), "Remember the blue door.", "Feeds: Two feeds are down.")
	wantContains(t, in.run("job", "list"), "herald", "mail")
	wantContains(t, in.run("why", "run-2"), "draft")
	wantContains(t, in.run("coop", "show", "item-1"), "done", "The tests pass.")
	wantContains(t, in.run("approve", "--list"), "echo hello")
	wantContains(t, in.run("key", "list"), "tidings", "builder")
	in.serving.terminate()
	wantContains(t, in.run("verify"), "sound")
	wantContains(t, in.run("export"), `"state":"interrupted"`, "set aside as aside-1")

	back := newInstall(t, "owner: Sam")
	if err := os.Rename(persistence.Format1Copy(in.store()), back.store()); err != nil || back.run("export") != exported {
		t.Errorf("the copy to go back to is not the store as it was (%v)", err)
	}
}
