package check

import (
	"slices"

	"github.com/pippa-runtime/pippa/messages"
)

func (c *Checker) ownerGot(request, answer any) bool {
	switch sent := request.(type) {
	case *messages.SubmitTurn:
		stored := c.turns[answer.(messages.Turn).ID]
		return stored != nil && stored.Text == sent.Spec.Text && stored.Conversation == sent.Spec.Conversation && (!sent.Wait || stored.State.Ended())
	case *messages.CancelTurn:
		return c.turns[sent.ID].State.Ended()
	case *messages.Acknowledge:
		return c.closedAsAsked(sent)
	case *messages.AcknowledgeAll:
		return sent.Job != "" || answer.(int) > 0 || !slices.ContainsFunc(c.live, func(id messages.AttentionID) bool { return c.items[id].State == "open" })
	case *messages.Approve:
		return !c.awaitingApproval[c.approvals[sent.ID].Turn]
	case *messages.Snooze:
		return c.items[sent.ID].State == "snoozed" && (sent.For == 0 || c.about(c.items[sent.ID].SnoozedUntil, sent.For.Std()))
	case *messages.Reopen:
		return c.items[sent.ID].State == "open"
	case *messages.RetryDeliveries:
		return c.mendedAsAsked(sent.ID)
	case *messages.DropDeliveries:
		return c.mendedAsAsked(sent.ID) && (sent.ID == "" || c.deliveries[sent.ID].removed)
	}
	return true
}
