package conversations

import (
	"github.com/pippa-runtime/pippa/actors/conversations/turn"
	"github.com/pippa-runtime/pippa/internal/rules/fence"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

func (c *conversation) askApproval(b *persistence.Batch, approval messages.Approval) {
	c.running.approval = &approval
	persistence.Approvals.Put(b, approval)
	if channel, viaChannel := c.running.Doorway.Channel(); viaChannel {
		b.Hand(messages.Notice{
			Channel: channel, Kind: messages.NoticeApproval, Name: approval.Tool, Body: approval.Arguments,
			Turn: approval.Turn, Attention: approval.ID, Topic: c.running.Doorway.Topic,
		}.Handover())
	}
}

func (c *conversation) awaitsApproval(id messages.AttentionID) bool {
	return c.running != nil && c.running.approval != nil && c.running.approval.ID == id
}

func (c *conversation) approve(request *messages.Approve) {
	if c.awaitsApproval(request.ID) {
		consent := messages.ConsentOnce
		if request.Always {
			consent = messages.ConsentAlways
		}
		request.Answer(c.recordVerdict(consent))
		return
	}
	if persistence.Attention.Has(c.Store, request.ID) {
		request.Refuse(messages.Invalid.Errorf("%s is a report and not a tool call; act on it where it links to, then `pippa ack %[1]s`", request.ID))
		return
	}
	request.Refuse(messages.NotFound.Errorf("no tool call waits under %q; its turn may have ended, and `pippa needs` lists those that do", request.ID))
}

func (c *conversation) decline(request *messages.Acknowledge) {
	if c.awaitsApproval(request.ID) {
		request.Answer(c.recordVerdict(messages.ConsentDeclined))
		return
	}
	request.Refuse(messages.NotFound.Errorf("there is no item %q; `pippa needs` lists them", request.ID))
}

// recordVerdict tells the turn only once the verdict is on disk.
func (c *conversation) recordVerdict(consent messages.Consent) messages.Need {
	approval := *c.running.approval
	c.running.approval = nil
	b := c.Batch()
	persistence.Approvals.Delete(b, approval.ID)
	if consent == messages.ConsentAlways {
		persistence.Grants.Put(b, messages.Grant{
			ID: fence.GrantFor(approval.Tool, approval.Arguments), Tool: approval.Tool, Arguments: approval.Arguments, At: c.Now(),
		})
	}
	c.Commit(b)
	c.running.child.Send(turn.Verdict{Approved: consent != messages.ConsentDeclined, Consent: consent})
	answered := approval.Need()
	answered.State = messages.AttentionAcknowledged
	return answered
}

// withdrawApprovals removes what a turn that died was waiting on.
func (c *conversation) withdrawApprovals(b *persistence.Batch, dead messages.TurnID) {
	for approval := range persistence.Approvals.Scan(c.Store, persistence.Range{}) {
		if approval.Turn == dead {
			persistence.Approvals.Delete(b, approval.ID)
		}
	}
}
