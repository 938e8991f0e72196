package web

import (
	"net/http"
	"strings"

	"github.com/pippa-runtime/pippa/internal/rules/terms"
	"github.com/pippa-runtime/pippa/internal/view"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

const listedHits = 50

type searchPage struct {
	heading
	view.SearchResult
	Words   string
	Within  messages.ConversationID
	Refusal error
	query   *terms.Query
	store   persistence.Reader
}

func loadSearch(r *http.Request, store persistence.Reader) (searchPage, error) {
	loaded := searchPage{
		heading: heading{"Search", tabSearch},
		Words:   strings.TrimSpace(r.URL.Query().Get("q")), Within: messages.ConversationID(r.URL.Query().Get("conversation")),
		store: store,
	}
	if loaded.Words != "" {
		loaded.query, loaded.Refusal = terms.Parse(loaded.Words)
	}
	if loaded.query != nil {
		loaded.SearchResult = view.Search(store, view.SearchRequest{Query: loaded.query, Limit: listedHits, Conversation: loaded.Within})
	}
	return loaded, nil
}

// NameOf calls a job's conversation by the job's name, while it has one.
func (p searchPage) NameOf(id messages.ConversationID) string {
	job, _ := id.Job()
	if record, found := persistence.Jobs.Get(p.store, job); found {
		return jobName(record.Job)
	}
	return conversationName(id)
}

// marked is a stretch of an excerpt, and the match that follows it.
type marked struct{ Before, Match string }

// Marked splits an excerpt at its matches.
func (p searchPage) Marked(excerpt string) (parts []marked) {
	done := 0
	for _, span := range p.query.Spans(excerpt) {
		parts, done = append(parts, marked{excerpt[done:span.Start], excerpt[span.Start:span.End]}), span.End
	}
	return append(parts, marked{Before: excerpt[done:]})
}
