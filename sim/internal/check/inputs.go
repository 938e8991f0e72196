package check

import (
	"cmp"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/pippa-runtime/pippa/messages"
)

// Accepted checks that a request which the node has just answered did what it asked for.
func (c *Checker) Accepted(request, answer any) {
	if !c.ownerGot(request, answer) || !c.jobsGot(request, answer) || !c.itemsGot(request, answer) || !c.workerGot(request, answer) {
		c.Fail(InputTakesEffect, "%s was accepted, and the store does not show it: %+.300v", reflect.TypeOf(request).Elem().Name(), answer)
	}
}

// Refused checks the answer to a request that no node may accept.
func (c *Checker) Refused(mistake string, err error) {
	if messages.RefusalOf(err) == "" {
		c.Fail(MistakeRefused, "%s was not refused (%v)", mistake, err)
	}
}

// Listening wants a wait on an inbox to end in its time, and at once when an envelope comes. The world calls answered when it does.
func (c *Checker) Listening(wait *messages.AwaitInbox) (answered func()) {
	ended, upsets, began := false, c.upsets, c.kernel.Elapsed()
	c.within(wait.Wait, func() bool { return ended || c.upsets != upsets || began <= c.steadySince }, "%s still waits on its inbox", wait.Worker)
	return func() {
		ended = true
		for _, envelope := range c.envelopes {
			queued := envelope.ExpiresAt.Add(-c.settings().Coop.EnvelopeTTL.Std())
			if late := min(c.kernel.Now().Sub(queued), c.kernel.Elapsed()-began) > time.Second; late && began > c.steadySince &&
				envelope.Enrollment == wait.Enrollment && envelope.State == messages.EnvelopeQueued {
				c.Fail(InTime, "%s was left waiting while its inbox had an envelope", wait.Worker)
			}
		}
	}
}

func (c *Checker) itemsGot(request, answer any) bool {
	switch sent := request.(type) {
	case *messages.AddItem:
		return c.itemAdded(sent.Item, c.item(answer.(messages.Item).ID).Item)
	case *messages.EditItem:
		item, patch := c.item(sent.ID), sent.Patch
		return (patch.Body == nil || item.Body == *patch.Body) && (patch.Priority == nil || item.Priority.Rank() == patch.Priority.Rank()) &&
			(patch.Needs == nil || slices.Equal(item.Needs, *patch.Needs))
	case *messages.ReplyToItem:
		replies := c.item(sent.Item).replies
		return len(replies) > 0 && replies[len(replies)-1].Text == sent.Text
	case *messages.ReopenItem:
		return c.item(sent.Item).State == messages.ItemOpen
	case *messages.BindRole:
		granted := func(action messages.Action) bool { return slices.Contains(sent.Terms.Authority, action) }
		return c.role.Bound && len(c.role.Authority) > 0 && (sent.Terms.Identity == nil || c.role.Identity == *sent.Terms.Identity) &&
			(sent.Terms.Authority == nil || slices.Equal(c.role.Authority, slices.DeleteFunc(messages.AllActions(), func(a messages.Action) bool { return !granted(a) })))
	case *messages.UnbindRole:
		return !c.role.Bound
	}
	return true
}

func (c *Checker) itemAdded(draft messages.NewItem, item messages.Item) bool {
	if first, repeat := c.added[draft.ID]; repeat && draft.ID != "" {
		return item.ID == first
	}
	c.added[draft.ID] = item.ID
	// An item with an id may have been added by a try whose answer was lost, and changed since.
	return item.Title == strings.Join(strings.Fields(draft.Title), " ") && item.Project == draft.Project && (draft.ID != "" ||
		item.Kind == cmp.Or(draft.Kind, messages.ItemTask) && slices.Equal(item.Needs, draft.Needs) && item.Priority.Rank() == draft.Priority.Rank())
}

func (c *Checker) workerGot(request, answer any) bool {
	switch sent := request.(type) {
	case *messages.Enroll:
		session := c.sessions[answer.(messages.Enrollment).ID]
		return session.Worker == sent.Worker && !session.Retired && !session.Exited && c.kernel.Now().Sub(session.SeenAt).Abs() <= 2*lateness
	case *messages.Leave:
		return c.sessions[sent.Enrollment].Retired || sent.WhenIdle && c.sessions[sent.Enrollment].Exited
	case *messages.ClaimItem:
		hold := c.bindings[answer.(messages.Binding).ID]
		return hold.Enrollment == sent.Enrollment && c.item(hold.Item).BindingID == hold.ID && hold.Revision == c.item(hold.Item).Revision
	case *messages.TakeItem:
		take := c.item(sent.Item).Take
		return take != nil && take.Worker == sent.Worker
	case *messages.AcceptBinding:
		hold := c.bindings[sent.Binding]
		return hold.Revision == sent.Revision && hold.Unread == nil && !awaited(c.envelopes[hold.Envelope])
	case *messages.FetchInbox:
		inbox := answer.([]messages.Envelope)
		for _, envelope := range c.envelopes {
			given := slices.ContainsFunc(inbox, func(e messages.Envelope) bool { return e.ID == envelope.ID })
			if envelope.Enrollment == sent.Enrollment && (awaited(envelope) != given || envelope.State == messages.EnvelopeQueued) {
				return false
			}
		}
	}
	return true
}
