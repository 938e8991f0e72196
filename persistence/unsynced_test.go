package persistence

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"github.com/cockroachdb/pebble/v2/vfs"
	"github.com/cockroachdb/pebble/v2/vfs/errorfs"

	"github.com/pippa-runtime/pippa/messages"
)

// stallingDisk holds each sync of the log, once stalled is set, until its result is sent on release.
type stallingDisk struct {
	stalled atomic.Bool
	syncs   atomic.Int32
	release chan error
}

func openOnStallingDisk(t *testing.T) (*Store, *stallingDisk) {
	disk := &stallingDisk{release: make(chan error)}
	files := errorfs.Wrap(vfs.NewMem(), errorfs.InjectorFunc(func(op errorfs.Op) error {
		isSync := op.Kind == errorfs.OpFileSync || op.Kind == errorfs.OpFileSyncData
		if !isSync || !strings.HasSuffix(op.Path, ".log") || !disk.stalled.Load() {
			return nil
		}
		disk.syncs.Add(1)
		return <-disk.release
	}))
	store := must(Open("store", Options{FS: files}))
	t.Cleanup(func() {
		disk.stalled.Store(false)
		_ = store.Abandon() // A test may have broken the log.
	})
	return store, disk
}

func turnIn(state messages.TurnState) messages.Turn {
	return messages.Turn{TurnSpec: messages.TurnSpec{ID: "t", Conversation: "c"}, State: state}
}

func TestNobodyReadsACommitBeforeItsSync(t *testing.T) {
	reads := map[string]func(Reader) bool{
		"a record":        func(r Reader) bool { return Turns.MustGet(r, "t").State == messages.TurnDone },
		"a deletion":      func(r Reader) bool { return !Approvals.Has(r, "a") },
		"a scan":          func(r Reader) bool { return slices.Collect(Turns.Scan(r, Range{}))[0].State == messages.TurnDone },
		"an index's loss": func(r Reader) bool { return LiveTurns.Count(r, Under("c")) == 0 },
		"an index's gain": func(r Reader) bool { return OpenAttention.Count(r, Range{}) == 1 },
	}
	readers := map[string]func(*Store, func(Reader) bool) bool{
		"the store": func(s *Store, read func(Reader) bool) bool { return read(s) },
		"a batch":   func(s *Store, read func(Reader) bool) bool { return read(s.Batch()) },
		"a snapshot": func(s *Store, read func(Reader) bool) bool {
			snapshot := s.Snapshot()
			defer snapshot.Close()
			return read(snapshot)
		},
	}
	synctest.Test(t, func(t *testing.T) {
		store, disk := openOnStallingDisk(t)
		commit(store, func(b *Batch) {
			Turns.Put(b, turnIn(messages.TurnRunning))
			Approvals.Put(b, messages.Approval{ID: "a"})
			Approvals.Put(b, messages.Approval{ID: "untouched"})
		})
		disk.stalled.Store(true)
		go commit(store, func(b *Batch) {
			Turns.Put(b, turnIn(messages.TurnDone))
			Approvals.Delete(b, "a")
			Attention.Put(b, messages.Attention{ID: "need-1", State: messages.AttentionOpen})
			AppendRow(b, messages.Row{Conversation: "c", Seq: 1})
		})
		synctest.Wait()

		var synced atomic.Bool
		for what, read := range reads {
			for from, reader := range readers {
				go func() {
					sawCommit := reader(store, read)
					if !synced.Load() || !sawCommit {
						t.Errorf("%s from %s: saw the commit %v, synced %v", what, from, sawCommit, synced.Load())
					}
				}()
			}
		}
		synctest.Wait()
		// If this waited, synctest would report a deadlock.
		if !Approvals.Has(store, "untouched") || store.FeedPosition() != 0 {
			t.Errorf("a record is missing, or the feed is ahead at %d", store.FeedPosition())
		}
		synced.Store(true)
		disk.release <- nil
		synctest.Wait()
	})
}

func TestCommitsBehindAStalledSyncShareTheNextOne(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store, disk := openOnStallingDisk(t)
		disk.stalled.Store(true)
		var committed atomic.Int32
		for i := range 20 {
			go func() {
				commit(store, func(b *Batch) {
					id := messages.ConversationID(fmt.Sprint("c", i))
					Turns.Put(b, messages.Turn{TurnSpec: messages.TurnSpec{ID: messages.TurnID(id), Conversation: id}})
					AppendRow(b, messages.Row{Conversation: id, Seq: 1})
				})
				committed.Add(1)
			}()
			synctest.Wait()
		}
		close(disk.release)
		synctest.Wait()
		if committed.Load() != 20 || disk.syncs.Load() != 2 {
			t.Errorf("%d commits took %d syncs", committed.Load(), disk.syncs.Load())
		}
	})
}

func TestACommitWhoseSyncFailedIsNeverRead(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store, disk := openOnStallingDisk(t)
		disk.stalled.Store(true)
		broken := errors.New("the disk is broken")
		go func() { disk.release <- broken }()
		b := store.Batch()
		AppendRow(b, messages.Row{Conversation: "c", Seq: 1})
		commitErr := b.Commit()
		readErr := Catch(func() { Rows.Has(store, "c", 1) })
		if !errors.Is(commitErr, broken) || !errors.Is(readErr, broken) {
			t.Errorf("the commit gave %v, and the read %v", commitErr, readErr)
		}
	})
}
