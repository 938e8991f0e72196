package persistence

import (
	"encoding"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cockroachdb/pebble/v2/vfs"
	"pgregory.net/rapid"

	"github.com/pippa-runtime/pippa/internal/testkit/property"
	"github.com/pippa-runtime/pippa/messages"
)

// Records are made by reflection, so a new table or field is covered as it is declared.
func TestWhatATableAcceptsReadsBack(t *testing.T) {
	for _, table := range tables {
		t.Run(table.Name(), func(t *testing.T) {
			t.Parallel()
			store := must(Open("store", Options{FS: vfs.NewMem()}))
			defer store.Close()
			property.Check(t, func(t *rapid.T) {
				table.roundTrip(t, store.Batch())
			})
		})
	}
}

func (t *table) roundTrip(test *rapid.T, b *Batch) {
	record := reflect.New(t.kind).Interface()
	fill(test, reflect.ValueOf(record).Elem(), 0)
	t.put(b, record)
	read := t.load(b, t.encode(t.key(record)))
	if read == nil || !same(reflect.ValueOf(record).Elem(), reflect.ValueOf(read).Elem()) {
		test.Fatalf("%+v was read back as %+v", record, read)
	}
	t.verify(b, newHeader(), func(problem string) { test.Fatal(problem) })
	t.Delete(b, t.key(read)...)
	if t.Has(b, t.key(record)...) {
		test.Fatalf("%+v cannot be deleted by its own key", read)
	}
}

var (
	oddText = rapid.SampledFrom([]string{
		"", "a", "\x00", "a\x00b", "\xff", "caf\xe9", "\xed\xa0\x80", "\uFFFD", "\u2028", `"\/<&`, "한😀", " A\r\n", "null",
		// These put a record in the indexes.
		"open", "queued", "user", "report", "owner", "master", "cron:job:a", "app:a:b",
	})
	// parsedText is what people might type for a value that has a parser.
	parsedText = rapid.SampledFrom([]string{
		"0s", "1ns", "90s", "1h0m0.5s", "30d", "1d1ns", "36500d", "36500d1h", "36500d876000h", "876000h", "CHIEF", "null",
	})
	oddTime = rapid.SampledFrom([]time.Time{
		{}, time.Unix(0, 0), time.Unix(-1, 1), time.Date(0, 1, 1, 0, 0, 0, 0, time.UTC),
		time.Date(9999, 12, 31, 23, 59, 59, 999999999, time.UTC), time.Date(2027, 3, 1, 9, 0, 0, 1, time.FixedZone("", -12*3600)),
	})
)

func fill(t *rapid.T, value reflect.Value, depth int) {
	switch into := value.Addr().Interface().(type) {
	case *time.Time:
		*into = oddTime.Draw(t, "time")
		return
	case *json.RawMessage:
		*into = json.RawMessage(`{"a":[1,"\u0000"]}`)
		return
	case json.Unmarshaler, encoding.TextUnmarshaler:
		// What the parser refuses was never accepted.
		if json.Unmarshal(must(json.Marshal(parsedText.Draw(t, "typed"))), into) != nil {
			value.SetZero()
		}
		return
	}
	const deepest = 4
	switch kind := value.Kind(); {
	case kind == reflect.String:
		value.SetString(oddText.Draw(t, "text"))
	case kind == reflect.Bool:
		value.SetBool(rapid.Bool().Draw(t, "flag"))
	case value.CanInt():
		value.SetInt(rapid.Int64().Draw(t, "number"))
	case value.CanUint():
		value.SetUint(rapid.Uint64().Draw(t, "count"))
	case value.CanFloat():
		value.SetFloat(rapid.Float64().Draw(t, "amount"))
	case kind == reflect.Struct:
		for field, member := range value.Fields() {
			if member.CanSet() && field.Tag.Get("json") != "-" {
				fill(t, member, depth)
			}
		}
	case depth == deepest || !rapid.Bool().Draw(t, "present"):
	case kind == reflect.Pointer:
		value.Set(reflect.New(value.Type().Elem()))
		fill(t, value.Elem(), depth+1)
	case kind == reflect.Slice:
		value.Set(reflect.MakeSlice(value.Type(), 1, 1))
		fill(t, value.Index(0), depth+1)
	case kind == reflect.Map:
		key, entry := reflect.New(value.Type().Key()).Elem(), reflect.New(value.Type().Elem()).Elem()
		fill(t, key, depth+1)
		fill(t, entry, depth+1)
		value.Set(reflect.MakeMap(value.Type()))
		value.SetMapIndex(key, entry)
	default:
		t.Fatalf("a stored %s may not read back as what it was", value.Type())
	}
}

// same allows for one change: a byte that is not UTF-8 reads back as U+FFFD.
func same(wrote, read reflect.Value) bool {
	if wrote.Type() == reflect.TypeFor[time.Time]() && wrote.CanInterface() {
		return wrote.Interface().(time.Time).Equal(read.Interface().(time.Time))
	}
	switch kind := wrote.Kind(); {
	case kind == reflect.String:
		return slices.Equal([]rune(wrote.String()), []rune(read.String()))
	case kind == reflect.Pointer && !wrote.IsNil() && !read.IsNil():
		return same(wrote.Elem(), read.Elem())
	case kind == reflect.Pointer && wrote.Elem().Kind() == reflect.Slice:
		// JSON has one null, for no list and for a list that is nil.
		return wrote.Elem().IsNil()
	case kind == reflect.Struct:
		return everyOne(wrote.NumField(), func(i int) bool { return same(wrote.Field(i), read.Field(i)) })
	case kind == reflect.Slice:
		return wrote.Len() == read.Len() && everyOne(wrote.Len(), func(i int) bool { return same(wrote.Index(i), read.Index(i)) })
	case kind == reflect.Map:
		was, is := wrote.MapRange(), read.MapRange()
		return wrote.Len() == read.Len() && (!was.Next() || is.Next() && same(was.Key(), is.Key()) && same(was.Value(), is.Value()))
	default:
		return wrote.IsZero() && read.IsZero() || wrote.Equal(read)
	}
}

func everyOne(count int, holds func(int) bool) bool {
	for i := range count {
		if !holds(i) {
			return false
		}
	}
	return true
}

func TestAValueThatWouldNotReadBackIsNeverStored(t *testing.T) {
	store := must(Open("store", Options{FS: vfs.NewMem()}))
	defer store.Close()
	for _, record := range []messages.JobRecord{
		{Job: messages.Job{Timeout: -1}},
		{Job: messages.Job{Timeout: 1<<63 - 1}},
		{Anchor: time.Date(10000, 1, 1, 0, 0, 0, 0, time.UTC)},
	} {
		func() {
			defer func() {
				if raised := recover(); !strings.Contains(fmt.Sprint(raised), "cannot encode") {
					t.Errorf("%+v gave %v", record, raised)
				}
			}()
			Jobs.Put(store.Batch(), record)
		}()
	}
}
