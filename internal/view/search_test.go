package view

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cockroachdb/pebble/v2/vfs"

	"github.com/pippa-runtime/pippa/internal/rules/terms"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

type searched struct {
	*testing.T
	store    *persistence.Store
	analyzer persistence.Analyzer
	now      time.Time
	scans    []string
}

func newSearched(t *testing.T) *searched {
	t.Parallel()
	s := &searched{T: t, analyzer: &terms.Analyzer{}, now: time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC)}
	store, err := persistence.Open("store", persistence.Options{
		FS: vfs.NewMem(), Scanning: func(name string, _ persistence.Range) { s.scans = append(s.scans, name) },
	})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = store.Close() })
	s.store = store
	return s
}

func (s *searched) commit(write func(*persistence.Batch)) {
	b := s.store.Batch()
	write(b)
	if err := b.Commit(); err != nil {
		s.Fatal(err)
	}
}

func (s *searched) say(id messages.ConversationID, texts ...string) {
	s.commit(func(b *persistence.Batch) {
		rows := persistence.Conversations.GetOrZero(b, id).Rows
		for _, text := range texts {
			rows, s.now = rows+1, s.now.Add(time.Minute)
			persistence.AppendRow(b, messages.Row{Conversation: id, Seq: rows, Text: text, At: s.now})
		}
		persistence.Conversations.Put(b, messages.Conversation{ID: id, Rows: rows})
	})
}

func (s *searched) problems() (found []string) {
	persistence.VerifySearch(s.store, s.analyzer, func(problem string) { found = append(found, problem) })
	return found
}

// index verifies after each commit, since a crash may come after any.
func (s *searched) index() (commits int) {
	s.Helper()
	for more := true; more; commits++ {
		more = s.store.IndexSome(s.analyzer)
		if found := s.problems(); found != nil {
			s.Fatal(found)
		}
	}
	return commits
}

func (s *searched) want(words string, only messages.ConversationID, rows string) SearchResult {
	s.Helper()
	query, err := terms.Parse(words)
	if err != nil {
		s.Fatal(err)
	}
	result := Search(s.store, SearchRequest{Query: query, Limit: 8, Conversation: only})
	var got []string
	for _, hit := range result.Items {
		got = append(got, fmt.Sprint(hit.Conversation, "#", hit.Seq))
	}
	if strings.Join(got, " ") != rows {
		s.Errorf("%q finds %v, want %s", words, got, rows)
	}
	return result
}

func TestRowsRankTheSameBeforeAndAfterTheyAreIndexed(t *testing.T) {
	s := newSearched(t)
	s.say("master", "the plumber quoted 420", "bread prices rose", "a price for the plumbers", "nothing")
	s.say("b", "milk prices rose", "배관공은 내일 온다")
	for range 2 {
		s.want("plumber price", "", "master#3 master#1 b#1 master#2")
		s.want("plumber price", "b", "b#1")
		s.want("배관공이", "", "b#2")
		s.index()
	}
	s.say("master", "the plumber quoted 450")
	s.want("quotes", "", "master#5 master#1")
	s.index()
	s.want("quotes", "", "master#5 master#1")
}

func TestOldHistoryIsIndexedInStepsAndThenNotScanned(t *testing.T) {
	s := newSearched(t)
	s.say("master", "a heron")
	s.say("master", slices.Repeat([]string{strings.Repeat("_", 500) + " filler"}, 2*freshRows)...)
	if !s.want("heron", "", "").Indexing {
		t.Error("a search that missed rows does not say so")
	}
	s.store.IndexSome(s.analyzer)
	s.say("a", "herons")
	if !s.want("heron", "", "a#1 master#1").Indexing || s.index() < 2 {
		t.Error("the history was indexed in one commit")
	}
	s.scans = nil
	if s.want("heron", "", "a#1 master#1").Indexing || slices.Contains(s.scans, "row") {
		t.Errorf("the search is not complete, or scanned %v", s.scans)
	}
}

func TestAChattyConversationLeavesRoomForOthers(t *testing.T) {
	s := newSearched(t)
	s.say("master", "disk advice")
	s.say("job", slices.Repeat([]string{"disk check"}, 300)...)
	s.index()
	if result := s.want("disk", "", "job#300 job#299 job#298 job#297 job#296 master#1"); !result.More || fmt.Sprint(result.Crowded) != "[job]" {
		t.Errorf("got %+v", result)
	}
	s.want("disk", "job", "job#300 job#299 job#298 job#297 job#296 job#295 job#294 job#293")
}

func TestWhatExpiresLeavesTheIndex(t *testing.T) {
	s := newSearched(t)
	s.say("job", "an otter swam")
	s.index()
	s.say("job", "a beaver swam")
	s.index()
	row := persistence.Rows.MustGet(s.store, "job", 1)
	row.Text, row.Expired = "(This output expired.)", true
	s.commit(func(b *persistence.Batch) { persistence.ChangeRow(b, row) })
	for range 2 {
		s.want("otter swam expired", "", "job#2")
		s.index()
	}
	for block := range persistence.Postings(s.store, "otter") {
		t.Errorf("the word is still listed for %v", block)
	}
}

func TestVerifySeesAnIndexThatIsWrong(t *testing.T) {
	s := newSearched(t)
	s.say("job", "an otter")
	s.index()
	s.commit(func(b *persistence.Batch) {
		persistence.Rows.Put(b, messages.Row{Conversation: "job", Seq: 1, Text: "an eel"})
	})
	if found := s.problems(); len(found) != 1 {
		t.Errorf("got %q", found)
	}
}

type olderAnalyzer struct{}

func (olderAnalyzer) Version() string { return "0" }

func (olderAnalyzer) Of(messages.Row) []string { return []string{"eel"} }

func TestAnIndexOfOtherTermsIsBuiltAgain(t *testing.T) {
	s := newSearched(t)
	s.say("job", "an otter")
	s.store.IndexSome(olderAnalyzer{})
	s.want("eel", "", "job#1")
	s.index()
	s.want("eel", "", "")
	s.want("otter", "", "job#1")
}
