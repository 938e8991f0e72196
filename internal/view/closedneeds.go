package view

import (
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

func needOf(item messages.Attention) messages.Need { return messages.Need{Attention: item.Filled()} }

// SnoozedNeeds returns a page of the items that the owner has put off, oldest first.
func SnoozedNeeds(r persistence.Reader, page Page[string]) List[messages.Need] {
	selected := page.selection(nil)
	return take(selected, shownAs(persistence.SnoozedAttention.Scan(r, andNext(selected)), needOf))
}

// ClosedNeeds returns a page of the items that have ended, in the order that they did. With no bound, it is the latest.
func ClosedNeeds(r persistence.Reader, page Page[string]) List[messages.Need] {
	place := func(id string) persistence.Key {
		return persistence.Key{persistence.Attention.GetOrZero(r, id).UpdatedAt, id}
	}
	selected := persistence.Range{Limit: page.Limit, Reverse: page.After == ""}
	if page.After != "" {
		selected.After = place(page.After)
	}
	if page.Before != "" {
		selected.Before = place(page.Before)
	}
	return take(selected, shownAs(persistence.ClosedAttention.Scan(r, andNext(selected)), needOf))
}
