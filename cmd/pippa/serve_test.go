package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/cockroachdb/pebble/v2"

	"github.com/pippa-runtime/pippa/internal/client"
	"github.com/pippa-runtime/pippa/internal/node"
	"github.com/pippa-runtime/pippa/internal/testkit/nodetest"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

func (in *install) write(name, text string) {
	in.tb.Helper()
	if err := os.WriteFile(filepath.Join(in.dir, name), []byte(text), 0o600); err != nil {
		in.tb.Fatal(err)
	}
}

func (in *install) has(name string) bool {
	_, err := os.Stat(filepath.Join(in.dir, name))
	return !errors.Is(err, fs.ErrNotExist)
}

func (in *install) awaitLog(part string) {
	in.tb.Helper()
	nodetest.Eventually(in.tb, "the node logs "+part, func() bool { return strings.Contains(in.serving.stderr.String(), part) })
}

// refusesToServe returns the one line that says why.
func (in *install) refusesToServe() string {
	in.tb.Helper()
	why := in.fail("serve", "--listen", "127.0.0.1:0")
	if strings.Count(why, "\n") != 1 {
		in.tb.Errorf("the refusal is not one line:\n%s", why)
	}
	return why
}

func TestOnlyTheStoresLockKeepsASecondNodeOut(t *testing.T) {
	t.Parallel()
	in := newInstall(t, "owner: Sam").serve()
	wantContains(t, in.refusesToServe(), "another node is using", in.dir)
	wantContains(t, in.run("status"), in.owner.URL)
	taken := strings.TrimPrefix(in.owner.URL, "http://")
	wantContains(t, newInstall(t, "").fail("serve", "--listen", taken), "cannot listen on "+taken, "--listen")

	in.serving.kill()
	in.write(client.NodeFile, fmt.Sprintf(`{"url": %q, "pid": %d}`, in.owner.URL, os.Getpid()))
	wantContains(t, in.serve().run("status"), in.owner.URL)
}

func TestAnEditAppliesAndABadOneChangesNothing(t *testing.T) {
	t.Parallel()
	job := func(id string) string { return "  - {id: " + id + ", schedule: '@yearly', command: 'true'}\n" }
	in := newInstall(t, "jobs:\n"+job("first")).serve("--log-format", "json")
	jobs := func() (ids string) {
		for _, job := range nodetest.Items[messages.Job](t, in.owner, "/v1/jobs") {
			ids += string(job.ID) + " "
		}
		return ids
	}
	in.configure("jobs:\n" + job("second") + "  - {id: third, shedule: '@daily'}\n")
	in.awaitLog("the old one stays in use")
	wantContains(t, in.run("status"), "rejected", "line 3", `"schedule"`)
	if got := jobs(); got != "first " {
		t.Errorf("after a bad edit the jobs are %q", got)
	}

	in.configure("jobs:\n" + job("second"))
	nodetest.Eventually(t, "the edit applies", func() bool { return jobs() == "second " })
	if status := in.run("status"); strings.Contains(status, "rejected") {
		t.Errorf("the old complaint stays:\n%s", status)
	}
	in.serving.terminate()
	for line := range strings.Lines(in.serving.stderr.String()) {
		if !json.Valid([]byte(line)) {
			t.Errorf("a log line is not JSON: %s", line)
		}
	}

	in.configure("jobs: [")
	wantContains(t, in.refusesToServe(), node.ConfigFile, "line 1")
	if text, _ := os.ReadFile(filepath.Join(in.dir, node.ConfigFile)); string(text) != "jobs: [" {
		t.Errorf("the bad config became %q", text)
	}
}

// startSlowRun returns once a job is under way that ends when the workspace has a file called finish.
func startSlowRun(t *testing.T, stop os.Signal) (*install, messages.RunID) {
	in := newInstall(t, `jobs:
  - id: slow
    schedule: "@yearly"
    notify: chief
    command: touch started; while [ -e started ] && [ ! -e finish ]; do sleep 0.02; done
`).serve()
	run := nodetest.Call[messages.Run](t, in.owner, http.MethodPost, "/v1/jobs/slow/run", nil)
	nodetest.Eventually(t, "the command runs", func() bool { return in.has("workspace/started") })
	if err := in.serving.Process.Signal(stop); err != nil {
		t.Fatal(err)
	}
	nodetest.Eventually(t, "the node is no longer ready", func() bool {
		_, err := client.Get[struct{}](t.Context(), in.owner, "/readyz")
		return client.StatusOf(err) == http.StatusServiceUnavailable
	})
	return in, run.ID
}

func TestSIGTERMLetsARunFinish(t *testing.T) { signalLetsARunFinish(t, syscall.SIGTERM) }

func TestSIGHUPLetsARunFinish(t *testing.T) { signalLetsARunFinish(t, syscall.SIGHUP) }

func signalLetsARunFinish(t *testing.T, stop os.Signal) {
	t.Parallel()
	in, id := startSlowRun(t, stop)
	in.write("workspace/finish", "")
	if status := in.serving.wait(); status != 0 || in.has(client.NodeFile) {
		t.Fatalf("the node exited with %d: %s", status, in.serving.stderr.String())
	}
	in.inspect(func(r persistence.Reader) {
		if run, _ := persistence.Runs.Get(r, id); run.Status != messages.Success {
			t.Errorf("the run is %+v", run)
		}
	})
}

func TestASecondSignalStopsAtOnceAndTheRunIsToldAsFailed(t *testing.T) {
	t.Parallel()
	in, id := startSlowRun(t, syscall.SIGTERM)
	if status := in.serving.terminate(); status == 0 {
		t.Error("the node waited out its grace period")
	}
	in.serve()
	nodetest.Eventually(t, "the owner is told", func() bool { return strings.Contains(in.run("needs"), "slow") })
	if run := nodetest.Call[messages.Run](t, in.owner, http.MethodGet, client.Path("/v1/runs/%s", id), nil); run.Failure != messages.FailNodeDeath {
		t.Errorf("the run is %+v", run)
	}
}

func TestADamagedOrNewerStoreIsRefusedByEveryVerb(t *testing.T) {
	t.Parallel()
	for want, harm := range map[string]func(store string) error{"pippa restore": garbleLogs, "newer Pippa": raiseFormat} {
		in := newInstall(t, "owner: Sam").serve()
		in.run("report", "--name", "Domain", "--status", "question", "--summary", "Renew?")
		in.serving.kill()
		store := filepath.Join(in.dir, node.StoreDir)
		if err := harm(store); err != nil {
			t.Fatal(err)
		}
		before := filesIn(t, store)
		for _, said := range []string{in.refusesToServe(), in.fail("verify"), in.fail("export")} {
			wantContains(t, said, want, "left untouched")
		}
		doctor := in.start("doctor")
		doctor.wait()
		wantContains(t, doctor.stdout.String(), want)
		if !maps.Equal(before, filesIn(t, store)) {
			t.Errorf("the store that calls for %q was changed", want)
		}
	}
}

func TestAStoreThatHasGoneIsNotStartedAfreshInSilence(t *testing.T) {
	t.Parallel()
	in := newInstall(t, "owner: Sam").serve()
	in.serving.kill()
	if err := os.RemoveAll(filepath.Join(in.dir, node.StoreDir)); err != nil {
		t.Fatal(err)
	}
	lastGood := filepath.Join(in.dir, "pippa.last-good.yaml")
	wantContains(t, in.refusesToServe(), "the store is missing", "pippa restore", "also remove "+lastGood)
	if err := os.Remove(lastGood); err != nil {
		t.Fatal(err)
	}
	in.serve().run("job", "list")
}

func filesIn(t *testing.T, dir string) map[string]string {
	files := map[string]string{}
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		content, err := os.ReadFile(filepath.Join(dir, entry.Name()))
		if err != nil {
			t.Fatal(err)
		}
		files[entry.Name()] = string(content)
	}
	return files
}

func garbleLogs(store string) error {
	logs, err := filepath.Glob(filepath.Join(store, "*.log"))
	for _, log := range logs {
		err = errors.Join(err, os.WriteFile(log, bytes.Repeat([]byte("rubbish "), 500), 0o600))
	}
	return err
}

// raiseFormat does to the header what a later Pippa would.
func raiseFormat(store string) error {
	db, err := pebble.Open(store, &pebble.Options{})
	if err != nil {
		return err
	}
	records, err := db.NewIter(nil)
	if err != nil {
		return err
	}
	current := fmt.Appendf(nil, `{"format":%d,`, persistence.CurrentFormat)
	for records.First(); records.Valid(); records.Next() {
		if rest, isHeader := bytes.CutPrefix(records.Value(), current); isHeader {
			err = db.Set(records.Key(), fmt.Appendf(nil, `{"format":%d,%s`, persistence.CurrentFormat+1, rest), pebble.Sync)
		}
	}
	return errors.Join(err, records.Close(), db.Close())
}

func TestTheShortestIntervalJustBelowAndAbove(t *testing.T) {
	t.Parallel()
	in := newInstall(t, "owner: Sam").serve()
	wantContains(t, in.fail("job", "add", "--id", "quick", "--schedule", "every 999ms", "--command", "true"), "shortest interval is 1s")
	if jobs := nodetest.Items[messages.Job](t, in.owner, "/v1/jobs"); len(jobs) > 0 {
		t.Errorf("the refused job was stored: %+v", jobs)
	}
	in.run("job", "add", "--id", "quick", "--schedule", "every 1s", "--command", "true")
}
