// Package view turns stored records into what the API, the pages and the
// status tool show. It only reads.
package view

import (
	"iter"
	"slices"

	"github.com/pippa-runtime/pippa/persistence"
)

// Page selects part of a list by the last part of its key. A zero bound is no bound.
type Page[Cursor comparable] struct {
	After, Before Cursor
	// Limit of zero means no limit.
	Limit int
	// Newest takes the end of the list. So does Before, without After.
	Newest bool
}

// Scanner is a table or an index.
type Scanner[V any] interface {
	Scan(persistence.Reader, persistence.Range) iter.Seq[V]
}

func (p Page[Cursor]) selection(prefix persistence.Key) persistence.Range {
	var none Cursor
	selected := persistence.Range{Prefix: prefix, Limit: p.Limit, Reverse: p.Newest}
	if p.After != none {
		selected.After = persistence.Key{p.After}
	}
	if p.Before != none {
		selected.Before = persistence.Key{p.Before}
		selected.Reverse = p.Newest || p.After == none
	}
	return selected
}

// Select returns a page of the records under a key's first parts, oldest first.
// It is for a page of a few; one whose length a caller chooses needs [ListOf].
func Select[V any, Cursor comparable](r persistence.Reader, from Scanner[V], page Page[Cursor], prefix ...any) []V {
	selected := page.selection(prefix)
	records := slices.Collect(from.Scan(r, selected))
	if selected.Reverse {
		slices.Reverse(records)
	}
	return records
}
