package main

import (
	"flag"
	"fmt"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pippa-runtime/pippa/internal/node"
	"github.com/pippa-runtime/pippa/internal/testkit/modeltest"
	"github.com/pippa-runtime/pippa/internal/testkit/nodetest"
	"github.com/pippa-runtime/pippa/messages"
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

var writeSample = flag.Bool("sample.write", false, "write the sample of the current store format")

// The sample of a format is written once, before its release:
//
//	go test ./cmd/pippa -run TestWriteTheSample -sample.write
//
// It carries on from the sample of format 1, and must fill every table.
func TestWriteTheSample(t *testing.T) {
	if !*writeSample {
		t.Skip("it needs -sample.write")
	}
	model := modeltest.New(t, func(modeltest.Request) modeltest.Reply {
		return modeltest.Reply{Reasoning: "It is a greeting.", Text: "Hello."}
	})
	in := newInstall(t, model.Config()+`
queues: {drafts: {dir: .}}
jobs:
  - {id: drafts, schedule: "@yearly", command: "echo new > draft.md", queue: drafts, notify: chief}
`).withFormat1Sample()
	// A clean stop puts the old records in a table file. What follows stays in the log.
	in.serve().serving.terminate()
	in.serve()
	nodetest.Call[messages.Run](t, in.owner, http.MethodPost, "/v1/jobs/drafts/run?wait=true", nil)
	in.run("say", "Hello.")
	in.serving.kill()

	// A start uses up the work that waits, so those tables are filled in the earlier sample alone.
	filled := in.run("export") + newInstall(t, "owner: Sam").withFormat1Sample().run("export")
	for _, table := range persistence.TableNames() {
		if !strings.HasPrefix(table, "run_part") && !strings.Contains(filled, fmt.Sprintf(`{"table":%q`, table)) {
			t.Errorf("nothing above fills the table %s", table)
		}
	}
	if !t.Failed() {
		if err := os.CopyFS(fmt.Sprint(samples, "/format-", persistence.CurrentFormat), os.DirFS(in.store())); err != nil {
			t.Fatal(err)
		}
	}
}
