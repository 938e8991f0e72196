package persistence

import (
	"fmt"
	"iter"
	"reflect"
)

// Table holds records of one type as JSON, each under a key made from the
// record. Names and keys are part of the store's format.
type Table[V any] struct{ *table }

func newTable[V any](name string, by writers, key func(V) Key) *Table[V] {
	untyped := &table{space: space(name), writers: by, kind: reflect.TypeFor[V](), key: func(record any) Key { return key(*record.(*V)) }}
	tables = append(tables, untyped)
	return &Table[V]{untyped}
}

func (t *Table[V]) packedBy(c codec) *Table[V] {
	t.codec = c
	return t
}

// Get returns the record whose key has these parts.
func (t *Table[V]) Get(r Reader, key ...any) (record V, found bool) {
	stored, found := t.load(r, t.encode(key)).(*V)
	if found {
		record = *stored
	}
	return record, found
}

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

// Scan yields the selected records in key order.
func (t *Table[V]) Scan(r Reader, selected Range) iter.Seq[V] { return typed[V](t.scan(r, selected)) }

// typed is kept out of line: a copy at each caller adds megabytes to the binary.
//
//go:noinline
func typed[V any](records iter.Seq[any]) iter.Seq[V] {
	return func(yield func(V) bool) { records(func(record any) bool { return yield(*record.(*V)) }) }
}

// Put writes the record and keeps the table's indexes true. Subscribers see
// the record after the commit, so the caller must not change what it points to.
func (t *Table[V]) Put(b *Batch, record V) { t.put(b, &record) }

// Insert is Put for a record whose key is known to be new. It saves a read.
func (t *Table[V]) Insert(b *Batch, record V) { t.insert(b, &record) }

// Replace is Put for a caller that has the stored record, or one that every index lists in the same place. It saves a read.
func (t *Table[V]) Replace(b *Batch, stored, record V) {
	t.write(b, t.encode(t.key(&record)), &stored, &record)
}

// Remove is Delete for a caller that has the record.
func (t *Table[V]) Remove(b *Batch, record V) { t.Delete(b, t.key(&record)...) }

// Index orders some of a table's records by another key, then by their own.
type Index[V any] struct{ *index }

func newIndex[V any](of *Table[V], name string, key func(V) (Key, bool)) *Index[V] {
	untyped := &index{space: of.space + "." + space(name), table: of.table, key: func(record any) (Key, bool) { return key(*record.(*V)) }}
	of.indexes = append(of.indexes, untyped)
	return &Index[V]{untyped}
}

// Scan yields the selected records in the index's order.
func (x *Index[V]) Scan(r Reader, selected Range) iter.Seq[V] { return typed[V](x.scan(r, selected)) }
