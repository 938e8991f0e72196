package persistence

import (
	"encoding/json"
	"maps"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/cockroachdb/pebble/v2/vfs"
)

// keeps reports whether all that was stored is still there. A later format may add fields.
func keeps(now, stored any) bool {
	switch stored := stored.(type) {
	case map[string]any:
		fields, _ := now.(map[string]any)
		for name, value := range stored {
			if !keeps(fields[name], value) {
				return false
			}
		}
		return true
	case []any:
		entries, _ := now.([]any)
		for i, entry := range stored {
			if i >= len(entries) || !keeps(entries[i], entry) {
				return false
			}
		}
		return true
	default:
		return reflect.DeepEqual(now, stored)
	}
}

// sample returns a disk whose "store" is a copy of one in testdata. Each is what a killed node left, with
// its last commit still in the log, and must never be made again: a later format gets a sample of its own.
func sample(name string) *vfs.MemFS {
	disk := vfs.NewCrashableMem()
	must(vfs.Clone(vfs.Default, disk, "testdata/"+name, "store", vfs.CloneSync))
	check(syncDir(disk, "."))
	return disk
}

type storedRecord struct {
	table *table
	key   string
}

// storedRecords leaves out the header, which a migration rewrites.
func storedRecords(disk vfs.FS, dir string) map[storedRecord]string {
	store := must(Open(dir, Options{FS: disk, ReadOnly: true}))
	defer store.Close()
	records := map[storedRecord]string{}
	for _, table := range tables {
		for key, value := range table.entries(store, Range{}) {
			if table != headers.table {
				records[storedRecord{table, string(key)}] = string(value)
			}
		}
	}
	return records
}

// wantOpensWhole opens the disk's store for writing, and wants every one of the records to read as it was stored.
func wantOpensWhole(t *testing.T, disk vfs.FS, records map[storedRecord]string) {
	t.Helper()
	store := must(Open("store", Options{FS: disk}))
	defer store.Close()
	if head := headers.MustGet(store); head.Format != CurrentFormat || !Migrated(store) {
		t.Errorf("the header is %+v", head)
	}
	VerifyLayout(store, func(problem string) { t.Error(problem) })
	for record, value := range records {
		var again []byte
		lookup(store, []byte(record.key), func(migrated []byte) {
			again = marshal(record.table.space, record.table.decode(store, migrated))
			if record.table == Runs.table && strings.Contains(value, `"def":`) {
				// This run was stored without its parts, so it is compared without them.
				var run storedRun
				unmarshal("run", migrated, &run)
				again = marshal("run", run)
			}
		})
		if string(again) == value {
			continue
		}
		var stored, now any
		if json.Unmarshal([]byte(value), &stored) != nil || json.Unmarshal(again, &now) != nil || !keeps(now, stored) {
			t.Errorf("in %s, %s is read as %s", record.table.Name(), value, again)
		}
	}
}

func TestAStoreOfFormat1OpensWhole(t *testing.T) {
	const sampleTables, sampleRecords = 35, 203
	disk := sample("format-1")
	records, filled := storedRecords(disk, "store"), map[*table]bool{}
	for record := range records {
		filled[record.table] = true
	}
	if len(filled) != sampleTables || len(records) != sampleRecords {
		t.Errorf("%d records were read from %d tables, want %d from %d", len(records), len(filled), sampleRecords, sampleTables)
	}
	unmigrated := must(Open("store", Options{FS: disk, ReadOnly: true}))
	if found := problems(unmigrated); found != nil || Migrated(unmigrated) {
		t.Errorf("before its migration the store has the problems %v", found)
	}
	check(unmigrated.Close())
	wantOpensWhole(t, disk, records)
	wantFormat1(t, disk, Format1Copy("store"), records)
}

// A sample of format 2 is written by TestWriteTheSample in cmd/pippa.
func TestEachLaterSampleOpensWhole(t *testing.T) {
	for _, later := range must(os.ReadDir("testdata"))[1:] {
		disk := sample(later.Name())
		wantOpensWhole(t, disk, storedRecords(disk, "store"))
	}
}

func wantFormat1(t *testing.T, disk vfs.FS, dir string, records map[storedRecord]string) {
	t.Helper()
	store := must(Open(dir, Options{FS: disk, ReadOnly: true}))
	head := headers.MustGet(store)
	check(store.Close())
	if head.Format != 1 || !maps.Equal(storedRecords(disk, dir), records) {
		t.Errorf("%s has the header %+v, or other records than the sample", dir, head)
	}
}

func TestAMigrationSurvivesACrashAtEachStep(t *testing.T) {
	t.Parallel()
	disk := sample("format-1")
	records := storedRecords(disk, "store")
	power := watchForCuts(disk)
	check(must(Open("store", Options{FS: power})).Abandon())
	if len(power.cuts) < 30 {
		t.Fatalf("the migration left only %d different disks", len(power.cuts))
	}
	for _, cut := range power.cuts {
		wantOpensWhole(t, cut, records)
		wantFormat1(t, cut, Format1Copy("store"), records)
	}
}
