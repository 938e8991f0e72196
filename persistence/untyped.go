package persistence

import (
	"bytes"
	"encoding/json"
	"fmt"
	"iter"
	"reflect"

	fastjson "github.com/segmentio/encoding/json"

	"github.com/pippa-runtime/pippa/messages"
)

// table does the work of a [Table]. Generic code is compiled once for each type
// of record, which would add megabytes, so here a record is a pointer in an interface.
type table struct {
	space
	writers writers
	kind    reflect.Type
	key     func(record any) Key
	indexes []*index
	// codec is nil for records that are stored as they are.
	codec codec
}

// codec stores a record in another shape than its readers see.
type codec interface {
	pack(b *Batch, key []byte, record any) any
	unpack(r Reader, value []byte) any
}

var tables []*table

// Name is the table's name, as in [messages.Change].
func (t *table) Name() string { return string(t.space) }

func (t *table) decode(r Reader, value []byte) any {
	if t.codec != nil {
		return t.codec.unpack(r, value)
	}
	record := reflect.New(t.kind).Interface()
	unmarshal(t.space, value, record)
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

// load returns nil if there is no such record.
func (t *table) load(r Reader, key []byte) (record any) {
	lookup(r, key, func(value []byte) { record = t.decode(r, value) })
	return record
}

// Has reports whether there is a record whose key has these parts.
func (t *table) Has(r Reader, key ...any) bool {
	return lookup(r, t.encode(key), func([]byte) {})
}

//go:noinline
func (t *table) scan(r Reader, selected Range) iter.Seq[any] {
	return func(yield func(any) bool) {
		count := 0
		for _, value := range t.entries(r, selected) {
			count++
			if !yield(t.decode(r, value)) || count == selected.Limit {
				return
			}
		}
	}
}

func (t *table) put(b *Batch, record any) {
	key := t.encode(t.key(record))
	var old any
	if len(t.indexes) > 0 {
		old = t.load(b, key)
	}
	t.write(b, key, old, record)
}

func (t *table) insert(b *Batch, record any) { t.write(b, t.encode(t.key(record)), nil, record) }

// Delete removes the record whose key has these parts, if there is one.
func (t *table) Delete(b *Batch, key ...any) {
	encoded := t.encode(key)
	if old := t.load(b, encoded); old != nil {
		t.write(b, encoded, old, nil)
	}
}

func (t *table) write(b *Batch, key []byte, old, record any) {
	t.checkWriter(b)
	b.keys = append(b.keys, key)
	for _, index := range t.indexes {
		was, is := index.entry(old), index.entry(record)
		if bytes.Equal(was, is) {
			continue
		}
		if was != nil {
			check(b.batch().Delete(was, nil))
			b.keys = append(b.keys, was)
		}
		if is != nil {
			check(b.batch().Set(is, key, nil))
			b.keys = append(b.keys, is)
		}
	}
	if record == nil {
		check(b.batch().Delete(key, nil))
		b.changes = append(b.changes, messages.Change{Table: t.Name(), Record: pointedTo(old), Deleted: true})
		return
	}
	stored := record
	if t.codec != nil {
		stored = t.codec.pack(b, key, record)
	}
	check(b.batch().Set(key, marshal(t.space, stored), nil))
	b.changes = append(b.changes, messages.Change{Table: t.Name(), Record: pointedTo(record)})
}

func pointedTo(record any) any { return reflect.ValueOf(record).Elem().Interface() }

// index does the work of an [Index].
type index struct {
	space
	table *table
	key   func(record any) (key Key, listed bool)
}

// entry is the record's key in the index, or nil if it is not listed there.
func (x *index) entry(record any) []byte {
	if record == nil {
		return nil
	}
	key, listed := x.key(record)
	if !listed {
		return nil
	}
	return x.encode(key, x.table.key(record))
}

//go:noinline
func (x *index) scan(r Reader, selected Range) iter.Seq[any] {
	return func(yield func(any) bool) {
		count := 0
		for entry, key := range x.entries(r, selected) {
			// The record may have moved on since the scan began.
			record := x.table.load(r, key)
			if !bytes.Equal(x.entry(record), entry) {
				continue
			}
			count++
			if !yield(record) || count == selected.Limit {
				return
			}
		}
	}
}
