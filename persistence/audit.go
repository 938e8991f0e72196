package persistence

import (
	"bytes"
	"encoding/json"
	"fmt"
	"iter"
	"slices"
	"strings"
)

// TableNames lists every table, in order.
func TableNames() []string {
	var names []string
	for _, table := range sortedTables() {
		names = append(names, table.Name())
	}
	return names
}

func sortedTables() []*table {
	return slices.SortedFunc(slices.Values(tables), func(a, b *table) int {
		return strings.Compare(a.Name(), b.Name())
	})
}

// Records yields every record as its table's name and its JSON, which is
// valid only until the next.
func Records(r Reader) iter.Seq2[string, json.RawMessage] {
	return func(yield func(string, json.RawMessage) bool) {
		for _, table := range sortedTables() {
			// Each run is shown with its parts.
			if table == runParts.table || table == snapshotUses.table {
				continue
			}
			for _, value := range table.entries(r, Range{}) {
				if !yield(table.Name(), table.export(r, value)) {
					return
				}
			}
		}
	}
}

func (t *table) export(r Reader, value []byte) []byte {
	if t.codec == nil {
		return value
	}
	return marshal(t.space, t.decode(r, value))
}

// VerifyLayout checks that every record decodes and sits under its own key,
// and that every index that is built lists exactly what it should.
func VerifyLayout(r Reader, problem func(string)) {
	var head header
	if err := Catch(func() { head = headers.GetOrZero(r) }); err != nil {
		problem(err.Error())
		return
	}
	for _, table := range sortedTables() {
		if err := Catch(func() { table.verify(r, head, problem) }); err != nil {
			problem(err.Error())
		}
	}
}

func (t *table) verify(r Reader, head header, problem func(string)) {
	listed := make([]int, len(t.indexes))
	for key, value := range t.entries(r, Range{}) {
		record := t.decode(r, value)
		if !bytes.Equal(key, t.encode(t.key(record))) {
			problem(fmt.Sprintf("%s %v is stored under another key", t.space, t.key(record)))
		}
		for i, index := range t.indexes {
			entry := index.entry(record)
			if entry == nil || !head.done(string(index.space)) {
				continue
			}
			if lookup(r, entry, func([]byte) {}) {
				listed[i]++
			} else {
				problem(fmt.Sprintf("%s %v is missing from %s", t.space, t.key(record), index.space))
			}
		}
	}
	for i, index := range t.indexes {
		if stale := index.Count(r, Range{}) - listed[i]; stale > 0 && head.done(string(index.space)) {
			problem(fmt.Sprintf("%s has %d entries that match no record", index.space, stale))
		}
	}
}
