package persistence

import (
	"reflect"
	"testing"

	"github.com/cockroachdb/pebble/v2/vfs"

	"github.com/pippa-runtime/pippa/messages"
)

func TestRunsShareTheirPartsUntilTheLastLetsGo(t *testing.T) {
	store := must(Open("store", Options{FS: vfs.NewMem()}))
	defer store.Close()
	drafts := func(revision string) *messages.Snapshot {
		return &messages.Snapshot{Drafts: map[string]string{"d1": revision}}
	}
	run := func(id messages.RunID, before, after string) messages.Run {
		return messages.Run{ID: id, Definition: &messages.Job{ID: "a"}, Queue: &messages.QueueCheck{Before: *drafts(before), After: drafts(after)}}
	}
	kept := run("run-2", "2", "2")
	for _, step := range []struct {
		put       messages.Run
		wantParts int
	}{
		{run("run-1", "1", "2"), 3},
		{kept, 3},
		{messages.Run{ID: "run-1", Definition: kept.Definition, Queue: &messages.QueueCheck{}}, 2},
	} {
		commit(store, func(b *Batch) { Runs.Put(b, step.put) })
		commit(store, DropUnusedSnapshots)
		if got := Runs.MustGet(store, step.put.ID); !reflect.DeepEqual(got, step.put) || runParts.Count(store, Range{}) != step.wantParts {
			t.Errorf("%+v came back as %+v, with %d parts stored", step.put, got, runParts.Count(store, Range{}))
		}
	}
	if !reflect.DeepEqual(Runs.MustGet(store, kept.ID), kept) || snapshotUses.Count(store, Range{}) != 1 {
		t.Errorf("the other run is %+v", Runs.MustGet(store, kept.ID))
	}
}
