package tools

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/pippa-runtime/pippa/internal/rules/terms"
	"github.com/pippa-runtime/pippa/internal/view"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

// history searches stored rows, so it finds what summaries have replaced in replay.
type history struct {
	store persistence.Reader
	query *terms.Query
	zone  *time.Location
	// asking is the turn that searches. Its own rows contain the query, so they are left out.
	asking messages.TurnID
}

func (h history) searchMaster(_ context.Context, found *findings) error {
	h.search(messages.Master, found)
	return nil
}

func (h history) searchOthers(_ context.Context, found *findings) error {
	h.search("", found)
	return nil
}

// search looks in one conversation or, with none, in all but Master Chief.
func (h history) search(only messages.ConversationID, found *findings) {
	own := h.ownRows()
	result := view.Search(h.store, view.SearchRequest{
		Query: h.query, Limit: matchesPerPlace, Conversation: only,
		Skip: func(id persistence.RowID) bool {
			return only == "" && id.Conversation == messages.Master || slices.Contains(own, id)
		},
	})
	for _, hit := range result.Items {
		label := string(hit.Kind)
		if hit.Run != "" {
			label += " of run " + string(hit.Run)
		}
		when := hit.At.In(h.zone).Format("2006-01-02 15:04")
		found.lines = append(found.lines, fmt.Sprintf("%s #%d, %s, %s: %q", hit.Conversation, hit.Seq, when, label, hit.Excerpt))
	}
	switch {
	case result.Indexing:
		found.partial = "the index is still being built, so some rows were not searched"
	case len(result.Crowded) > 0:
		found.partial = string(result.Crowded[0]) + " has more matches"
	case result.More:
		found.partial = moreMatches
	}
}

func (h history) ownRows() (own []persistence.RowID) {
	turn := persistence.Turns.GetOrZero(h.store, h.asking)
	since := persistence.Range{Prefix: persistence.Key{turn.Conversation}, From: persistence.Key{turn.FirstSeq}}
	for row := range persistence.Rows.Scan(h.store, since) {
		if row.Turn == h.asking {
			own = append(own, persistence.RowID{Conversation: row.Conversation, Seq: row.Seq})
		}
	}
	return own
}
