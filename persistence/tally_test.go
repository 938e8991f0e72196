package persistence

import (
	"fmt"
	"sync"
	"testing"

	"github.com/cockroachdb/pebble/v2/vfs"
	"pgregory.net/rapid"

	"github.com/pippa-runtime/pippa/internal/testkit/property"
	"github.com/pippa-runtime/pippa/messages"
)

func TestATallyIsTheCountWhateverIsWritten(t *testing.T) {
	store := must(Open("store", Options{FS: vfs.NewMem()}))
	defer store.Close()
	ids := rapid.Map(rapid.IntRange(0, 20), func(n int) messages.ItemID { return messages.ItemID(fmt.Sprint("item-", n)) })
	states := rapid.SampledFrom([]messages.ItemState{messages.ItemOpen, messages.ItemHeld, messages.ItemDone, messages.ItemClosed})
	property.Check(t, func(t *rapid.T) {
		b := store.Batch()
		for _, id := range rapid.SliceOf(ids).Draw(t, "written") {
			if rapid.Bool().Draw(t, "deleted") {
				Items.Delete(b, id)
			} else {
				Items.Put(b, messages.Item{ID: id, State: states.Draw(t, "state")})
			}
		}
		if rapid.Bool().Draw(t, "committed") {
			check(b.Commit())
		}
		// There are more of these ranges than are kept.
		for range 5 {
			selected := Range{Prefix: Key{states.Draw(t, "counted")}, From: Key{ids.Draw(t, "from")}}
			if got, want := ItemsByState.Tally(store, selected), ItemsByState.Count(store, selected); got != want {
				t.Fatalf("the tally of %v is %d, and the count %d", selected, got, want)
			}
		}
	})
}

func TestATallyThatStartsAmidCommitsMissesNone(t *testing.T) {
	const writers, commits = 4, 50
	store := must(Open("store", Options{FS: vfs.NewMem()}))
	defer store.Close()
	below := func(n int) Range { return Range{Before: Key{fmt.Sprint("past-every-id-", n)}} }
	var writing sync.WaitGroup
	for writer := range writers {
		writing.Go(func() {
			for n := range commits {
				item := messages.Attention{ID: messages.AttentionID(fmt.Sprint(writer, "-", n)), State: messages.AttentionOpen}
				commit(store, func(b *Batch) { Attention.Put(b, item) })
				OpenAttention.Tally(store, below(n))
			}
		})
	}
	writing.Wait()
	for n := range commits {
		if got := OpenAttention.Tally(store, below(n)); got != writers*commits {
			t.Fatalf("tally %d is %d", n, got)
		}
	}
}
