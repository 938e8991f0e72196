package node

import (
	"context"
	"slices"
	"time"

	"github.com/pippa-runtime/pippa/internal/outbound/guard"
	"github.com/pippa-runtime/pippa/internal/rules/terms"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

// indexPause lets a turn's rows share one commit of the index, after the turn. Search reads them itself until then.
const indexPause = 2 * time.Second

// keepSearchIndex follows the rows, and does nothing while none is written.
func (n *Node) keepSearchIndex(ctx context.Context) {
	for guard.Sleep(ctx, indexPause) {
		written, cancel := n.Hub.Subscribe(writesRow)
		n.indexAll(ctx)
		select {
		case <-written:
		case <-ctx.Done():
		}
		cancel()
	}
}

func writesRow(event messages.Event) bool {
	return event.Commit != nil &&
		slices.ContainsFunc(event.Commit.Changes, func(change messages.Change) bool { return change.Table == persistence.Rows.Name() })
}

// indexAll rests as long as it works, so a long history takes half of one core at most.
func (n *Node) indexAll(ctx context.Context) {
	var analyzer terms.Analyzer
	for more := true; more; {
		began := time.Now()
		more = n.store.IndexSome(&analyzer) && guard.Sleep(ctx, time.Since(began))
	}
}
