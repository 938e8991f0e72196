package persistence

import (
	"errors"
	"strconv"

	"github.com/cockroachdb/pebble/v2"

	"github.com/pippa-runtime/pippa/messages"
)

// Batch is a set of writes that reach the disk together or not at all. One
// that is never committed can simply be dropped.
type Batch struct {
	store *Store
	// written is nil until the first write. Most steps of an idle node make none.
	written *pebble.Batch
	actor   string
	keys    [][]byte
	changes []messages.Change
	fed     []feedEntry
	then    []func()
}

// Batch starts a batch.
func (s *Store) Batch() *Batch { return &Batch{store: s} }

func (b *Batch) batch() *pebble.Batch {
	if b.written == nil {
		b.written = b.store.db.NewIndexedBatch()
	}
	return b.written
}

func (b *Batch) source() pebble.Reader {
	if b.written == nil {
		return b.store.db
	}
	return b.written
}

func (b *Batch) unsynced() pendingSyncs { return b.store.unsynced() }

// Then has speak run once the batch is on disk, and never if it is not.
func (b *Batch) Then(speak func()) { b.then = append(b.then, speak) }

// Hand leaves work for another actor, which gets it after the commit.
func (b *Batch) Hand(handover messages.Handover) {
	handover.Serial = b.store.lastHandover.Add(1)
	Handovers.Insert(b, handover)
}

type counter struct {
	Name string `json:"name"`
	Last uint64 `json:"last"`
}

var counters = newTable("counter", byAnyWriter, func(c counter) Key { return Key{c.Name} })

// NextID returns the next of "kind-1", "kind-2" and so on. Only one actor may
// draw ids of a kind.
func NextID[ID ~string](b *Batch, kind string) ID {
	current := counters.GetOrZero(b, kind)
	counters.Put(b, counter{Name: kind, Last: current.Last + 1})
	return ID(kind + "-" + strconv.FormatUint(current.Last+1, 10))
}

// Commit writes the batch, waits for the disk, and then runs what was passed
// to [Batch.Then]. A batch with no writes costs no sync.
func (b *Batch) Commit() error {
	if len(b.changes) > 0 {
		commit := &messages.Commit{Changes: b.changes}
		err := b.store.around(commit, func() error {
			return b.store.tallies.follow(b.batch(), func() error {
				return b.store.syncs.track(b.keys, func() error { return b.store.write(b, commit) })
			})
		})
		if err != nil {
			return err
		}
		if err := b.written.Close(); err != nil {
			return err
		}
	}
	for _, speak := range b.then {
		speak()
	}
	return nil
}

// Changes lists what the batch writes, in order.
func (b *Batch) Changes() []messages.Change { return b.changes }

func (s *Store) write(b *Batch, commit *messages.Commit) error {
	s.closing.RLock()
	defer s.closing.RUnlock()
	if s.closed {
		return errors.New("the store is closed")
	}
	if err := errors.Join(b.batch().Merge(commitsKey, oneCommit, nil), s.apply(b, commit)); err != nil {
		return err
	}
	s.mark.advance()
	return nil
}

func (s *Store) apply(b *Batch, commit *messages.Commit) error {
	if len(b.fed) == 0 {
		return s.db.Apply(b.batch(), pebble.Sync)
	}
	// Feed positions must enter the log in order, so that once one is synced
	// all before it are too. The sync itself is still shared. The feed's own keys
	// are not tracked: it is read only up to its synced position.
	s.feeding.Lock()
	for _, entry := range b.fed {
		s.lastFeed++
		entry.Position = s.lastFeed
		feed.Insert(b, entry)
	}
	commit.Feed = s.lastFeed
	err := s.db.ApplyNoSyncWait(b.batch(), pebble.Sync)
	s.feeding.Unlock()
	if err != nil {
		return err
	}
	if err := b.batch().SyncWait(); err != nil {
		return err
	}
	s.feeding.Lock()
	s.syncedFeed = max(s.syncedFeed, commit.Feed)
	s.feeding.Unlock()
	return nil
}
