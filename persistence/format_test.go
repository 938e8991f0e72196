package persistence

import (
	"encoding/json"
	"os"
	"reflect"
	"testing"
)

// rewrite reads a stored value into today's type, and encodes it again.
func (t *Table[V]) rewrite(value []byte) ([]byte, error) { return json.Marshal(t.decode(value)) }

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

// The sample is what a killed node left, with its last commit still in the log. It must never be made again:
// a later format gets a sample of its own.
func TestAStoreOfFormat1OpensWhole(t *testing.T) {
	const sampleTables, sampleRecords = 36, 204
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata/format-1")); err != nil {
		t.Fatal(err)
	}
	store, err := Open(dir, Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer store.Close()
	VerifyLayout(store, func(problem string) { t.Error(problem) })

	filled, records := map[string]bool{}, 0
	for _, table := range tables {
		for _, value := range table.entries(store, Range{}) {
			filled[table.Name()], records = true, records+1
			again, err := table.(interface{ rewrite([]byte) ([]byte, error) }).rewrite(value)
			var stored, now any
			if err != nil || json.Unmarshal(value, &stored) != nil || json.Unmarshal(again, &now) != nil || !keeps(now, stored) {
				t.Errorf("in %s, %s is read as %s (%v)", table.Name(), value, again, err)
			}
		}
	}
	if len(filled) != sampleTables || records != sampleRecords {
		t.Errorf("%d records were read from %d tables, want %d from %d", records, len(filled), sampleRecords, sampleTables)
	}
}
