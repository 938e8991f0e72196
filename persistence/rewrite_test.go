package persistence

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/cockroachdb/pebble/v2/vfs"

	"github.com/pippa-runtime/pippa/messages"
)

const secret = "hunter2"

func storeWithSecret() *vfs.MemFS {
	disk := vfs.NewCrashableMem()
	store := must(Open("store", Options{FS: disk}))
	commit(store, func(b *Batch) {
		drafts := messages.Snapshot{Drafts: map[string]string{"a": secret}}
		Runs.Put(b, messages.Run{ID: "run-1", Definition: &messages.Job{Prompt: secret}, Queue: &messages.QueueCheck{Before: drafts}})
		Runs.Put(b, messages.Run{ID: "run-2", Definition: &messages.Job{Prompt: secret}})
		Grants.Put(b, messages.Grant{ID: "deleted", Arguments: secret})
	})
	check(store.db.Flush())
	commit(store, func(b *Batch) { Grants.Delete(b, "deleted") })
	check(store.Abandon())
	check(syncDir(disk, "."))
	return disk
}

func withoutSecret(record Record) bool {
	if run, isRun := record.Value.(*messages.Run); isRun {
		run.Definition.Prompt = "gone"
		if run.Queue != nil {
			run.Queue.Before.Drafts["a"] = "gone"
		}
	}
	return true
}

// onDisk decodes every version of every key in the files of every store on the disk.
func onDisk(disk vfs.FS, text string) bool {
	return slices.ContainsFunc(must(disk.List("")), func(dir string) bool {
		for next := range (&wreck{dir: dir, files: disk}).readFiles(true) {
			if bytes.Contains(next.value, []byte(text)) {
				return true
			}
		}
		return false
	})
}

func TestARewriteIsWholeOrNotAtAllAfterAPowerCut(t *testing.T) {
	t.Parallel()
	disk := storeWithSecret()
	if !onDisk(disk, secret) {
		t.Fatal("the files do not show the text to begin with")
	}
	power := watchForCuts(disk)
	check(Rewrite("store", Options{FS: power}, withoutSecret, func(Reader) error { return nil }))
	if finished := disk.CrashClone(vfs.CrashCloneCfg{}); onDisk(finished, secret) || !onDisk(finished, "gone") {
		t.Errorf("the finished rewrite left\n%s", finished)
	}
	outcomes := map[string]int{}
	for _, cut := range power.cuts {
		store, err := Open("store", Options{FS: cut, MustExist: true})
		if err != nil {
			t.Fatalf("%v, on the disk\n%s", err, cut)
		}
		first := Runs.MustGet(store, "run-1")
		seen := strings.Join([]string{first.Definition.Prompt, first.Queue.Before.Drafts["a"], Runs.MustGet(store, "run-2").Definition.Prompt}, " ")
		outcomes[seen]++
		VerifyLayout(store, func(problem string) { t.Error(problem) })
		check(store.Abandon())
		if !strings.Contains(seen, secret) && onDisk(cut, secret) {
			t.Errorf("the old store is still on the disk\n%s", cut)
		}
	}
	if len(outcomes) != 2 || outcomes["gone gone gone"] == 0 {
		t.Errorf("the cuts left %v", outcomes)
	}
}

func TestARewriteThatIsNotAcceptedChangesNothing(t *testing.T) {
	disk, refusal := storeWithSecret(), errors.New("no")
	err := Rewrite("store", Options{FS: disk}, withoutSecret, func(Reader) error { return refusal })
	if !errors.Is(err, refusal) || onDisk(disk, "gone") || !onDisk(disk, secret) {
		t.Errorf("got %v, and the disk\n%s", err, disk)
	}
}

func TestEachSampleCanBeRewritten(t *testing.T) {
	t.Parallel()
	for _, name := range must(vfs.Default.List("testdata")) {
		disk := sample(name)
		records := storedRecords(disk, "store")
		check(Rewrite("store", Options{FS: disk}, func(Record) bool { return true }, func(Reader) error { return nil }))
		for record := range records {
			// Those that no run names are left behind.
			if record.table == runParts.table || record.table == snapshotUses.table {
				delete(records, record)
			}
		}
		wantOpensWhole(t, disk, records)
	}
}
