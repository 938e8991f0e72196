package persistence

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/pippa-runtime/pippa/messages"
)

// A step brings records that an earlier format stored up to date. Each runs
// once, at start, after any new index is built. One that a crash cuts short
// runs again from its beginning, so it must be harmless to repeat.
type step struct {
	name string
	run  func(*Store)
}

// steps run in order. A new index needs none, and nor does a new table that starts empty.
func steps() []step {
	return []step{
		{"share-run-parts", shareRunParts},
	}
}

// header is the record that every store has.
type header struct {
	Format int `json:"format"`
	// Opens is format 1's count of starts, which it also kept in opensFile.
	Opens int `json:"opens"`
	// Done names the indexes that are built and the steps that have run.
	Done []string `json:"done,omitempty"`
}

// format1Indexes are built in every store of that format, whose header does not list them.
var format1Indexes = []string{
	"attention.age", "attention.open", "attention.source", "coop_enrollment.seen", "coop_enrollment.session",
	"coop_envelope.inbox", "coop_envelope.queued", "coop_item.ready", "coop_item.state", "coop_obligation.due",
	"coop_obligation.item", "coop_obligation.offer", "delivery.state", "delivery.unsent", "job.age", "row.owner",
	"run.job", "run.live", "run.slot", "run.time", "turn.live",
}

func (h header) done(name string) bool {
	return slices.Contains(h.Done, name) || slices.Contains(format1Indexes, name)
}

func allIndexSteps() (all []step) {
	for _, table := range tables {
		all = append(all, table.indexSteps()...)
	}
	return all
}

// pending lists the indexes to build and the steps to run.
func (h header) pending() []step {
	return slices.DeleteFunc(append(allIndexSteps(), steps()...), func(s step) bool { return h.done(s.name) })
}

// newHeader is that of a store with nothing to migrate.
func newHeader() header {
	head := header{Format: CurrentFormat}
	for _, needless := range head.pending() {
		head.Done = append(head.Done, needless.name)
	}
	return head
}

// Migrated reports whether every index is built and every step has run. Only
// a store that is open for reading can fall short: its new indexes are empty.
func Migrated(r Reader) bool { return len(headers.GetOrZero(r).pending()) == 0 }

// Format1Copy is where the store in dir is kept as it was before it left format 1.
func Format1Copy(dir string) string { return filepath.Clean(dir) + "-format-1" }

func (s *Store) migrate() error {
	head := headers.GetOrZero(s)
	switch head.Format {
	case 0:
		head = newHeader()
		s.mustCommit(func(b *Batch) { headers.Put(b, head) })
	case 1:
		if err := s.keepFormat1Copy(); err != nil {
			return fmt.Errorf("the store in %s still has format 1, because no copy of it could be kept: %w", s.dir, err)
		}
		// From this commit on, an earlier release refuses the store.
		head.Format = CurrentFormat
		s.mustCommit(func(b *Batch) { headers.Put(b, head) })
	}
	for _, next := range head.pending() {
		next.run(s)
		head.Done = append(head.Done, next.name)
		s.mustCommit(func(b *Batch) { headers.Put(b, head) })
	}
	return nil
}

// keepFormat1Copy replaces any older copy, which the store has moved on from.
func (s *Store) keepFormat1Copy() error {
	kept := Format1Copy(s.dir)
	draft := kept + ".draft"
	if err := s.files.RemoveAll(draft); err != nil {
		return err
	}
	if err := s.Checkpoint(draft); err != nil {
		return err
	}
	if err := s.files.RemoveAll(kept); err != nil {
		return err
	}
	return errors.Join(s.files.Rename(draft, kept), syncDir(s.files, s.files.PathDir(kept)))
}

func (s *Store) mustCommit(write func(*Batch)) {
	b := s.Batch()
	write(b)
	check(b.commitRaw())
}

// bulkBytes bounds a batch of a migration or a salvage.
const bulkBytes = 1 << 20

// bulk writes any number of records in batches of a bounded size.
type bulk struct{ *Batch }

// next returns the batch to write one more record in.
func (w *bulk) next() *Batch {
	if w.batch().Len() >= bulkBytes {
		w.finish()
		w.Batch = w.store.Batch()
	}
	return w.Batch
}

func (w *bulk) finish() { check(w.commitRaw()) }

// commitRaw is Commit for the store's own work, which may be index entries alone.
func (b *Batch) commitRaw() error {
	if err := b.store.write(b, &messages.Commit{}); err != nil {
		return err
	}
	return b.batch().Close()
}

// forEach is a step that visits every record of a table.
func (t *table) forEach(visit func(b *Batch, record any)) func(*Store) {
	return func(s *Store) {
		out := bulk{s.Batch()}
		for record := range t.scan(s, Range{}) {
			visit(out.next(), record)
		}
		out.finish()
	}
}

func (t *table) indexSteps() []step {
	var builds []step
	for i, index := range t.indexes {
		builds = append(builds, step{string(index.space), t.indexBuilder(t.indexes[i : i+1])})
	}
	return builds
}

// buildIndexes reads the table once for them all.
func (t *table) buildIndexes(s *Store) {
	if len(t.indexes) > 0 {
		t.indexBuilder(t.indexes)(s)
	}
}

func (t *table) indexBuilder(indexes []*index) func(*Store) {
	return t.forEach(func(b *Batch, record any) {
		for _, index := range indexes {
			if entry := index.entry(record); entry != nil {
				check(b.batch().Set(entry, t.encode(t.key(record)), nil))
			}
		}
	})
}
