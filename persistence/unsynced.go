package persistence

import (
	"bytes"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
)

// Pebble shows a batch to readers before its sync has ended, so a power cut
// could take back what someone had read. A read therefore waits for the syncs
// that are under way on the keys that it covers. Other reads, and all commits,
// wait for nothing more.

// pendingSync is a commit that may be visible and is not known to be on disk.
type pendingSync struct {
	// keys is sorted.
	keys [][]byte
	done chan struct{}
	// err may be read once done is closed.
	err error
}

type pendingSyncs []*pendingSync

// await returns once every commit that wrote a key from first through last is on disk.
func (pending pendingSyncs) await(first, last []byte) {
	for _, commit := range pending {
		at, _ := slices.BinarySearchFunc(commit.keys, first, bytes.Compare)
		if at < len(commit.keys) && bytes.Compare(commit.keys[at], last) <= 0 {
			<-commit.done
			check(commit.err)
		}
	}
}

// syncTracker lists the pending syncs. The list is replaced and never changed, so reads take no lock.
type syncTracker struct {
	mu      sync.Mutex
	pending atomic.Pointer[pendingSyncs]
}

func (t *syncTracker) list() pendingSyncs {
	if pending := t.pending.Load(); pending != nil {
		return *pending
	}
	return nil
}

// track lists the keys while write runs. If it fails they stay listed, and reading them fails too.
func (t *syncTracker) track(keys [][]byte, write func() error) error {
	slices.SortFunc(keys, bytes.Compare)
	// This error stands if write panics, which is how Pebble reports a failed sync.
	commit := &pendingSync{keys: keys, done: make(chan struct{}), err: errSyncFailed}
	defer close(commit.done)
	t.update(func(pending pendingSyncs) pendingSyncs { return append(pending, commit) })
	commit.err = write()
	if commit.err == nil {
		t.update(func(pending pendingSyncs) pendingSyncs {
			return slices.DeleteFunc(pending, func(other *pendingSync) bool { return other == commit })
		})
	}
	return commit.err
}

var errSyncFailed = errors.New("a write did not reach the disk")

func (t *syncTracker) update(change func(pendingSyncs) pendingSyncs) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.pending.Store(new(change(slices.Clone(t.list()))))
}
