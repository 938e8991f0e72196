// Package persistence keeps Pippa's records in Pebble: the key layout, typed
// reads, atomic synced commits and the format version.
package persistence

import (
	"errors"
	"sync"
	"sync/atomic"

	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/vfs"

	"github.com/pippa-runtime/pippa/messages"
)

// Store is an open store. It is safe for concurrent use.
type Store struct {
	db    *pebble.DB
	dir   string
	files vfs.FS
	// mark is nil in a store that is open for reading.
	mark         *mark
	readOnly     bool
	around       func(*messages.Commit, func() error) error
	scanning     func(string, Range)
	lastHandover atomic.Uint64
	syncs        syncTracker
	tallies      tallies

	feeding    sync.Mutex
	lastFeed   uint64
	syncedFeed uint64

	closing sync.RWMutex
	closed  bool
}

func (s *Store) source() pebble.Reader { return s.db }

func (s *Store) unsynced() pendingSyncs { return s.syncs.list() }

// Close writes what is in memory to checksummed files and releases the store.
func (s *Store) Close() error {
	var err error
	if !s.readOnly {
		err = s.db.Flush()
	}
	return errors.Join(err, s.Abandon())
}

// Abandon releases the store without writing any more records.
func (s *Store) Abandon() error {
	s.closing.Lock()
	defer s.closing.Unlock()
	s.closed = true
	if s.mark != nil {
		s.mark.close()
	}
	return s.db.Close()
}

// DiskBytes is the room that the store takes.
func (s *Store) DiskBytes() uint64 { return s.db.Metrics().DiskSpaceUsage() }

// Snapshot is the store as it was at one instant.
type Snapshot struct {
	store    *Store
	snapshot *pebble.Snapshot
	// pending is a pointer so that snapshots can be compared.
	pending *pendingSyncs
}

// Snapshot starts a consistent view, which must be closed.
func (s *Store) Snapshot() Snapshot {
	snapshot := s.db.NewSnapshot()
	return Snapshot{s, snapshot, new(s.unsynced())}
}

func (s Snapshot) source() pebble.Reader { return s.snapshot }

func (s Snapshot) unsynced() pendingSyncs { return *s.pending }

// Close releases the view.
func (s Snapshot) Close() { check(s.snapshot.Close()) }
