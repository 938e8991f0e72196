package main

import (
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/pippa-runtime/pippa/internal/view"
	"github.com/pippa-runtime/pippa/messages"
)

type searchCmd struct {
	Words        []string                `arg:"" help:"What to look for. A row need not have every word."`
	Conversation messages.ConversationID `short:"c" placeholder:"ID" help:"Search only this conversation; a job's is cron:job:ID."`
	Limit        int                     `short:"n" default:"20" help:"How many rows to show, up to 200."`
}

func (c *searchCmd) Run(a *app) error {
	query := url.Values{"q": {strings.Join(c.Words, " ")}, "conversation": {string(c.Conversation)}, "limit": {strconv.Itoa(c.Limit)}}
	found, err := call[view.SearchResult](a, http.MethodGet, "/v1/search?"+query.Encode(), nil)
	if err != nil {
		return err
	}
	return a.show(found, func() {
		for _, hit := range found.Items {
			who := speaker(messages.Row{Kind: hit.Kind, Origin: hit.Origin})
			a.printf("%s  %s #%d, %s\n  %s\n", a.when(hit.At), hit.Conversation, hit.Seq, who, hit.Excerpt)
		}
		for _, id := range found.Crowded {
			a.notef("%s has more; add --conversation %[1]s\n", id)
		}
		switch {
		case len(found.Items) == 0:
			a.notef("No conversation has any of those words.\n")
		case found.More && len(found.Items) == c.Limit:
			a.notef("More rows match; add a word, or raise --limit.\n")
		}
		if found.Indexing {
			a.notef("The index is still being built, so some rows were not searched.\n")
		}
	})
}
