package view

import (
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

// Needs returns a page of the "Needs you" list: open items, oldest first, and
// then the tool calls that wait for approval, whose ids are longer and so sort last.
func Needs(r persistence.Reader, page Page[string]) []messages.Need {
	var needs []messages.Need
	for _, item := range Select(r, persistence.OpenAttention, page) {
		needs = append(needs, messages.Need{Attention: item})
	}
	for _, approval := range Select(r, persistence.Approvals, page) {
		needs = append(needs, approval.Need())
	}
	switch extra := len(needs) - page.Limit; {
	case page.Limit == 0 || extra <= 0:
		return needs
	case page.Newest || page.Before != "" && page.After == "":
		return needs[extra:]
	default:
		return needs[:page.Limit]
	}
}

// NeedCount is the length of the "Needs you" list.
func NeedCount(r persistence.Reader) int {
	return persistence.OpenAttention.Count(r, persistence.Range{}) + persistence.Approvals.Count(r, persistence.Range{})
}
