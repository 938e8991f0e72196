package persistence

import (
	"crypto/sha256"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"github.com/cockroachdb/pebble/v2/vfs"
	"github.com/cockroachdb/pebble/v2/vfs/errorfs"

	"github.com/pippa-runtime/pippa/messages"
)

// powerCuts is a disk that collects what a power cut could leave of it, at each change.
type powerCuts struct {
	vfs.FS
	mu   sync.Mutex
	seen map[string]bool
	cuts []*vfs.MemFS
}

// A cut keeps none, half or all of what was not synced. Chance would seldom find the
// worst case, so a file that is created or removed also overtakes all that was not synced.
func watchForCuts(disk *vfs.MemFS) *powerCuts {
	power := &powerCuts{seen: map[string]bool{}}
	chance, changes := rand.New(rand.NewPCG(1, 2)), 0
	power.FS = errorfs.Wrap(disk, errorfs.InjectorFunc(func(op errorfs.Op) error {
		if op.Kind.ReadOrWrite() != errorfs.OpIsWrite {
			return nil
		}
		power.mu.Lock()
		defer power.mu.Unlock()
		changes++
		power.add(disk.CrashClone(vfs.CrashCloneCfg{UnsyncedDataPercent: 50 * (changes % 3), RNG: chance}))
		overtaken := disk.CrashClone(vfs.CrashCloneCfg{})
		if op.Kind == errorfs.OpCreate && writeFile(overtaken, op.Path, nil) == nil || op.Kind == errorfs.OpRemove && overtaken.Remove(op.Path) == nil {
			power.add(overtaken)
		}
		return nil
	}))
	return power
}

// add passes over a disk that is the same as an earlier one.
func (p *powerCuts) add(cut *vfs.MemFS) {
	digest := sha256.New()
	writeTree(digest, cut, "")
	if sum := string(digest.Sum(nil)); !p.seen[sum] {
		p.seen[sum], p.cuts = true, append(p.cuts, cut)
	}
}

func writeTree(out io.Writer, disk vfs.FS, dir string) {
	for _, name := range slices.Sorted(slices.Values(must(disk.List(dir)))) {
		path := disk.PathJoin(dir, name)
		info := must(disk.Stat(path))
		must(fmt.Fprintln(out, path, info.Size()))
		if info.IsDir() {
			writeTree(out, disk, path)
		} else {
			must(out.Write(must(readFile(disk, path))))
		}
	}
}

func TestAPowerCutIsNeverTakenForDamage(t *testing.T) {
	t.Parallel()
	power := watchForCuts(vfs.NewCrashableMem())
	// acknowledged[id] is how many disks had been collected when that commit returned.
	var acknowledged []int
	for _, stop := range []func(*Store) error{(*Store).Abandon, (*Store).Close, (*Store).Close} {
		store := must(Open("store", Options{FS: power}))
		grant(store, len(acknowledged))
		power.mu.Lock()
		acknowledged = append(acknowledged, len(power.cuts))
		power.mu.Unlock()
		check(stop(store))
	}
	for i, cut := range power.cuts {
		store, err := Open("store", Options{FS: cut})
		if err != nil {
			t.Fatalf("%v, on the disk\n%s", err, cut)
		}
		for id, since := range acknowledged {
			if i >= since && !Grants.Has(store, messages.GrantID(fmt.Sprint(id))) {
				t.Errorf("commit %d is lost from the disk\n%s", id, cut)
			}
		}
		check(store.Abandon())
	}
}
