package view

import (
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

// Needs returns a page of the "Needs you" list: open items, oldest first, and
// then the tool calls that wait for approval, whose ids are longer and so sort last.
func Needs(r persistence.Reader, page Page[string]) List[messages.Need] {
	selected := page.selection(nil)
	items := shownAs(persistence.OpenAttention.Scan(r, andNext(selected)), needOf)
	approvals := shownAs(persistence.Approvals.Scan(r, andNext(selected)), messages.Approval.Need)
	if selected.Reverse {
		return take(selected, approvals, items)
	}
	return take(selected, items, approvals)
}

// NeedCount is the length of the "Needs you" list.
func NeedCount(r persistence.Reader) int {
	return persistence.OpenAttention.Tally(r, persistence.Range{}) + persistence.Approvals.Count(r, persistence.Range{})
}
