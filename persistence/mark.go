package persistence

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"sync/atomic"
	"time"

	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/vfs"
)

// Pebble takes damage near the end of a log or a manifest for a write that a
// crash tore, and drops what follows. So every commit adds one to a count in
// the store, and the mark, a file of its own, says how many commits were
// synced. A store that counts fewer has lost some, at its end or in its middle.

const (
	markFile = "SYNCED"
	// markPause is the most that the mark is behind when the process is killed.
	markPause = 10 * time.Millisecond
	// markSyncPause is the most that it is behind when the power fails.
	markSyncPause = 500 * time.Millisecond
)

var (
	commitsKey = []byte("commits")
	oneCommit  = binary.BigEndian.AppendUint64(nil, 1)
)

// commitAdder sums the count, so that commits need no order among themselves.
// It has the default merger's name because Pebble refuses a store that was
// made under another, and it agrees with that merger, which concatenates.
var commitAdder = &pebble.Merger{
	Name: pebble.DefaultMerger.Name,
	Merge: func(_, value []byte) (pebble.ValueMerger, error) {
		total := sum(0)
		return &total, total.MergeNewer(value)
	},
}

type sum uint64

func (s *sum) MergeNewer(value []byte) error {
	for ; len(value) >= 8; value = value[8:] {
		*s += sum(binary.BigEndian.Uint64(value))
	}
	return nil
}

func (s *sum) MergeOlder(value []byte) error { return s.MergeNewer(value) }

func (s *sum) Finish(bool) ([]byte, io.Closer, error) {
	return binary.BigEndian.AppendUint64(nil, uint64(*s)), nil, nil
}

func countCommits(r Reader) uint64 {
	var total sum
	lookup(r, commitsKey, func(value []byte) { check(total.MergeNewer(value)) })
	return uint64(total)
}

// encodeMark always has one length, so the file is overwritten in place, even on a full disk.
func encodeMark(commits uint64) []byte {
	digits := fmt.Appendf(nil, "%020d", commits)
	return fmt.Appendf(digits, " %08x\n", crc32.ChecksumIEEE(digits))
}

// readMark returns 0 when the file is missing or damaged: it is only ever a lower bound.
func readMark(files vfs.FS, dir string) uint64 {
	text, _ := readFile(files, files.PathJoin(dir, markFile))
	var commits uint64
	if _, err := fmt.Sscanf(string(text), "%d", &commits); err != nil || !bytes.HasPrefix(text, encodeMark(commits)) {
		return 0
	}
	return commits
}

// mark keeps the file up to date, off the path of any commit.
type mark struct {
	commits atomic.Uint64
	moved   chan struct{}
	stop    chan struct{}
	stopped chan struct{}
}

func startMark(files vfs.FS, dir string, commits uint64, warn func(error)) (*mark, error) {
	file, err := files.OpenReadWrite(files.PathJoin(dir, markFile), vfs.WriteCategoryUnspecified)
	if err != nil {
		return nil, err
	}
	if err := syncDir(files, dir); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	m := &mark{moved: make(chan struct{}, 1), stop: make(chan struct{}), stopped: make(chan struct{})}
	m.commits.Store(commits)
	m.moved <- struct{}{}
	go m.follow(file, func(err error) {
		if err != nil {
			warn(fmt.Errorf("%s is out of date: %w", markFile, err))
		}
	})
	return m, nil
}

// advance is called once a commit is on disk, and never before.
func (m *mark) advance() {
	m.commits.Add(1)
	select {
	case m.moved <- struct{}{}:
	default:
	}
}

func (m *mark) follow(file vfs.File, warnOf func(error)) {
	defer close(m.stopped)
	write := func() error {
		_, err := file.WriteAt(encodeMark(m.commits.Load()), 0)
		return err
	}
	moved := m.moved
	var rested, syncDue <-chan time.Time
	for {
		select {
		case <-moved:
			warnOf(write())
			moved, rested = nil, time.After(markPause)
			if syncDue == nil {
				syncDue = time.After(markSyncPause)
			}
		case <-rested:
			moved = m.moved
		case <-syncDue:
			warnOf(file.SyncData())
			syncDue = nil
		case <-m.stop:
			warnOf(errors.Join(write(), file.SyncData(), file.Close()))
			return
		}
	}
}

func (m *mark) close() {
	close(m.stop)
	<-m.stopped
}
