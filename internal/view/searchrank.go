package view

import (
	"cmp"
	"iter"
	"maps"
	"math"
	"slices"

	"github.com/pippa-runtime/pippa/internal/rules/terms"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

// candidate is a row's score, with the time of the newest match in its block.
type candidate struct {
	persistence.RowID
	score  float64
	newest int64
}

func betterFirst(a, b candidate) int {
	return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(b.newest, a.newest), cmp.Compare(b.Seq, a.Seq), cmp.Compare(a.Conversation, b.Conversation))
}

// ranking scores rows by BM25, times the number of the query's terms that they have.
// It takes one block at a time, so a common word needs no more memory than a rare one.
type ranking struct {
	SearchRequest
	// rarity is each term's weight.
	rarity     []float64
	usualWords float64
	// best holds one more from each conversation than may be listed, which shows that there are more.
	best map[messages.ConversationID][]candidate
}

func rank(r persistence.Reader, request SearchRequest, state persistence.SearchState, fresh map[persistence.RowID][]messages.Row) []candidate {
	wanted := request.Query.Terms
	having := make([]int, len(wanted))
	freshLists := map[persistence.RowID][]persistence.PostingList{}
	var analyzer terms.Analyzer
	freshBlocks := blocksOf(fresh)
	for _, block := range freshBlocks {
		rows := fresh[block]
		all, words := persistence.PostingsOf(rows, &analyzer, nil)
		state.Rows, state.Words = state.Rows+len(rows), state.Words+words
		for i, term := range wanted {
			freshLists[block] = append(freshLists[block], all[term])
			having[i] += max(0, all[term].Len())
		}
	}
	k := ranking{SearchRequest: request, best: map[messages.ConversationID][]candidate{}}
	k.usualWords = max(1, float64(state.Words)/float64(max(1, state.Rows)))
	for i, term := range wanted {
		for _, list := range persistence.Postings(r, term) {
			having[i] += list.Len()
		}
		k.rarity = append(k.rarity, math.Log(1+(float64(max(0, state.Rows-having[i]))+0.5)/(float64(having[i])+0.5)))
	}
	for block, lists := range blocksWith(r, wanted) {
		k.score(block, lists)
	}
	for _, block := range freshBlocks {
		k.score(block, freshLists[block])
	}
	var ranked []candidate
	for _, conversation := range slices.Sorted(maps.Keys(k.best)) {
		ranked = append(ranked, k.best[conversation]...)
	}
	slices.SortFunc(ranked, betterFirst)
	return ranked
}

func blocksOf(rows map[persistence.RowID][]messages.Row) []persistence.RowID {
	return slices.SortedFunc(maps.Keys(rows), func(a, b persistence.RowID) int {
		return cmp.Or(cmp.Compare(a.Conversation, b.Conversation), cmp.Compare(a.Seq, b.Seq))
	})
}

// blocksWith yields each block that has any of the terms, with a list or nil for each term.
func blocksWith(r persistence.Reader, wanted []string) iter.Seq2[persistence.RowID, []persistence.PostingList] {
	type cursor struct {
		next  func() (persistence.RowID, persistence.PostingList, bool)
		term  int
		block persistence.RowID
		list  persistence.PostingList
	}
	inIndexOrder := func(a, b *cursor) int {
		x, y := a.block.Conversation, b.block.Conversation
		return cmp.Or(cmp.Compare(len(x), len(y)), cmp.Compare(x, y), cmp.Compare(a.block.Seq, b.block.Seq))
	}
	return func(yield func(persistence.RowID, []persistence.PostingList) bool) {
		var cursors []*cursor
		for i, term := range wanted {
			next, stop := iter.Pull2(persistence.Postings(r, term))
			defer stop()
			cursors = append(cursors, &cursor{next: next, term: i})
		}
		lists := make([]persistence.PostingList, len(wanted))
		for block := (persistence.RowID{}); ; {
			for _, c := range cursors {
				if c.block == block {
					c.block, c.list, _ = c.next()
				}
			}
			cursors = slices.DeleteFunc(cursors, func(c *cursor) bool { return c.list == nil })
			if len(cursors) == 0 {
				return
			}
			block = slices.MinFunc(cursors, inIndexOrder).block
			clear(lists)
			for _, c := range cursors {
				if c.block == block {
					lists[c.term] = c.list
				}
			}
			if !yield(block, lists) {
				return
			}
		}
	}
}

func (k ranking) score(block persistence.RowID, lists []persistence.PostingList) {
	// These are BM25's k1 and b. Rows range from a word to a whole page, so length counts for less than is usual.
	const saturation, lengthWeight = 1.2, 0.4
	if k.Conversation != "" && k.Conversation != block.Conversation {
		return
	}
	var scores, matched [persistence.SearchBlockRows]float64
	var newest int64
	for term, list := range lists {
		if list == nil {
			continue
		}
		newest = max(newest, list.Newest())
		for i := range list.Len() {
			posting := list.At(i)
			times, length := float64(posting.Times), 1-lengthWeight+lengthWeight*float64(posting.Words)/k.usualWords
			scores[posting.Offset] += k.rarity[term] * times / (times + saturation*length)
			matched[posting.Offset]++
		}
	}
	best, room := k.best[block.Conversation], k.mostFrom(block.Conversation)+1
	// Newest first, since of equal rows the newest stay.
	for offset, score := range slices.Backward(scores[:]) {
		next := candidate{persistence.RowID{Conversation: block.Conversation, Seq: block.Seq + messages.Seq(offset)}, score * matched[offset], newest}
		if score == 0 || len(best) == room && betterFirst(next, best[room-1]) > 0 || k.Skip != nil && k.Skip(next.RowID) {
			continue
		}
		at, _ := slices.BinarySearchFunc(best, next, betterFirst)
		best = slices.Insert(best, at, next)
		best = best[:min(len(best), room)]
	}
	k.best[block.Conversation] = best
}
