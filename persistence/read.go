package persistence

import (
	"bytes"
	"errors"
	"fmt"
	"iter"

	"github.com/cockroachdb/pebble/v2"
)

// Reader is a [Store], a [Snapshot], or a [Batch] with its own writes laid over the store.
// None returns what another commit has not yet synced: it waits for that sync.
type Reader interface {
	source() pebble.Reader
	// unsynced is asked after the source, so that it lists every unsynced commit that the source showed.
	unsynced() pendingSyncs
}

// Failure is the panic raised when the store cannot be read. Nobody can act
// sensibly on half a store, so reads do not return errors: an actor's failure
// stops the node, and other callers use [Catch].
type Failure struct{ Err error }

func (f Failure) Error() string { return "the store cannot be read: " + f.Err.Error() }

func (f Failure) Unwrap() error { return f.Err }

// Catch runs read and returns the [Failure] that it raised, if any.
func Catch(read func()) (err error) {
	defer func() {
		switch raised := recover().(type) {
		case nil:
		case Failure:
			err = raised
		default:
			panic(raised)
		}
	}()
	read()
	return nil
}

func check(err error) {
	if err != nil {
		panic(Failure{err})
	}
}

// lookup calls use with the key's value, which is valid only during the call.
func lookup(r Reader, key []byte, use func(value []byte)) bool {
	value, closer, err := r.source().Get(key)
	found := !errors.Is(err, pebble.ErrNotFound)
	if found {
		check(err)
		defer func() { check(closer.Close()) }()
	}
	r.unsynced().await(key, key)
	if found {
		use(value)
	}
	return found
}

// entries yields raw keys and values, each valid only until the next. It ignores the range's limit.
//
// Scans are kept out of line: a copy at each caller adds megabytes to the binary.
//
//go:noinline
func (s space) entries(r Reader, selected Range) iter.Seq2[[]byte, []byte] {
	return func(yield func(key, value []byte) bool) {
		s.announceScan(r, selected)
		lower, upper := s.bounds(selected)
		if bytes.Compare(lower, upper) >= 0 {
			return
		}
		cursor, err := r.source().NewIter(&pebble.IterOptions{LowerBound: lower, UpperBound: upper})
		check(err)
		defer func() { check(cursor.Close()) }()
		r.unsynced().await(lower, upper)
		first, next := cursor.First, cursor.Next
		if selected.Reverse {
			first, next = cursor.Last, cursor.Prev
		}
		for ok := first(); ok; ok = next() {
			keepPace(r)
			value, err := cursor.ValueAndErr()
			if err != nil {
				check(fmt.Errorf("%s: %w", s, err))
			}
			if !yield(cursor.Key(), value) {
				return
			}
		}
	}
}

func (s space) announceScan(r Reader, selected Range) {
	if b, ok := r.(*Batch); ok {
		r = b.store
	}
	if store, ok := r.(*Store); ok && store.scanning != nil {
		store.scanning(string(s), selected)
	}
}

// Count returns how many records the range selects, without decoding them.
func (s space) Count(r Reader, selected Range) int {
	count := 0
	for range s.entries(r, selected) {
		count++
		if count == selected.Limit {
			break
		}
	}
	return count
}

// First returns the first record of a scan.
func First[V any](scan iter.Seq[V]) (V, bool) {
	for record := range scan {
		return record, true
	}
	var none V
	return none, false
}
