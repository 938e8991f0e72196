package persistence

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/cockroachdb/pebble/v2/vfs"

	"github.com/pippa-runtime/pippa/messages"
)

func must[T any](value T, err error) T {
	check(err)
	return value
}

func commit(store *Store, write func(*Batch)) {
	b := store.Batch()
	write(b)
	check(b.Commit())
}

func problems(r Reader) (found []string) {
	VerifyLayout(r, func(problem string) { found = append(found, problem) })
	return found
}

func TestIndexesFollowTheirRecords(t *testing.T) {
	store := must(Open("store", Options{FS: vfs.NewMem()}))
	defer store.Close()
	commit(store, func(b *Batch) {
		for range 11 {
			Attention.Insert(b, messages.Attention{ID: NextID[messages.AttentionID](b, "need"), State: messages.AttentionOpen})
		}
		Attention.Put(b, messages.Attention{ID: "need-9", State: messages.AttentionCleared})
		Attention.Delete(b, "need-11")
	})
	var open []messages.AttentionID
	for item := range OpenAttention.Scan(store, Range{After: Key{"need-7"}}) {
		open = append(open, item.ID)
	}
	if !slices.Equal(open, []messages.AttentionID{"need-8", "need-10"}) || problems(store) != nil {
		t.Fatalf("open: %v; problems: %v", open, problems(store))
	}
	// Insert skips the read that would find the old index entries.
	commit(store, func(b *Batch) {
		Attention.Insert(b, messages.Attention{ID: "need-8", State: messages.AttentionCleared})
	})
	if problems(store) == nil {
		t.Error("a stale index entry went unnoticed")
	}
}

func TestACommitSurvivesAPowerCutAndTheFeedGoesOn(t *testing.T) {
	disk := vfs.NewCrashableMem()
	store := must(Open("store", Options{FS: disk}))
	commit(store, func(b *Batch) { AppendRow(b, messages.Row{Conversation: "a", Seq: 1}) })
	AppendRow(store.Batch(), messages.Row{Conversation: "never", Seq: 1})
	afterCut := disk.CrashClone(vfs.CrashCloneCfg{})
	check(store.Abandon())

	store = must(Open("store", Options{FS: afterCut}))
	defer store.Close()
	commit(store, func(b *Batch) { AppendRow(b, messages.Row{Conversation: "b", Seq: 1}) })
	fed := maps.Collect(Feed(store, 0, store.FeedPosition()))
	if len(fed) != 2 || fed[1].Conversation != "a" || fed[2].Conversation != "b" {
		t.Errorf("the feed holds %v", fed)
	}
}

func TestAFailedCommitNeverSpeaks(t *testing.T) {
	full := errors.New("full")
	store := must(Open("store", Options{FS: vfs.NewMem(), Around: func(*messages.Commit, func() error) error { return full }}))
	defer store.Close()
	b := store.Batch()
	Grants.Put(b, messages.Grant{ID: "g"})
	b.Then(func() { t.Error("spoke after a failed commit") })
	if err := b.Commit(); !errors.Is(err, full) || Grants.Has(store, "g") {
		t.Errorf("the commit gave %v", err)
	}
}

func contents(dir string) map[string]string {
	files := map[string]string{}
	for _, name := range must(fs.Glob(os.DirFS(dir), "*")) {
		files[name] = string(must(os.ReadFile(filepath.Join(dir, name))))
	}
	return files
}

func TestADamagedOrNewerStoreIsRefusedAndLeftUntouched(t *testing.T) {
	each := func(pattern string, harm func(path string) error) func(string) {
		return func(dir string) {
			for _, path := range must(filepath.Glob(filepath.Join(dir, pattern))) {
				check(harm(path))
			}
		}
	}
	garble := func(path string) error { return os.WriteFile(path, []byte(strings.Repeat("rubbish ", 500)), 0o600) }
	for name, c := range map[string]struct {
		harm func(dir string)
		want string
	}{
		"garbled manifest": {each("MANIFEST-*", garble), "damaged"},
		"no manifest":      {each("*MANIFEST-*", os.Remove), "damaged"},
		"garbled tables":   {each("*.sst", garble), "damaged"},
		"no tables":        {each("*.sst", os.Remove), "damaged"},
		"garbled log":      {each("*.log", garble), "damaged"},
		"newer": {func(dir string) {
			store := must(Open(dir, Options{}))
			commit(store, func(b *Batch) { headers.Put(b, header{Format: CurrentFormat + 1, Opens: 9}) })
			check(store.Close())
		}, "newer Pippa"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			// One life ends cleanly and leaves tables; the next is killed and leaves a log.
			for life, end := range []func(*Store) error{(*Store).Close, (*Store).Abandon} {
				store := must(Open(dir, Options{}))
				commit(store, func(b *Batch) { Grants.Put(b, messages.Grant{ID: messages.GrantID(fmt.Sprint(life))}) })
				check(end(store))
			}
			c.harm(dir)
			before := contents(dir)
			if _, err := Open(dir, Options{}); err == nil || !strings.Contains(err.Error(), c.want) {
				t.Errorf("opening gave %v", err)
			}
			if !maps.Equal(before, contents(dir)) {
				t.Error("the store was changed")
			}
		})
	}
}
