package view

import (
	"cmp"
	"encoding/json"
	"iter"
	"math"
	"slices"

	"github.com/pippa-runtime/pippa/persistence"
)

// MaxListBytes bounds a page of a list as JSON, unless its first item alone is larger.
const MaxListBytes = 4 << 20

// List is a page of a list, oldest first.
type List[V any] struct {
	Items []V
	// More means that the list goes on in the direction in which it was read.
	More bool
}

// ListOf is [Select] for records that may be large: a page with a limit is bounded in bytes too.
func ListOf[V any, Cursor comparable](r persistence.Reader, from Scanner[V], page Page[Cursor], prefix ...any) List[V] {
	return listAs(r, from, page.selection(prefix), func(record V) V { return record })
}

// listAs lists what show makes of each selected record.
func listAs[V, Shown any](r persistence.Reader, from Scanner[V], selected persistence.Range, show func(V) Shown) List[Shown] {
	return take(selected, shownAs(from.Scan(r, andNext(selected)), show))
}

// andNext also selects the record that would tell that there are more.
func andNext(selected persistence.Range) persistence.Range {
	if selected.Limit > 0 {
		selected.Limit++
	}
	return selected
}

func shownAs[V, Shown any](scan iter.Seq[V], show func(V) Shown) iter.Seq[Shown] {
	return func(yield func(Shown) bool) {
		for record := range scan {
			if !yield(show(record)) {
				return
			}
		}
	}
}

// take reads the scans, one after another, until the page is full.
func take[V any](selected persistence.Range, scans ...iter.Seq[V]) List[V] {
	list, room := List[V]{Items: []V{}}, MaxListBytes
	for _, scan := range scans {
		for item := range scan {
			if selected.Limit > 0 {
				// What cannot be encoded is reported by whoever sends it.
				encoded, _ := json.Marshal(item)
				room -= len(encoded)
			}
			list.More = len(list.Items) == cmp.Or(selected.Limit, math.MaxInt) || room < 0 && len(list.Items) > 0
			if list.More {
				break
			}
			list.Items = append(list.Items, item)
		}
	}
	if selected.Reverse {
		slices.Reverse(list.Items)
	}
	return list
}
