package check

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/pippa-runtime/pippa/messages"
)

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
	if item, ok := answer.(messages.Item); ok && (item.State != c.item(item.ID).State || item.Moves != c.item(item.ID).Moves) {
		return false
	}
	switch sent := request.(type) {
	case *messages.AddItem:
		return c.itemAdded(sent.Item, c.item(answer.(messages.Item).ID).Item)
	case *messages.EditItem:
		return itemEdited(sent.Patch, c.item(sent.ID).Item)
	case *messages.ReplyToItem:
		replies := c.item(sent.Item).replies
		return len(replies) > 0 && replies[len(replies)-1].Text == sent.Text
	case *messages.ReopenItem:
		return c.item(sent.Item).State == messages.ItemOpen
	case *messages.BindRole:
		return c.roleBound(sent.Terms)
	case *messages.ReviewNow:
		return !slices.ContainsFunc(answer.(messages.ReviewAsked).Items, func(id messages.ItemID) bool {
			return c.kernel.Elapsed() > c.steadySince && c.item(id).obligation().DueAt.After(c.kernel.Now())
		})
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
		return session.Worker == sent.Worker && !session.Retired && !session.Exited && (session.Claims || !sent.Claims) && c.sawWorker(session.ID)
	case *messages.Leave:
		return c.sessions[sent.Enrollment].Retired || sent.WhenIdle && c.sessions[sent.Enrollment].Exited
	case *messages.ClaimItem:
		hold := c.bindings[answer.(messages.Binding).ID]
		return hold.Enrollment == sent.Enrollment && c.item(hold.Item).BindingID == hold.ID && hold.Revision == c.item(hold.Item).Revision &&
			(sent.Item == hold.Item || sent.Item == "" && c.sessions[sent.Enrollment].Claims)
	case *messages.TakeItem:
		take := c.item(sent.Item).Take
		return take != nil && take.Worker == sent.Worker
	case *messages.AcceptBinding:
		hold := c.bindings[sent.Binding]
		return hold.Revision == sent.Revision && hold.Unread == nil && !awaited(c.envelopes[hold.Envelope])
	case *messages.FetchInbox:
		return c.inboxFetched(sent.Enrollment, answer.([]messages.Envelope))
	case *messages.ReportWork:
		return c.sawWorker(c.bindings[sent.Report.Binding].Enrollment)
	}
	return true
}

// sawWorker reports whether the session shows that its worker has just called.
func (c *Checker) sawWorker(id messages.EnrollmentID) bool {
	return c.kernel.Elapsed() <= c.steadySince || c.kernel.Now().Sub(c.sessions[id].SeenAt).Abs() <= time.Minute+time.Second
}

func (c *Checker) roleBound(terms messages.RoleTerms) bool {
	granted := slices.DeleteFunc(messages.AllActions(), func(action messages.Action) bool {
		return !slices.Contains(terms.Authority, action) && !slices.Contains(terms.Authority, "all")
	})
	return c.role.Bound && c.pace.Failures == 0 && c.pace.Stall != messages.StallNoRole &&
		(terms.Identity == nil || string(c.role.Identity) == strings.TrimSpace(string(*terms.Identity))) &&
		(terms.Authority == nil || slices.Equal(c.role.Authority, granted))
}

func itemEdited(patch messages.ItemPatch, item messages.Item) bool {
	return (patch.Title == nil || item.Title == strings.Join(strings.Fields(*patch.Title), " ")) && (patch.Body == nil || item.Body == *patch.Body) &&
		(patch.Kind == nil || item.Kind == *patch.Kind) && (patch.Project == nil || item.Project == *patch.Project) &&
		(patch.Priority == nil || item.Priority.Rank() == patch.Priority.Rank()) && (patch.Needs == nil || slices.Equal(item.Needs, slices.Compact(slices.Clone(*patch.Needs))))
}

func (c *Checker) inboxFetched(session messages.EnrollmentID, inbox []messages.Envelope) bool {
	for _, envelope := range c.envelopes {
		given := slices.ContainsFunc(inbox, func(e messages.Envelope) bool { return e.ID == envelope.ID })
		if envelope.Enrollment == session && (awaited(envelope) != given || envelope.State == messages.EnvelopeQueued) {
			return false
		}
	}
	return c.sawWorker(session)
}
