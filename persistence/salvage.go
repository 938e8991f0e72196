package persistence

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/batchrepr"
	"github.com/cockroachdb/pebble/v2/vfs"
)

// Loss is a part of a store that could not be read. Records of those kinds
// that were written in that time may be missing, or as they were earlier.
type Loss struct {
	What string `json:"what"`
	// Kinds names tables. It is empty when they could be any.
	Kinds []string `json:"kinds"`
	// From is zero when it is not known.
	From time.Time `json:"from,omitzero"`
	To   time.Time `json:"to,omitzero"`
}

// Harm is what a salvage found.
type Harm struct {
	// Damage is why the store is refused. It is empty when every file is sound.
	Damage string `json:"damage,omitempty"`
	Losses []Loss `json:"unreadable"`
}

// Salvage copies the newest readable version of every record of the store in
// dir into a new store, and builds its indexes and counters. It needs no
// manifest, and changes nothing in dir. Records may refer to others that are lost.
func Salvage(dir, newDir string, options Options) (*Store, Harm, error) {
	options = options.withDefaults()
	source := &wreck{dir: dir, files: options.FS}
	if _, err := options.FS.Stat(options.FS.PathJoin(dir, "LOCK")); err == nil {
		lock, err := readerFS{options.FS}.Lock(options.FS.PathJoin(dir, "LOCK"))
		if err != nil {
			return nil, Harm{}, lockError(err)
		}
		defer lock.Close()
	}
	original, _, refusal := inspect(dir, Options{FS: unlockedFS{options.FS}})
	if refusal != nil && !errors.Is(refusal, ErrDamaged) {
		return nil, Harm{}, refusal
	}
	opened := refusal == nil
	if opened {
		defer original.Close()
		refusal = original.CheckFiles(context.Background(), 0)
	}
	refused, _ := errors.AsType[damageError](refusal)
	if refused.tablesMissing {
		source.losses = append(source.losses, Loss{What: "all that the missing files held, however old", To: source.modified(markFile)})
	}
	store, err := Open(newDir, options)
	if err != nil {
		return nil, Harm{}, err
	}
	err = Catch(func() {
		if refusal == nil {
			source.copyInto(store, currentVersions(original))
		} else {
			source.copyInto(store, source.readFiles(opened))
		}
		mendRunParts(store)
		for _, table := range tables {
			table.buildIndexes(store)
		}
		for _, next := range steps() {
			next.run(store)
		}
		store.resume()
	})
	if err != nil {
		return nil, Harm{}, errors.Join(err, store.Abandon())
	}
	damage, _ := Damage(refusal)
	return store, Harm{damage, source.losses}, nil
}

// unlockedFS is for a caller that holds the lock already.
type unlockedFS struct{ vfs.FS }

func (unlockedFS) Lock(string) (io.Closer, error) { return io.NopCloser(nil), nil }

// wreck is a store that is read file by file.
type wreck struct {
	dir    string
	files  vfs.FS
	losses []Loss
}

// version is one write of a key. Of two, that with the higher number is the newer.
type version struct {
	key, value []byte
	number     pebble.SeqNum
	kind       pebble.InternalKeyKind
}

// versions come in key order, and those of one key newest first.
type versions = iter.Seq[version]

func compareVersions(a, b version) int {
	return cmp.Or(bytes.Compare(a.key, b.key), cmp.Compare(b.number, a.number))
}

func currentVersions(r Reader) versions {
	return func(yield func(version) bool) {
		for _, table := range tables {
			for key, value := range table.entries(r, Range{}) {
				if !yield(version{key: key, value: value, kind: pebble.InternalKeyKindSet}) {
					return
				}
			}
		}
	}
}

// readFiles merges the logs and the table files, newest file first.
func (d *wreck) readFiles(opened bool) versions {
	names, err := d.files.List(d.dir)
	check(err)
	slices.SortFunc(names, func(a, b string) int { return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b)) })
	logged, lastWrite := d.readLogs(names)
	sources := []versions{slices.Values(logged)}
	for _, name := range slices.Backward(names) {
		if strings.HasSuffix(name, ".sst") {
			sources = append(sources, d.tableFile(d.files.PathJoin(d.dir, name)))
		}
	}
	if !opened {
		d.losses = append(d.losses, Loss{What: "whatever came after the last readable write", From: lastWrite, To: d.modified(markFile)})
	}
	return merge(sources)
}

func merge(sources []versions) versions {
	if len(sources) == 1 {
		return sources[0]
	}
	return func(yield func(version) bool) {
		nextOlder, stop := iter.Pull(merge(sources[len(sources)/2:]))
		defer stop()
		older, more := nextOlder()
		for newer := range merge(sources[:len(sources)/2]) {
			for ; more && compareVersions(older, newer) < 0; older, more = nextOlder() {
				if !yield(older) {
					return
				}
			}
			if !yield(newer) {
				return
			}
		}
		for more && yield(older) {
			older, more = nextOlder()
		}
	}
}

// readLogs also returns the time of the last commit that has one.
func (d *wreck) readLogs(names []string) (logged []version, lastWrite time.Time) {
	for _, name := range names {
		log, err := strconv.ParseUint(strings.TrimSuffix(name, ".log"), 10, 64)
		if err != nil {
			continue
		}
		content, err := readFile(d.files, d.files.PathJoin(d.dir, name))
		if err != nil {
			d.losses = append(d.losses, Loss{What: fmt.Sprintf("part of %s (%v)", name, err), From: lastWrite, To: d.modified(name)})
		}
		for skipped, commit := range logCommits(content, uint32(log)) {
			written, at := decodeCommit(commit)
			if len(skipped) > 0 {
				d.losses = append(d.losses, Loss{"part of " + name, tablesNamedIn(skipped), lastWrite, cmp.Or(at, d.modified(name))})
			}
			logged, lastWrite = append(logged, written...), cmp.Or(at, lastWrite)
		}
	}
	slices.SortFunc(logged, compareVersions)
	return logged, lastWrite
}

func decodeCommit(commit []byte) (written []version, at time.Time) {
	head, _ := batchrepr.ReadHeader(commit)
	for entries, number := batchrepr.Read(commit), head.SeqNum; ; number++ {
		kind, key, value, more, err := entries.Next()
		if !more || err != nil {
			return written, at
		}
		written = append(written, version{key, value, number, kind})
		if stamped := writtenAt(value); stamped.After(at) {
			at = stamped
		}
	}
}

// writtenAt is the latest time at which a record says that something happened to it.
func writtenAt(record []byte) time.Time {
	var stamps struct {
		At      time.Time `json:"at"`
		Created time.Time `json:"created_at"`
		Queued  time.Time `json:"queued_at"`
		Started time.Time `json:"started_at"`
		Updated time.Time `json:"updated_at"`
		Ended   time.Time `json:"ended_at"`
	}
	if json.Unmarshal(record, &stamps) != nil {
		return time.Time{}
	}
	return slices.MaxFunc([]time.Time{stamps.At, stamps.Created, stamps.Queued, stamps.Started, stamps.Updated, stamps.Ended}, time.Time.Compare)
}

func (d *wreck) modified(name string) time.Time {
	info, err := d.files.Stat(d.files.PathJoin(d.dir, name))
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

// tablesNamedIn finds keys in a commit that fails its checksum, since most of it is usually still there.
func tablesNamedIn(skipped []byte) []string {
	var names []string
	for _, key := range keyInCommit.FindAllSubmatch(skipped, -1) {
		names = append(names, string(key[1]))
	}
	return slices.DeleteFunc(TableNames(), func(name string) bool { return !slices.Contains(names, name) })
}

// keyInCommit matches a write's kind, its key's length and its table.
var keyInCommit = regexp.MustCompile(`(?s)[\x00\x01].{1,2}?([a-z_]+)/`)

// lostKeys records that a file's keys between two versions cannot be read. Either may be zero, for the file's end.
func (d *wreck) lostKeys(path string, before, after version) {
	name := d.files.PathBase(path)
	loss := Loss{What: "part of " + name, To: d.modified(name)}
	for _, table := range TableNames() {
		lower, upper := space(table).bounds(Range{})
		if bytes.Compare(before.key, upper) < 0 && (after.key == nil || bytes.Compare(lower, after.key) < 0) {
			loss.Kinds = append(loss.Kinds, table)
		}
	}
	// Index entries are built anew, so they are no loss.
	if len(loss.Kinds) == 0 {
		return
	}
	if len(loss.Kinds) == len(tables) {
		loss.Kinds = nil
	}
	d.losses = append(d.losses, loss)
}

var drawnID = regexp.MustCompile(`[_"]id":"([a-z_]+)-(\d{1,15})"`)

func (d *wreck) copyInto(store *Store, all versions) {
	byName := map[string]*table{}
	for _, table := range tables {
		byName[table.Name()] = table
	}
	out, lastIDs, unreadable := bulk{store.Batch()}, map[string]uint64{}, map[string]int{}
	var lastKey []byte
	for next := range all {
		if bytes.Equal(next.key, lastKey) {
			continue
		}
		lastKey = append(lastKey[:0], next.key...)
		name, _, _ := bytes.Cut(next.key, []byte("/"))
		table, isRecord := byName[string(name)]
		switch {
		case !isRecord, table == headers.table, next.kind != pebble.InternalKeyKindSet && next.kind != pebble.InternalKeyKindSetWithDelete:
		case !table.holds(next.key, next.value):
			unreadable[table.Name()]++
		default:
			check(out.next().batch().Set(next.key, next.value, nil))
			for _, id := range drawnID.FindAllSubmatch(next.value, -1) {
				number, _ := strconv.ParseUint(string(id[2]), 10, 64)
				lastIDs[string(id[1])] = max(lastIDs[string(id[1])], number)
			}
		}
	}
	// No id that a record has or refers to may be drawn again.
	out.finish()
	store.mustCommit(func(b *Batch) {
		for kind, last := range lastIDs {
			counters.Put(b, counter{Name: kind, Last: max(last, counters.GetOrZero(b, kind).Last)})
		}
	})
	for _, name := range slices.Sorted(maps.Keys(unreadable)) {
		d.losses = append(d.losses, Loss{What: fmt.Sprintf("%d stored values that make no sense", unreadable[name]), Kinds: []string{name}})
	}
}

// holds reports whether a value is a record of the table that belongs under this key.
func (t *table) holds(key, value []byte) bool {
	record := reflect.New(t.kind).Interface()
	return json.Unmarshal(value, record) == nil && bytes.Equal(key, t.encode(t.key(record)))
}
