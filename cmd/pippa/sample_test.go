package main

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/pippa-runtime/pippa/internal/testkit/gittest"
	"github.com/pippa-runtime/pippa/internal/testkit/modeltest"
	"github.com/pippa-runtime/pippa/internal/testkit/nodetest"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

var writeSample = flag.Bool("sample.write", false, "write the sample of the current store format")

const sampleConfig = `
queues: {drafts: {dir: .}}
backup: {dir: ../backups, schedule: every 1s, keep: 1}
coop: {projects: {site: {repo: %q, branch: main, check: grep blue colour, workers: [painter]}}}
jobs:
  - {id: drafts, schedule: "@yearly", command: "echo new > draft.md", queue: drafts, notify: chief}
  - {id: hooked, hook: true, command: cat, paused: true}
  - {id: watcher, schedule: "@yearly", watch: echo 40, command: cat}
  - {id: nas, schedule: "@yearly", expect: true, notify: chief}
`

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
	config := model.Config() + fmt.Sprintf(sampleConfig, gittest.New(t, "echo red > colour").Dir)
	in := newInstall(t, config+`  - {id: leaves, schedule: "@yearly", remind: Rake., notify: chief}`).withFormat1Sample()
	// A clean stop puts the old records in a table file. What follows stays in the log.
	in.serve().serving.terminate()
	in.configure(config)
	in.serve()
	in.run("job", "run", "drafts")
	in.run("job", "run", "watcher")
	in.run("say", "Hello.")
	curl(t, strings.TrimSpace(in.run("open", "--print")))
	curl(t, "-H", "Idempotency-Key: first", "-d", "A delivery.", in.job("hooked").HookURL)
	for _, signal := range []string{"/fail", "", "/log"} {
		curl(t, "-d", "A ping.", in.job("nas").PingURL+signal)
	}
	in.awaitRuns("nas", messages.Success, 1)

	item := string(runJSON[messages.Item](in, "coop", "add", "--project", "site", "--priority", "urgent", "Paint the shed").ID)
	painter := in.asWorker("painter")
	painter.env = append(painter.env, "HOME="+t.TempDir(), "XDG_CACHE_HOME=")
	painter.start("coop", "work", "--", "sh", "-c", "echo blue > colour; echo Painted")
	in.landOnceChecked(item, "Painted")
	nodetest.Eventually(t, "a backup is recorded", func() bool { return strings.Contains(in.run("export"), `{"table":"upkeep"`) })
	in.serving.kill()

	// A start uses up the work that waits, so those tables are filled in the earlier sample alone.
	filled := in.run("export") + newInstall(t, "owner: Sam").withFormat1Sample().run("export")
	for _, table := range persistence.TableNames() {
		// An export leaves out the parts of runs, and a leftover lasts only while git removes it.
		if !strings.HasPrefix(table, "run_part") && table != persistence.Leftovers.Name() && !strings.Contains(filled, fmt.Sprintf(`{"table":%q`, table)) {
			t.Errorf("nothing above fills the table %s", table)
		}
	}
	if !t.Failed() {
		if err := os.CopyFS(fmt.Sprint(samples, "/format-", persistence.CurrentFormat), os.DirFS(in.store())); err != nil {
			t.Fatal(err)
		}
	}
}
