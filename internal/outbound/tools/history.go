package tools

import (
	"context"
	"slices"
	"time"

	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

// history searches stored rows, so it finds what summaries have replaced in replay.
type history struct {
	store persistence.Reader
	words query
	zone  *time.Location
	// asking is the turn that searches. Its own rows contain the query, so they are left out.
	asking messages.TurnID
}

func (h history) searchMaster(ctx context.Context, found *findings) error {
	rows, stopped := h.matches(ctx, messages.Master, matchesPerPlace+1)
	return h.list(rows, found, stopped)
}

func (h history) searchOthers(ctx context.Context, found *findings) error {
	conversations := slices.SortedFunc(persistence.Conversations.Scan(h.store, persistence.Range{}),
		func(a, b messages.Conversation) int { return b.UpdatedAt.Compare(a.UpdatedAt) })
	var rows []messages.Row
	for _, conversation := range conversations {
		if conversation.ID == messages.Master {
			continue
		}
		if len(rows) > matchesPerPlace && conversation.UpdatedAt.Before(rows[matchesPerPlace].At) {
			break
		}
		more, stopped := h.matches(ctx, conversation.ID, matchesPerSource+1)
		if len(more) > matchesPerSource {
			more, found.partial = more[:matchesPerSource], string(conversation.ID)+" has older matches"
		}
		rows = append(rows, more...)
		slices.SortStableFunc(rows, func(a, b messages.Row) int { return b.At.Compare(a.At) })
		rows = rows[:min(len(rows), matchesPerPlace+1)]
		if stopped != nil {
			return h.list(rows, found, stopped)
		}
	}
	return h.list(rows, found, nil)
}

// matches returns a conversation's newest matching rows, each cut down to its excerpt.
func (h history) matches(ctx context.Context, id messages.ConversationID, limit int) ([]messages.Row, error) {
	var rows []messages.Row
	for row := range persistence.Rows.Scan(h.store, persistence.Range{Prefix: persistence.Key{id}, Reverse: true}) {
		if ctx.Err() != nil {
			return rows, context.Cause(ctx)
		}
		repeatsQuery := row.Tool == messages.ToolSearch || row.Turn != "" && row.Turn == h.asking
		if repeatsQuery || !h.words.matches(row.Text) {
			continue
		}
		row.Text = h.words.excerpt(row.Text)
		rows = append(rows, row)
		if len(rows) == limit {
			break
		}
	}
	return rows, nil
}

func (h history) list(rows []messages.Row, found *findings, stopped error) error {
	for _, row := range rows {
		label := string(row.Kind)
		if row.Run != "" {
			label += " of run " + string(row.Run)
		}
		when := row.At.In(h.zone).Format("2006-01-02 15:04")
		if err := found.add("%s #%d, %s, %s: %q", row.Conversation, row.Seq, when, label, row.Text); err != nil {
			return err
		}
	}
	return stopped
}
