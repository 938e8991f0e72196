package persistence

import (
	"bytes"
	"errors"
	"io/fs"

	"github.com/cockroachdb/pebble/v2/vfs"
)

// Pebble's files keep what was overwritten or deleted for no set time. So what must
// leave the disk is left out of a new store, which then takes the old one's place.

// Record is any table's record, as its readers see it.
type Record struct {
	Table string
	Key   Key
	// Value points to the record.
	Value any
	// KeepsKey reports whether the record, as it has been changed, still belongs under its key. It must.
	KeepsKey func() bool
}

// Edit may change a record, and reports whether to keep it.
type Edit func(Record) (keep bool)

// Rehearse shows edit every record that [Rewrite] would, and writes nothing.
func Rehearse(r Reader, edit Edit) { editAll(r, edit, nil) }

func editAll(r Reader, edit Edit, out *bulk) {
	for _, table := range sortedTables() {
		// A run is edited with its parts in it, and writing it stores them under their new digests.
		if table != headers.table && table != runParts.table && table != snapshotUses.table {
			table.edit(r, edit, out)
		}
	}
}

func (t *table) edit(r Reader, edit Edit, out *bulk) {
	for key, value := range t.entries(r, Range{}) {
		record := t.decode(r, value)
		keepsKey := func() bool { return bytes.Equal(key, t.encode(t.key(record))) }
		if edit(Record{t.Name(), t.key(record), record, keepsKey}) && out != nil {
			t.insert(out.next(), record)
		}
	}
}

// Rewrite replaces the store in dir with one that has only the edited records, if accept passes it.
// After a crash at any point, the next [Open] finds one of the two whole. The search index is left to be built again.
func Rewrite(dir string, options Options, edit Edit, accept func(Reader) error) error {
	options = options.withDefaults()
	files := options.FS
	if err := FinishRewrite(files, dir); err != nil {
		return err
	}
	// This holds the lock. A store that is open for writing could make files after its directory has moved.
	old, head, err := inspect(dir, options)
	if err != nil {
		return err
	}
	defer old.Close()
	next, replaced := rewriteDirs(files, dir)
	if err := files.RemoveAll(next); err != nil {
		return err
	}
	fresh, err := Open(next, options)
	if err != nil {
		return errors.Join(err, files.RemoveAll(next))
	}
	unreadable := old.Read(func() {
		out := &bulk{fresh.Batch()}
		editAll(old, edit, out)
		out.finish()
		for _, owed := range head.pending() {
			owed.run(fresh)
		}
		err = accept(fresh)
	})
	if err := errors.Join(err, unreadable, fresh.Close(), syncDir(files, files.PathDir(dir))); err != nil {
		return errors.Join(err, files.RemoveAll(next))
	}
	if err := files.Rename(dir, replaced); err != nil {
		return errors.Join(err, files.RemoveAll(next))
	}
	return FinishRewrite(files, dir)
}

// rewriteDirs are where the new store is made, and where the old one goes once the new one is whole.
func rewriteDirs(files vfs.FS, dir string) (next, replaced string) {
	prefix := files.PathJoin(files.PathDir(dir), ".pippa-"+files.PathBase(dir))
	return prefix + "-next", prefix + "-replaced"
}

// FinishRewrite completes a [Rewrite] that has moved the old store away, and otherwise does nothing.
func FinishRewrite(files vfs.FS, dir string) error {
	next, replaced := rewriteDirs(files, dir)
	if _, err := files.Stat(replaced); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	parent := files.PathDir(dir)
	if _, err := files.Stat(dir); errors.Is(err, fs.ErrNotExist) {
		if err := syncDir(files, parent); err != nil {
			return err
		}
		if err := files.Rename(next, dir); err != nil {
			return err
		}
	}
	if err := syncDir(files, parent); err != nil {
		return err
	}
	return errors.Join(files.RemoveAll(replaced), syncDir(files, parent))
}
