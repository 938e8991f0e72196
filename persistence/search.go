package persistence

import (
	"encoding/binary"
	"fmt"
	"iter"
	"math"

	"github.com/pippa-runtime/pippa/messages"
)

// The search index lists, for each term and each block of a conversation's rows, the rows that have the term.
// It is made from the rows alone and is no table, so export, salvage and a rewrite leave it out, and the next start builds it.

// SearchBlockRows is the number of rows in a block.
const SearchBlockRows = 256

const (
	// searchStates has one [SearchState].
	searchStates space = "search.state"
	// searchTerms is keyed by term, conversation and block.
	searchTerms space = "search.term"
	// searchPieces has a [searchPiece] under its conversation and last row.
	searchPieces space = "search.piece"
	// changedRows is keyed by conversation and seq. The index may still list such a row by a text that it no longer has.
	changedRows space = "search.changed"
)

// Analyzer gives a row's terms.
type Analyzer interface {
	// Version differs between two analyzers that can give different terms.
	Version() string
	Of(messages.Row) []string
}

// SearchState is how far the index has come.
type SearchState struct {
	Version string `json:"version"`
	// Built means that it has all the rows that were there when it was begun.
	Built bool `json:"built"`
	// Building is the conversation that it has reached until then.
	Building messages.ConversationID `json:"building,omitempty"`
	// Feed is the position through which it has the rows that came since.
	Feed uint64 `json:"feed"`
	// Rows and Words count what it holds.
	Rows  int `json:"rows"`
	Words int `json:"words"`
}

// SearchStateOf is zero for a store that has no index yet.
func SearchStateOf(r Reader) (state SearchState) {
	lookup(r, searchStates.encode(), func(value []byte) { unmarshal(searchStates, value, &state) })
	return state
}

// searchPiece is what some rows in a row added to their block. The text of a row that expires is gone at once,
// so only this says under which terms to look for it.
type searchPiece struct {
	Rows     int      `json:"rows"`
	Words    int      `json:"words"`
	NewTerms []string `json:"terms,omitempty"`
}

// RowID names a row.
type RowID struct {
	Conversation messages.ConversationID
	Seq          messages.Seq
}

// Block names the first row of its block.
func (id RowID) Block() RowID { return RowID{id.Conversation, id.Seq - id.Seq%SearchBlockRows} }

func (id RowID) key() Key { return Key{id.Conversation, id.Seq} }

// wholeBlock selects by conversation and seq.
func (id RowID) wholeBlock() Range {
	return Range{Prefix: Key{id.Conversation}, From: Key{id.Block().Seq}, Before: Key{id.Block().Seq + SearchBlockRows}}
}

// rowIDAfter reads the id that a key ends with.
func rowIDAfter(prefix, key []byte) RowID {
	const lengthBytes, seqBytes = 2, 8
	seqAt := len(key) - seqBytes
	return RowID{messages.ConversationID(key[len(prefix)+lengthBytes : seqAt]), messages.Seq(binary.BigEndian.Uint64(key[seqAt:]))}
}

// IndexedThrough is the last of a conversation's rows that the index has.
func IndexedThrough(r Reader, id messages.ConversationID) messages.Seq {
	for key := range searchPieces.entries(r, Range{Prefix: Key{id}, Reverse: true}) {
		return rowIDAfter(searchPieces.encode(), key).Seq
	}
	return 0
}

// Posting says that a row has a term.
type Posting struct {
	// Offset is the row's place in its block.
	Offset int
	// Times is how often it has the term, and Words about how many terms it has in all.
	Times, Words int
}

// PostingList is a term's postings in one block: the time of the newest row, and then three bytes for each row.
type PostingList []byte

const timeBytes, postingBytes = 4, 3

func (list PostingList) with(row messages.Row, times, words int) PostingList {
	if list == nil {
		list = binary.BigEndian.AppendUint32(nil, 0)
	}
	binary.BigEndian.PutUint32(list, uint32(max(list.Newest(), row.At.Unix())))
	return append(list, byte(row.Seq%SearchBlockRows), byte(min(times, math.MaxUint8)), byte(min(math.Sqrt(float64(4*words)), math.MaxUint8)))
}

// Newest is in Unix seconds.
func (list PostingList) Newest() int64 { return int64(binary.BigEndian.Uint32(list)) }

// Len is the number of rows.
func (list PostingList) Len() int { return (len(list) - timeBytes) / postingBytes }

// At returns one of them.
func (list PostingList) At(i int) Posting {
	stored := list[timeBytes+i*postingBytes:]
	return Posting{Offset: int(stored[0]), Times: int(stored[1]), Words: int(stored[2]) * int(stored[2]) / 4}
}

// Postings yields a term's lists by block: by the length of the conversation's id, then by that id, then by seq.
// Each list is valid only until the next.
func Postings(r Reader, term string) iter.Seq2[RowID, PostingList] {
	return func(yield func(RowID, PostingList) bool) {
		prefix := searchTerms.encode(Key{term})
		for key, value := range searchTerms.entries(r, Under(term)) {
			if len(value) < timeBytes {
				check(fmt.Errorf("the search index is %w", ErrDamaged))
			}
			if !yield(rowIDAfter(prefix, key), value) {
				return
			}
		}
	}
}

// PostingsOf lists rows of one block, oldest first, as the index does. It adds them to the lists that start gives.
func PostingsOf(rows []messages.Row, analyzer Analyzer, start func(term string) PostingList) (lists map[string]PostingList, words int) {
	lists = map[string]PostingList{}
	times := map[string]int{}
	for _, row := range rows {
		clear(times)
		terms := analyzer.Of(row)
		for _, term := range terms {
			times[term]++
		}
		for term, count := range times {
			if lists[term] == nil && start != nil {
				lists[term] = start(term)
			}
			lists[term] = lists[term].with(row, count, len(terms))
		}
		words += len(terms)
	}
	return lists, words
}

// NewestRows yields the rows that came after a position of the feed, newest first.
func NewestRows(r Reader, after uint64) iter.Seq[RowID] {
	return func(yield func(RowID) bool) {
		for entry := range feed.Scan(r, Range{After: Key{after}, Reverse: true}) {
			if !yield(RowID{entry.Conversation, entry.Seq}) {
				return
			}
		}
	}
}

// ChangeRow writes a row whose text is not what it was, and has the search index follow.
func ChangeRow(b *Batch, row messages.Row) {
	Rows.Put(b, row)
	check(b.batch().Set(changedRows.encode(Key{row.Conversation, row.Seq}), nil, nil))
}
