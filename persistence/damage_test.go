package persistence

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cockroachdb/pebble/v2/vfs"

	"github.com/pippa-runtime/pippa/messages"
)

func grant(store *Store, ids ...int) {
	for _, id := range ids {
		commit(store, func(b *Batch) { Grants.Put(b, messages.Grant{ID: messages.GrantID(fmt.Sprint(id))}) })
	}
}

// newest returns the path of the store's newest file whose name holds part.
func newest(disk vfs.FS, part string) string {
	names := slices.DeleteFunc(must(disk.List("store")), func(name string) bool {
		return !strings.Contains(name, part) || strings.HasPrefix(name, "marker")
	})
	return "store/" + slices.Max(names)
}

func flip(disk vfs.FS, path string, at func(size int) int) {
	content := must(readFile(disk, path))
	flipped := at(len(content))
	file := must(disk.OpenReadWrite(path, vfs.WriteCategoryUnspecified))
	must(file.WriteAt([]byte{content[flipped] ^ 4}, int64(flipped)))
	check(file.Close())
}

func TestTheMarkFollowsCommitsOntoTheDisk(t *testing.T) {
	disk := vfs.NewCrashableMem()
	store := must(Open("store", Options{FS: disk}))
	defer store.Close()
	grant(store, 1, 2, 3)
	var afterCut *vfs.MemFS
	for deadline := time.Now().Add(time.Minute); afterCut == nil || readMark(afterCut, "store") < countCommits(store); {
		if time.Now().After(deadline) {
			t.Fatal("the mark never caught up")
		}
		time.Sleep(markPause)
		afterCut = disk.CrashClone(vfs.CrashCloneCfg{})
	}
	flip(afterCut, newest(afterCut, ".log"), func(size int) int { return size - 1 })
	if _, err := Open("store", Options{FS: afterCut}); !errors.Is(err, ErrDamaged) || !strings.Contains(err.Error(), "3 of the 4 writes") {
		t.Errorf("opening gave %v", err)
	}
}

// The newest log is whole here, so no number in it could tell.
func TestAFlushThatTheManifestForgotIsNoticed(t *testing.T) {
	disk := vfs.NewMem()
	store := must(Open("store", Options{FS: disk}))
	grant(store, 1)
	flushed := newest(disk, ".log")
	check(store.db.Flush())
	grant(store, 2)
	check(errors.Join(store.Abandon(), disk.RemoveAll(flushed)))
	flip(disk, newest(disk, "MANIFEST"), func(size int) int { return size - 1 })
	if _, err := Open("store", Options{FS: disk}); !errors.Is(err, ErrDamaged) {
		t.Errorf("opening gave %v", err)
	}
}

func TestAMissingTableFileIsNamedAndMayHaveHeldAnything(t *testing.T) {
	disk := vfs.NewMem()
	store := must(Open("store", Options{FS: disk}))
	grant(store, 1)
	check(store.Close())
	table := newest(disk, ".sst")
	check(disk.Remove(table))
	copied, harm, err := Salvage("store", "new", Options{FS: disk})
	check(errors.Join(err, copied.Close()))
	if loss := harm.Losses[0]; "store/"+harm.Damage != table+" is missing" || !strings.Contains(loss.What, "missing") || loss.Kinds != nil || !loss.From.IsZero() {
		t.Errorf("the salvage found %+v", harm)
	}
}

func TestPebbleGivesUpInOneLine(t *testing.T) {
	var told error
	logger := pebbleLogger{Options{Fatal: func(err error) { told = err }}}
	if Catch(func() { logger.Fatalf("no such file\n%s", "a stack trace") }) == nil || told.Error() != "no such file" {
		t.Errorf("the node was told %q", told)
	}
}

func TestACheckpointOfAStoreThatStartedWithNoLogIsWhole(t *testing.T) {
	disk := vfs.NewMem()
	store := must(Open("store", Options{FS: disk}))
	grant(store, 1)
	check(store.Close())
	for _, name := range must(disk.List("store")) {
		if strings.HasSuffix(name, ".log") {
			check(disk.Remove("store/" + name))
		}
	}
	store = must(Open("store", Options{FS: disk}))
	check(errors.Join(store.Checkpoint("copy"), store.Close()))
	copied := must(Open("copy", Options{FS: disk}))
	defer copied.Close()
	if !Grants.Has(copied, "1") {
		t.Error("the record is missing")
	}
}

func TestDamageThatARunningStoreMeetsStopsItAndTheNextStart(t *testing.T) {
	disk := vfs.NewMem()
	store := must(Open("store", Options{FS: disk}))
	// These do not compress, and make the store too large to be checked at every start.
	store.mustCommit(func(b *Batch) {
		noise, value := rand.NewChaCha8([32]byte{}), make([]byte, 1<<15)
		for i := range smallStore/len(value) + 1 {
			must(noise.Read(value))
			check(b.batch().Set(DeliveryBodies.encode(Key{i}), value, nil))
		}
	})
	check(store.Close())
	largest := slices.MaxFunc(must(disk.List("store")), func(a, b string) int {
		size := func(name string) int64 { return must(disk.Stat("store/" + name)).Size() }
		return strings.Count(a, ".sst")*int(size(a)) - strings.Count(b, ".sst")*int(size(b))
	})
	flip(disk, "store/"+largest, func(size int) int { return size / 2 })

	var fatal []error
	store = must(Open("store", Options{FS: disk, Fatal: func(err error) { fatal = append(fatal, err) }}))
	found := []error{store.CheckFiles(context.Background(), 0), store.Checkpoint("copy")}
	if _, err := disk.Stat("copy"); err == nil || len(fatal) > 0 {
		t.Errorf("a check left a copy, or stopped the store with %v", fatal)
	}
	found = append(found, store.Read(func() { DeliveryBodies.Count(store, Range{}) }))
	check(store.Abandon())
	_, refusal := Open("store", Options{FS: disk})
	want := "the store in store is damaged (" + largest + " fails its checksum) and was left untouched; " + DamageRemedy
	for i, err := range append(found, errors.Join(fatal...), refusal) {
		if !errors.Is(err, ErrDamaged) || err.Error() != want {
			t.Errorf("error %d is %v", i, err)
		}
	}
}
