package persistence

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/pippa-runtime/pippa/messages"
)

// VerifySearch checks that the search index lists exactly the rows that it has reached, as they are now.
// One that another analyzer made is not judged, since the next start replaces it.
func VerifySearch(r Reader, analyzer Analyzer, problem func(string)) {
	state := SearchStateOf(r)
	if state.Version != analyzer.Version() {
		return
	}
	through := map[messages.ConversationID]messages.Seq{}
	listed := map[RowID]int{}
	var blocks []RowID
	rows, words, terms := 0, 0, 0
	for key, value := range searchPieces.entries(r, Range{}) {
		var piece searchPiece
		unmarshal(searchPieces, value, &piece)
		last := rowIDAfter(searchPieces.encode(), key)
		through[last.Conversation], blocks = last.Seq, append(blocks, last.Block())
		listed[last.Block()] += len(piece.NewTerms)
		rows, words, terms = rows+piece.Rows, words+piece.Words, terms+len(piece.NewTerms)
	}
	if rows != state.Rows || words != state.Words || terms != searchTerms.Count(r, Range{}) {
		problem("the search index does not hold what it counts")
	}
	for _, block := range slices.Compact(blocks) {
		awaitsChange := changedRows.Count(r, block.wholeBlock()) > 0
		if !awaitsChange && !blockIsTrue(r, analyzer, block, through[block.Conversation], listed[block]) {
			problem(fmt.Sprintf("the search index is wrong about the rows of %s from %d on", block.Conversation, max(block.Seq, 1)))
		}
	}
	if !state.Built {
		return
	}
	for entry := range feed.Scan(r, Range{Through: Key{state.Feed}}) {
		if entry.Seq > through[entry.Conversation] && Rows.Has(r, entry.Conversation, entry.Seq) {
			problem(fmt.Sprintf("the search index has passed over row %d of %s", entry.Seq, entry.Conversation))
		}
	}
}

func blockIsTrue(r Reader, analyzer Analyzer, block RowID, through messages.Seq, terms int) bool {
	reached := block.wholeBlock()
	reached.Before = Key{min(block.Seq+SearchBlockRows, through+1)}
	lists, _ := PostingsOf(slices.Collect(Rows.Scan(r, reached)), analyzer, nil)
	for term, list := range lists {
		same := false
		lookup(r, searchTerms.encode(Key{term}, block.key()), func(value []byte) { same = bytes.Equal(value, list) })
		if !same {
			return false
		}
	}
	return len(lists) == terms
}
