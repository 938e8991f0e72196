package persistence

import (
	"fmt"
	"strings"
	"testing"

	"github.com/cockroachdb/pebble/v2/vfs"

	"github.com/pippa-runtime/pippa/messages"
)

func TestAnActorWritesOnlyTheTablesThatNameIt(t *testing.T) {
	store := must(Open("store", Options{FS: vfs.NewMem()}))
	defer store.Close()
	commit(store, func(b *Batch) { Items.Put(b, messages.Item{ID: "item-1"}) })
	putAttention := func(b *Batch) { Attention.Put(b, messages.Attention{ID: "need-1"}) }
	for _, c := range []struct {
		actor   string
		write   func(*Batch)
		refusal string
	}{
		{MasterChiefWriter, putAttention, ""},
		{"conversation", putAttention, "the conversation actor may not write attention"},
		{"scheduler", func(b *Batch) { Items.Delete(b, "item-1") }, "the scheduler actor may not write coop_item"},
		{"turn", func(b *Batch) { AppendRow(b, messages.Row{}) }, "the turn actor may not write row"},
	} {
		func() {
			defer func() {
				raised := recover()
				if (raised == nil) != (c.refusal == "") || !strings.Contains(fmt.Sprint(raised), c.refusal) {
					t.Errorf("%s got %v, want %q", c.actor, raised, c.refusal)
				}
			}()
			c.write(store.BatchBy(c.actor))
		}()
	}
}
