package main

import (
	"errors"
	"fmt"
	"maps"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pippa-runtime/pippa/internal/testkit/nodetest"
	"github.com/pippa-runtime/pippa/messages"
)

// harmNewest rewrites the store's newest file of a kind in place.
func (in *install) harmNewest(pattern string, harm func([]byte) []byte) {
	in.tb.Helper()
	paths, _ := filepath.Glob(filepath.Join(in.store(), pattern))
	content, err := os.ReadFile(slices.Max(paths))
	if err := errors.Join(err, os.WriteFile(slices.Max(paths), harm(content), 0o600)); err != nil {
		in.tb.Fatal(err)
	}
}

func flipAThirdIn(content []byte) []byte {
	content[len(content)/3] ^= 1
	return content
}

func (in *install) addJobs(count int) *install {
	for i := range count {
		job := messages.Job{ID: messages.JobID(fmt.Sprint("job", i)), Schedule: "@yearly", Command: "true"}
		nodetest.Call[messages.Job](in.tb, in.owner, http.MethodPost, "/v1/jobs", job)
	}
	return in
}

func wantDamageInOneLine(t *testing.T, said string) {
	t.Helper()
	wantContains(t, said, "damaged", "pippa restore", "pippa salvage")
	if strings.Count(said, "\n") != 1 || len(said) > 600 {
		t.Errorf("this is not one short line: %s", said)
	}
}

func TestADamagedLogIsRefusedAndSalvaged(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		harm       func([]byte) []byte
		leastJobs  int
		wantReport string
	}{
		"flip": {flipAThirdIn, 19, "part of 0"},
		"cut":  {func(content []byte) []byte { return content[:len(content)/3] }, 3, "after the last readable write"},
	} {
		in, copied := newInstall(t, "owner: Sam").serve().addJobs(20), newInstall(t, "")
		nodetest.Eventually(t, "the mark has followed", func() bool { return filesIn(t, in.store())["SYNCED"] > fmt.Sprintf("%020d", 21) })
		wantContains(t, in.fail("salvage", copied.dir), "stop it first")
		in.serving.kill()
		in.harmNewest("*.log", c.harm)
		before := filesIn(t, in.store())
		wantDamageInOneLine(t, in.refusesToServe())
		wantDamageInOneLine(t, in.fail("verify"))

		wantContains(t, in.fail("salvage", filepath.Join(in.dir, "new")), "give a path outside")
		wantContains(t, in.run("salvage", copied.dir), c.wantReport, "will not run any slot", "Salvaged into")
		wantContains(t, in.fail("salvage", copied.dir), "never overwrites")
		if !maps.Equal(before, filesIn(t, in.store())) {
			t.Errorf("%s: the damaged store was changed", name)
		}
		wantContains(t, copied.run("verify"), "sound")
		if jobs := nodetest.Items[messages.Job](t, copied.serve().owner, "/v1/jobs"); len(jobs) < c.leastJobs || copied.owner.Key != in.owner.Key {
			t.Errorf("%s: %d jobs were salvaged, or the key was not", name, len(jobs))
		}
		nodetest.Eventually(t, "the owner is told", func() bool { return strings.Contains(copied.run("needs"), "was salvaged") })
	}
}

func TestADamagedTableFileNeverReplacesABackup(t *testing.T) {
	t.Parallel()
	in, dir := newInstall(t, "owner: Sam").serve().addJobs(20), t.TempDir()
	in.serving.terminate()
	in.serve().run("backup", dir+"/b.tar.gz")
	good := filesIn(t, dir)
	in.harmNewest("*.sst", flipAThirdIn)
	wantDamageInOneLine(t, in.fail("backup", dir+"/b.tar.gz"))
	in.serving.kill()
	wantDamageInOneLine(t, in.fail("backup", dir+"/b.tar.gz"))
	wantDamageInOneLine(t, in.refusesToServe())
	if !maps.Equal(good, filesIn(t, dir)) {
		t.Error("the good backup was changed")
	}
	restored := newInstall(t, "")
	restored.run("restore", dir+"/b.tar.gz")
	wantContains(t, restored.run("export"), "job19")
}

func TestDamageThatANodeMeetsStopsItWithOneLine(t *testing.T) {
	t.Parallel()
	in := newInstall(t, "owner: Sam").withFormat1Sample().serve()
	in.serving.terminate()
	in.serve("--log-level", "error")
	tables, _ := filepath.Glob(filepath.Join(in.store(), "*.sst"))
	for _, table := range tables {
		in.harmNewest(filepath.Base(table), func(content []byte) []byte { return make([]byte, len(content)) })
	}
	in.fail("export")
	if in.serving.wait() != 1 {
		t.Error("the node did not fail")
	}
	wantDamageInOneLine(t, in.serving.stderr.String())
}

func TestOfflineVerbsWorkOnAReadOnlyDisk(t *testing.T) {
	t.Parallel()
	in, elsewhere := newInstall(t, "owner: Sam").serve().addJobs(1), t.TempDir()
	onReadOnlyDisk := func(args ...string) (string, error) {
		const script = `mount --bind "$PIPPA_DATA" "$PIPPA_DATA" && mount -o remount,bind,ro "$PIPPA_DATA" && ! touch "$PIPPA_DATA/x" 2>/dev/null && exec "$@"`
		command := exec.CommandContext(t.Context(), "unshare", append([]string{"--map-root-user", "--mount", "sh", "-c", script, "sh", binary}, args...)...)
		command.Env = in.command().Env
		output, err := command.CombinedOutput()
		return string(output), err
	}
	if output, err := onReadOnlyDisk("version"); err != nil {
		t.Skipf("no read-only mount can be made here: %v: %s", err, output)
	}
	output, _ := onReadOnlyDisk("verify")
	wantContains(t, output, "stop it first")
	in.serving.kill()
	for want, args := range map[string][]string{
		"sound": {"verify"}, "job0": {"export"}, "Saved": {"backup", elsewhere + "/b.tar.gz"}, "nothing was lost": {"salvage", elsewhere + "/new"},
	} {
		if output, err := onReadOnlyDisk(args...); err != nil || !strings.Contains(output, want) {
			t.Errorf("%s gave %v: %s", args[0], err, output)
		}
	}
}
