package view

import (
	"cmp"
	"slices"
	"time"

	"github.com/pippa-runtime/pippa/internal/rules/terms"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

const (
	// hitsPerConversation keeps a chatty job from crowding out the rest. Master Chief has no such limit.
	hitsPerConversation = 5
	// The newest rows are read as they are, up to these bounds, so that a row is found before the index has it.
	freshRows, freshBytes = 1000, 2 << 20
)

// SearchRequest is a search of the conversations.
type SearchRequest struct {
	Query *terms.Query
	Limit int
	// Conversation, if set, is the only one that is searched.
	Conversation messages.ConversationID
	// Skip, if set, leaves rows out.
	Skip func(persistence.RowID) bool
}

// SearchHit is a row that matches.
type SearchHit struct {
	Conversation messages.ConversationID `json:"conversation"`
	Seq          messages.Seq            `json:"seq"`
	Kind         messages.RowKind        `json:"kind"`
	Origin       messages.Origin         `json:"origin,omitempty"`
	Run          messages.RunID          `json:"run_id,omitempty"`
	At           time.Time               `json:"at"`
	Excerpt      string                  `json:"excerpt" doc:"Up to 300 characters around the match, on one line"`
}

// SearchResult lists the best hits first, and of two as good the newer.
type SearchResult struct {
	Items    []SearchHit               `json:"items" nullable:"false"`
	More     bool                      `json:"more,omitempty" doc:"More rows match than are listed"`
	Crowded  []messages.ConversationID `json:"crowded,omitempty" doc:"Conversations of which only the best five are listed; search one alone for the rest"`
	Indexing bool                      `json:"indexing,omitempty" doc:"The index is still being built, so some rows were not searched"`
}

// Search costs as much as there are rows with the query's terms, however many others there are.
func Search(r persistence.Reader, request SearchRequest) SearchResult {
	state := persistence.SearchStateOf(r)
	fresh, complete := unindexed(r, state)
	ranked := rank(r, request, state, fresh)
	result := SearchResult{Items: []SearchHit{}, Indexing: !complete}
	listed := map[messages.ConversationID]int{}
	for _, next := range ranked {
		if len(result.Items) == request.Limit {
			result.More = true
			break
		}
		row := persistence.Rows.GetOrZero(r, next.Conversation, next.Seq)
		text := terms.TextOf(row)
		// It has expired, and the index has yet to follow.
		if text == "" {
			continue
		}
		listed[row.Conversation]++
		if listed[row.Conversation] > request.mostFrom(row.Conversation) {
			result.More, result.Crowded = true, append(result.Crowded, row.Conversation)
			continue
		}
		result.Items = append(result.Items, SearchHit{row.Conversation, row.Seq, row.Kind, row.Origin, row.Run, row.At, request.Query.Excerpt(text)})
	}
	return result
}

func (request SearchRequest) mostFrom(id messages.ConversationID) int {
	if id == messages.Master || id == request.Conversation {
		return request.Limit
	}
	return hitsPerConversation
}

// unindexed returns the newest rows that the index lacks, by block and oldest first, and whether it lacks no others.
func unindexed(r persistence.Reader, state persistence.SearchState) (blocks map[persistence.RowID][]messages.Row, complete bool) {
	blocks = map[persistence.RowID][]messages.Row{}
	through := map[messages.ConversationID]messages.Seq{}
	count, size := 0, 0
	complete = state.Built || state.Version == ""
	for id := range persistence.NewestRows(r, state.Feed) {
		if count == freshRows || size >= freshBytes {
			complete = false
			break
		}
		count++
		if _, known := through[id.Conversation]; !known {
			through[id.Conversation] = persistence.IndexedThrough(r, id.Conversation)
		}
		if id.Seq <= through[id.Conversation] {
			continue
		}
		if row, found := persistence.Rows.Get(r, id.Conversation, id.Seq); found {
			blocks[id.Block()], size = append(blocks[id.Block()], row), size+len(terms.TextOf(row))
		}
	}
	for _, block := range blocksOf(blocks) {
		slices.SortFunc(blocks[block], func(a, b messages.Row) int { return cmp.Compare(a.Seq, b.Seq) })
	}
	return blocks, complete
}
