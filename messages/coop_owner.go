package messages

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Priority orders ready items for claims and assignments. Empty means normal.
type Priority string

// The priorities.
const (
	PriorityUrgent Priority = "urgent"
	PriorityHigh   Priority = "high"
	PriorityNormal Priority = "normal"
	PriorityLow    Priority = "low"
)

// Rank is 0 for the most urgent, and -1 for a word that is no priority.
func (p Priority) Rank() int {
	return slices.Index([]Priority{PriorityUrgent, PriorityHigh, PriorityNormal, PriorityLow}, cmp.Or(p, PriorityNormal))
}

// Unusual is the priority, or empty if it is normal.
func (p Priority) Unusual() Priority {
	if p == PriorityNormal {
		return ""
	}
	return p
}

// The owner's moves on an item that are none of the ten actions.
const (
	DeedReturn Deed = "return"
	DeedReopen Deed = "reopen"
	DeedMove   Deed = "move"
)

// UnmetNeed is an item that another needs, and that is not done.
type UnmetNeed struct {
	ID    ItemID    `json:"id"`
	State ItemState `json:"state"`
}

// UnmetNeeds is what an open item waits for.
type UnmetNeeds []UnmetNeed

func (needs UnmetNeeds) String() string {
	var named []string
	for _, need := range needs {
		if need.State.Ended() {
			named = append(named, fmt.Sprintf("%s (%s)", need.ID, need.State))
		} else {
			named = append(named, string(need.ID))
		}
	}
	return strings.Join(named, ", ")
}

// ReturnItem asks the [Ledger] to send finished work back to its worker.
type ReturnItem struct {
	Reply[Item]
	Item   ItemID
	Reason string
}

// ReopenItem asks the [Ledger] to undo an item's ending.
type ReopenItem struct {
	Reply[Item]
	Item   ItemID
	Reason string
}

// MoveItem asks the [Ledger] to end an item's hold, if it has one, and assign it in the same step.
type MoveItem struct {
	Reply[Item]
	Item ItemID
	// To is an enrollment's id, or the name of a session or a worker.
	To     string
	Reason string
}

// ReviewNow asks the [Ledger] to make obligations due, and to end any back-off.
type ReviewNow struct {
	Reply[ReviewAsked]
	// Item may be empty, for all that one review can take.
	Item ItemID
}

// ReviewAsked answers [ReviewNow].
type ReviewAsked struct {
	Items []ItemID `json:"item_ids" doc:"Those that are due for review. If there is none, no review starts"`
}
