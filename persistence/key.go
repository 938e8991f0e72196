package persistence

import (
	"encoding/binary"
	"fmt"
	"math"
	"reflect"
	"time"
	"unicode/utf8"
)

// Key is a tuple of strings, integers, booleans and times. Keys sort part by
// part, and a key's first parts select every key that starts with them.
// Strings sort by length first, so run-9 comes before run-10.
type Key []any

func (k Key) appendTo(out []byte) []byte {
	const signBit = 1 << 63
	for _, part := range k {
		if at, ok := part.(time.Time); ok {
			out = binary.BigEndian.AppendUint64(out, uint64(at.Unix())^signBit)
			out = binary.BigEndian.AppendUint32(out, uint32(at.Nanosecond()))
			continue
		}
		switch value := reflect.ValueOf(part); {
		case value.Kind() == reflect.String:
			text := value.String()
			if !utf8.ValidString(text) {
				// This is what the record's JSON holds, so the record gives the same key when it is read back.
				text = string([]rune(text))
			}
			out = binary.BigEndian.AppendUint16(out, uint16(min(len(text), math.MaxUint16)))
			out = append(out, text...)
		case value.CanUint():
			out = binary.BigEndian.AppendUint64(out, value.Uint())
		case value.CanInt():
			// Untyped constants arrive as int, and must find keys written unsigned.
			out = binary.BigEndian.AppendUint64(out, uint64(value.Int()))
		case value.Kind() == reflect.Bool && value.Bool():
			out = append(out, 1)
		case value.Kind() == reflect.Bool:
			out = append(out, 0)
		default:
			panic(fmt.Sprintf("persistence: a key cannot hold a %T", part))
		}
	}
	return out
}

// space is the range of keys that belongs to one table or index.
type space string

func (s space) encode(keys ...Key) []byte {
	out := append(append(make([]byte, 0, 96), s...), '/')
	for _, key := range keys {
		out = key.appendTo(out)
	}
	return out
}

// Range selects records in key order. The zero Range selects them all.
type Range struct {
	// Prefix fixes the key's first parts. The bounds below give the parts that follow it.
	Prefix Key
	// From and Through are inclusive; After and Before are exclusive.
	From, After     Key
	Through, Before Key
	Reverse         bool
	// Limit is the most records to return; zero means no limit.
	Limit int
}

// Under selects every record whose key starts with these parts.
func Under(parts ...any) Range { return Range{Prefix: parts} }

func (s space) bounds(r Range) (lower, upper []byte) {
	lower = s.encode(r.Prefix, r.From)
	if r.After != nil {
		lower = successor(s.encode(r.Prefix, r.After))
	}
	if r.Before != nil {
		return lower, s.encode(r.Prefix, r.Before)
	}
	return lower, successor(s.encode(r.Prefix, r.Through))
}

// successor is the first key that does not start with prefix. It reuses
// prefix, whose space name guarantees a byte that can be raised.
func successor(prefix []byte) []byte {
	end := len(prefix) - 1
	for prefix[end] == math.MaxUint8 {
		end--
	}
	prefix[end]++
	return prefix[:end+1]
}
