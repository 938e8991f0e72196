package view

import (
	"time"

	"github.com/pippa-runtime/pippa/internal/rules/attention"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

// NeedInfo is an item of "Needs you", in any state, with its explanation.
type NeedInfo struct {
	messages.Attention
	Why string `json:"why" doc:"How it reached the owner and how it ends, a step a line"`
}

// Need returns the item with this id or, for an entry's id, the overflow item that has the entry.
func Need(r persistence.Reader, id messages.AttentionID, zone *time.Location) (NeedInfo, error) {
	id, _ = id.Split()
	item, found := persistence.Attention.Get(r, id)
	if !found && persistence.Approvals.Has(r, id) {
		return NeedInfo{}, messages.Invalid.Errorf("%s is a tool call that waits for you; `pippa approve %[1]s` or `pippa ack %[1]s`", id)
	}
	if !found {
		return NeedInfo{}, messages.NotFound.Errorf("there is no item %.60q; `pippa needs` lists them", id)
	}
	item = item.Filled()
	return NeedInfo{Attention: item, Why: attention.Why(item, zone)}, nil
}
