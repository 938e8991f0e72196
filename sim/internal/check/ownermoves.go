package check

import (
	"maps"
	"slices"

	"github.com/pippa-runtime/pippa/messages"
)

// The invariants of the owner's moves on Coop work.
const (
	OwnerIsHeard Invariant = "owner-is-heard"
	UrgentFirst  Invariant = "urgent-work-first"
)

// owing is what the holder of an item has yet to do about the owner's words.
type owing struct {
	// reading is set from a reply to a worker that is at work until it accepts an envelope.
	reading bool
	// reworking is set from a return until the next final report.
	reworking bool
}

// noteOwnerSpoke is for a new turn of the owner's. One that comes before the wake starts is in the wake's history.
func (c *Checker) noteOwnerSpoke(record messages.Turn) {
	if record.Conversation != messages.CoopChief || c.liveReview == nil {
		return
	}
	if wake := c.turns[messages.TurnID(c.liveReview.ID)]; wake != nil && wake.State != messages.TurnWaiting && !c.liveReview.overtaken {
		c.liveReview.overtaken = true
		if wake.State.Ended() {
			c.liveReview.lateWords = record.CreatedAt
		}
	}
}

// checkOwnerMoves judges a commit before the ledger's books take it in.
func (c *Checker) checkOwnerMoves(changes []messages.Change) {
	for _, change := range changes {
		switch record := change.Record.(type) {
		case messages.ItemReply:
			if item := c.item(record.Item); record.Author == messages.Owner && item.atWork() {
				item.owing.reading = true
			}
		case messages.Envelope:
			if record.State == messages.EnvelopeAccepted {
				c.item(record.Item).owing.reading = false
			}
		case messages.WorkReport:
			if record.Kind == messages.WorkFinal {
				c.item(record.Item).owing.reworking = false
			}
		case messages.CoopEvent:
			c.checkOwnerEvent(record)
		}
	}
}

// atWork reports whether the item's holder has reported no result yet.
func (w *work) atWork() bool {
	return w.BindingID != "" && !slices.ContainsFunc(w.reports, func(report messages.WorkReport) bool {
		return report.Binding == w.BindingID && report.Kind != messages.WorkProgress
	})
}

func (c *Checker) checkOwnerEvent(event messages.CoopEvent) {
	if event.Item == "" {
		return
	}
	switch item := c.item(event.Item); {
	case event.Action == messages.DeedReturn:
		item.owing.reworking = item.State == messages.ItemHeld
	case event.Action == messages.DeedClaim:
		c.checkClaimOrder(item, event.Actor)
	case event.Action != "close" || event.Actor == messages.Owner:
	case item.owing.reading:
		c.Fail(OwnerIsHeard, "%s was closed, and its worker has not read the owner's reply", item.ID)
	case item.owing.reworking:
		c.Fail(OwnerIsHeard, "%s was closed, with no final report since the owner returned it", item.ID)
	}
}

// ClaimsByName notes that a worker asks for this very item.
func (c *Checker) ClaimsByName(id messages.ItemID) {
	if item := c.work[id]; item != nil {
		item.claimedByName = true
	}
}

func (c *Checker) checkClaimOrder(claimed *work, worker messages.Sender) {
	if claimed.claimedByName {
		return
	}
	for _, id := range slices.Sorted(maps.Keys(c.work)) {
		other := c.work[id]
		mayTake := other.Project == "" || c.settings().Projects[other.Project].Admits(worker)
		if other.Ready() && mayTake && other.Priority.Rank() < claimed.Priority.Rank() {
			c.Fail(UrgentFirst, "%s claimed %s while %s, which is more urgent, was ready", worker, claimed.ID, id)
		}
	}
}
