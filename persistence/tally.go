package persistence

import (
	"bytes"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/cockroachdb/pebble/v2"
)

// maxTallies bounds the work that each commit does for them. Ranges by day go out of use, so all are dropped at the limit.
const maxTallies = 64

// tallies are counts of ranges of indexes. They are never stored, and they follow the
// index entries that each commit really writes, so no writer has to know of them.
type tallies struct {
	// committing is held for reading by each commit, so that a tally starts between commits.
	committing sync.RWMutex
	kept       []*tally
}

type tally struct {
	lower, upper []byte
	atStart      func() int
	since        atomic.Int64
}

// Tally is Count for a range that is shown often: only the first call scans it. It has no limit.
// Through a [Snapshot] it gives the store's present count.
func (x *index) Tally(r Reader, selected Range) int {
	selected.Limit = 0
	if snapshot, ok := r.(Snapshot); ok {
		r = snapshot.store
	}
	store, ok := r.(*Store)
	if !ok {
		return x.Count(r, selected)
	}
	kept := store.tallyOf(x.space, selected)
	return kept.atStart() + int(kept.since.Load())
}

func (s *Store) tallyOf(index space, selected Range) *tally {
	lower, upper := index.bounds(selected)
	s.tallies.committing.RLock()
	kept := s.tallies.find(lower, upper)
	s.tallies.committing.RUnlock()
	if kept != nil {
		return kept
	}
	s.tallies.committing.Lock()
	defer s.tallies.committing.Unlock()
	if started := s.tallies.find(lower, upper); started != nil {
		return started
	}
	if len(s.tallies.kept) == maxTallies {
		s.tallies.kept = nil
	}
	start := s.Snapshot()
	kept = &tally{lower: lower, upper: upper, atStart: sync.OnceValue(func() int {
		defer start.Close()
		return index.Count(start, selected)
	})}
	s.tallies.kept = append(s.tallies.kept, kept)
	return kept
}

func (t *tallies) find(lower, upper []byte) *tally {
	at := slices.IndexFunc(t.kept, func(kept *tally) bool { return bytes.Equal(kept.lower, lower) && bytes.Equal(kept.upper, upper) })
	if at < 0 {
		return nil
	}
	return t.kept[at]
}

// follow runs write, and then counts the batch's index entries. One is set only when it is new, and deleted only when it is there.
func (t *tallies) follow(batch *pebble.Batch, write func() error) error {
	t.committing.RLock()
	defer t.committing.RUnlock()
	if len(t.kept) == 0 {
		return write()
	}
	// Pebble may take a large batch's contents as it writes it, so they are read first.
	var changes [maxTallies]int64
	for entries := batch.Reader(); ; {
		kind, key, _, more, err := entries.Next()
		if err != nil {
			return err
		}
		if !more {
			break
		}
		for i, kept := range t.kept {
			switch {
			case bytes.Compare(key, kept.lower) < 0 || bytes.Compare(key, kept.upper) >= 0:
			case kind == pebble.InternalKeyKindDelete:
				changes[i]--
			default:
				changes[i]++
			}
		}
	}
	if err := write(); err != nil {
		return err
	}
	for i, kept := range t.kept {
		kept.since.Add(changes[i])
	}
	return nil
}
