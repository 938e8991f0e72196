package persistence

import (
	"bytes"
	"encoding/json"
	"fmt"
	"iter"

	fastjson "github.com/segmentio/encoding/json"

	"github.com/pippa-runtime/pippa/messages"
)

// Table holds records of one type as JSON, each under a key made from the
// record. Names and keys are part of the store's format.
type Table[V any] struct {
	space
	writers writers
	key     func(V) Key
	indexes []*Index[V]
	// codec is nil for records that are stored as they are.
	codec codec[V]
}

// codec stores a record in another shape than its readers see.
type codec[V any] interface {
	pack(b *Batch, key []byte, record V) any
	unpack(r Reader, value []byte) V
}

// anyTable is what export and verify need from a table of any type.
type anyTable interface {
	Name() string
	entries(Reader, Range) iter.Seq2[[]byte, []byte]
	verify(r Reader, head header, problem func(string))
	export(r Reader, value []byte) []byte
	holds(key, value []byte) bool
	edit(Reader, Edit, *bulk)
	indexSteps() []step
	buildIndexes(*Store)
}

var tables []anyTable

func newTable[V any](name string, by writers, key func(V) Key) *Table[V] {
	table := &Table[V]{space: space(name), writers: by, key: key}
	tables = append(tables, table)
	return table
}

// Name is the table's name, as in [messages.Change].
func (t *Table[V]) Name() string { return string(t.space) }

func (t *Table[V]) packedBy(c codec[V]) *Table[V] {
	t.codec = c
	return t
}

func (t *Table[V]) decode(r Reader, value []byte) (record V) {
	if t.codec != nil {
		return t.codec.unpack(r, value)
	}
	unmarshal(t.space, value, &record)
	return record
}

// unmarshal uses a decoder that is several times quicker than the standard one. Its encoder lacks omitzero.
func unmarshal(table space, value []byte, record any) {
	if err := fastjson.Unmarshal(value, record); err != nil {
		check(fmt.Errorf("a record of %s is %w: %w", table, ErrDamaged, err))
	}
}

func marshal(table space, record any) []byte {
	value, err := json.Marshal(record)
	if err != nil {
		panic(fmt.Errorf("persistence: cannot encode a record of %s: %w", table, err))
	}
	return value
}

func (t *Table[V]) load(r Reader, key []byte) (record V, found bool) {
	found = lookup(r, key, func(value []byte) { record = t.decode(r, value) })
	return record, found
}

// Get returns the record whose key has these parts.
func (t *Table[V]) Get(r Reader, key ...any) (V, bool) { return t.load(r, t.encode(key)) }

// MustGet is Get for a record that another one refers to. Its absence is a bug, and panics.
func (t *Table[V]) MustGet(r Reader, key ...any) V {
	record, found := t.Get(r, key...)
	if !found {
		panic(fmt.Errorf("persistence: %s %v is missing", t.space, key))
	}
	return record
}

// GetOrZero is Get for a record whose zero value stands for "none yet".
func (t *Table[V]) GetOrZero(r Reader, key ...any) V {
	record, _ := t.Get(r, key...)
	return record
}

// Has reports whether there is a record whose key has these parts.
func (t *Table[V]) Has(r Reader, key ...any) bool {
	return lookup(r, t.encode(key), func([]byte) {})
}

// Scan yields the selected records in key order.
//
//go:noinline
func (t *Table[V]) Scan(r Reader, selected Range) iter.Seq[V] {
	return func(yield func(V) bool) {
		count := 0
		for _, value := range t.entries(r, selected) {
			count++
			if !yield(t.decode(r, value)) || count == selected.Limit {
				return
			}
		}
	}
}

// Put writes the record and keeps the table's indexes true. Subscribers see
// the record after the commit, so the caller must not change what it points to.
func (t *Table[V]) Put(b *Batch, record V) {
	key := t.encode(t.key(record))
	var old *V
	if len(t.indexes) > 0 {
		if stored, found := t.load(b, key); found {
			old = &stored
		}
	}
	t.write(b, key, old, &record)
}

// Insert is Put for a record whose key is known to be new. It saves a read.
func (t *Table[V]) Insert(b *Batch, record V) {
	t.write(b, t.encode(t.key(record)), nil, &record)
}

// Delete removes the record whose key has these parts, if there is one.
func (t *Table[V]) Delete(b *Batch, key ...any) {
	encoded := t.encode(key)
	if old, found := t.load(b, encoded); found {
		t.write(b, encoded, &old, nil)
	}
}

// Remove is Delete for a caller that has the record.
func (t *Table[V]) Remove(b *Batch, record V) { t.Delete(b, t.key(record)...) }

func (t *Table[V]) write(b *Batch, key []byte, old, record *V) {
	t.checkWriter(b)
	b.keys = append(b.keys, key)
	for _, index := range t.indexes {
		was, is := index.entry(old), index.entry(record)
		if bytes.Equal(was, is) {
			continue
		}
		if was != nil {
			check(b.batch.Delete(was, nil))
			b.keys = append(b.keys, was)
		}
		if is != nil {
			check(b.batch.Set(is, key, nil))
			b.keys = append(b.keys, is)
		}
	}
	if record == nil {
		check(b.batch.Delete(key, nil))
		b.changes = append(b.changes, messages.Change{Table: t.Name(), Record: *old, Deleted: true})
		return
	}
	var stored any = record
	if t.codec != nil {
		stored = t.codec.pack(b, key, *record)
	}
	check(b.batch.Set(key, marshal(t.space, stored), nil))
	b.changes = append(b.changes, messages.Change{Table: t.Name(), Record: *record})
}

// Index orders some of a table's records by another key, then by their own.
type Index[V any] struct {
	space
	table *Table[V]
	key   func(V) (key Key, listed bool)
}

func newIndex[V any](table *Table[V], name string, key func(V) (Key, bool)) *Index[V] {
	index := &Index[V]{space: table.space + "." + space(name), table: table, key: key}
	table.indexes = append(table.indexes, index)
	return index
}

// entry is the record's key in the index, or nil if it is not listed there.
func (x *Index[V]) entry(record *V) []byte {
	if record == nil {
		return nil
	}
	key, listed := x.key(*record)
	if !listed {
		return nil
	}
	return x.encode(key, x.table.key(*record))
}

// Scan yields the selected records in the index's order.
//
//go:noinline
func (x *Index[V]) Scan(r Reader, selected Range) iter.Seq[V] {
	return func(yield func(V) bool) {
		count := 0
		for entry, key := range x.entries(r, selected) {
			// The record may have moved on since the scan began.
			record, found := x.table.load(r, key)
			if !found || !bytes.Equal(x.entry(&record), entry) {
				continue
			}
			count++
			if !yield(record) || count == selected.Limit {
				return
			}
		}
	}
}
