package api

import (
	"github.com/pippa-runtime/pippa/internal/view"
)

// list is the shape of every list.
type list[T any] struct {
	Items []T  `json:"items" nullable:"false"`
	More  bool `json:"more,omitempty" doc:"The list goes on past this page, which holds at most limit items and about 4 MiB"`
}

func listOf[T any](items []T) list[T] {
	if items == nil {
		items = []T{}
	}
	return list[T]{Items: items}
}

func pagedList[T any](page view.List[T]) list[T] { return list[T](page) }

// Paging is embedded in the input of a list that is paged by id. It is exported for huma to fill.
type Paging struct {
	After  string `query:"after" doc:"Only items after the one with this id"`
	Before string `query:"before" doc:"Only items before the one with this id: the nearest, still oldest first"`
	Limit  int    `query:"limit" minimum:"1" maximum:"1000" default:"1000"`
}

func (p Paging) page() view.Page[string] {
	return view.Page[string]{After: p.After, Before: p.Before, Limit: p.Limit}
}
