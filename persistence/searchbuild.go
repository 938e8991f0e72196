package persistence

import (
	"bytes"
	"maps"
	"math"
	"slices"

	"github.com/pippa-runtime/pippa/messages"
)

const (
	// indexingBytes is about how much one commit of the index reads.
	indexingBytes = 512 << 10
	// lookupBytes is what any record costs besides its text.
	lookupBytes = 100
)

// IndexSome takes the search index one bounded commit closer to the rows, and reports whether there is more to do.
// It writes nothing if there is nothing to do. Only one goroutine may call it.
func (s *Store) IndexSome(analyzer Analyzer) (more bool) {
	synced := s.FeedPosition()
	x := &indexer{analyzer: analyzer, from: s.Snapshot(), b: s.Batch()}
	defer x.from.Close()
	x.state = SearchStateOf(x.from)
	before := x.state
	if x.state.Version != analyzer.Version() {
		x.begin(synced)
	}
	done := x.followChanges() && x.build() && x.followFeed(synced)
	if x.state != before || !x.b.batch().Empty() {
		check(x.b.batch().Set(searchStates.encode(), marshal(searchStates, x.state), nil))
		check(x.b.commitRaw())
	}
	return !done
}

// indexer makes one commit. Its steps report whether they finished before it was full.
type indexer struct {
	analyzer Analyzer
	// from gives the rows. One that changes after it was taken stays in changedRows for the next commit.
	from  Snapshot
	b     *Batch
	state SearchState
	read  int
}

func (x *indexer) full() bool { return x.read >= indexingBytes }

func (x *indexer) begin(synced uint64) {
	if x.state.Version != "" {
		for _, old := range []space{searchTerms, searchPieces} {
			lower, upper := old.bounds(Range{})
			check(x.b.batch().DeleteRange(lower, upper, nil))
		}
	}
	x.state = SearchState{Version: x.analyzer.Version(), Feed: synced}
}

func (x *indexer) followChanges() bool {
	var redone RowID
	for key := range changedRows.entries(x.from, Range{}) {
		if block := rowIDAfter(changedRows.encode(), key).Block(); block != redone {
			if x.full() {
				return false
			}
			x.redo(block)
			redone = block
		}
		check(x.b.batch().Delete(key, nil))
	}
	return true
}

// redo indexes again the rows of a block that the index had.
func (x *indexer) redo(block RowID) {
	x.read += lookupBytes
	var through messages.Seq
	for key, value := range searchPieces.entries(x.b, block.wholeBlock()) {
		var piece searchPiece
		unmarshal(searchPieces, value, &piece)
		for _, term := range piece.NewTerms {
			check(x.b.batch().Delete(searchTerms.encode(Key{term}, block.key()), nil))
		}
		check(x.b.batch().Delete(key, nil))
		through = rowIDAfter(searchPieces.encode(), key).Seq
		x.state.Rows, x.state.Words = x.state.Rows-piece.Rows, x.state.Words-piece.Words
	}
	for next, more := block, through > 0; more; {
		next.Seq, more = x.addPiece(next, through)
	}
}

func (x *indexer) build() bool {
	if x.state.Built {
		return true
	}
	for head := range Conversations.Scan(x.from, Range{From: Key{x.state.Building}}) {
		x.state.Building = head.ID
		if !x.catchUp(head.ID) {
			return false
		}
	}
	x.state.Built, x.state.Building = true, ""
	return true
}

func (x *indexer) followFeed(synced uint64) bool {
	caughtUp := map[messages.ConversationID]bool{}
	for entry := range feed.Scan(x.from, Range{After: Key{x.state.Feed}, Through: Key{synced}}) {
		if !caughtUp[entry.Conversation] && !x.catchUp(entry.Conversation) {
			return false
		}
		caughtUp[entry.Conversation], x.state.Feed = true, entry.Position
	}
	return true
}

func (x *indexer) catchUp(id messages.ConversationID) bool {
	x.read += lookupBytes
	next, more := RowID{id, IndexedThrough(x.b, id) + 1}, true
	for more && !x.full() {
		next.Seq, more = x.addPiece(next, math.MaxInt32)
	}
	return !more
}

// addPiece indexes rows from first on, as far as the end of their block. It returns where to go on, if there were any.
func (x *indexer) addPiece(first RowID, through messages.Seq) (next messages.Seq, added bool) {
	var rows []messages.Row
	var block RowID
	size := 0
	for row := range Rows.Scan(x.from, Range{Prefix: Key{first.Conversation}, From: Key{first.Seq}, Through: Key{through}}) {
		in := RowID{row.Conversation, row.Seq}.Block()
		if rows != nil && (in != block || size >= indexingBytes) {
			break
		}
		rows, block, size = append(rows, row), in, size+lookupBytes+len(row.Text)
	}
	if rows == nil {
		return first.Seq, false
	}
	piece := searchPiece{Rows: len(rows)}
	lists, words := PostingsOf(rows, x.analyzer, func(term string) (list PostingList) {
		if first.Seq > block.Seq {
			lookup(x.b, searchTerms.encode(Key{term}, block.key()), func(value []byte) { list = bytes.Clone(value) })
		}
		if list == nil {
			piece.NewTerms = append(piece.NewTerms, term)
		}
		return list
	})
	for _, term := range slices.Sorted(maps.Keys(lists)) {
		check(x.b.batch().Set(searchTerms.encode(Key{term}, block.key()), lists[term], nil))
	}
	last := rows[len(rows)-1].Seq
	piece.Words = words
	slices.Sort(piece.NewTerms)
	check(x.b.batch().Set(searchPieces.encode(Key{block.Conversation, last}), marshal(searchPieces, piece), nil))
	x.read, x.state.Rows, x.state.Words = x.read+size, x.state.Rows+piece.Rows, x.state.Words+piece.Words
	return last + 1, true
}
