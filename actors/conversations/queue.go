package conversations

import (
	"slices"

	"github.com/pippa-runtime/pippa/actors/conversations/turn"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

// maxWaiters bounds the requests that wait for one turn. A client that disconnects leaves its request behind.
const maxWaiters = 256

func reusedID(id messages.TurnID) error {
	return messages.Conflict.Errorf("the id of turn %s was already used with other content; give this one a new id", id)
}

func askAgain(id messages.TurnID) error {
	return messages.Unavailable.Errorf("the node stopped waiting for turn %s, which is stored; ask for it by its id", id)
}

// resume picks up the turns that an earlier life left. One that had started is never run again.
func (c *conversation) resume() {
	ending := turn.Ending{
		State: messages.TurnInterrupted, Failure: messages.FailNodeDeath, Error: "the node stopped while this turn was running",
	}
	if c.afterPanic {
		ending.Failure, ending.Error = messages.FailPanic, "an actor panicked while this turn was running"
	}
	b := c.Batch()
	for live := range persistence.LiveTurns.Scan(c.Store, persistence.Under(c.head.ID)) {
		if live.State == messages.TurnWaiting {
			c.waiting = append(c.waiting, live)
			continue
		}
		c.withdrawApprovals(b, live.ID)
		live.LastSeq = c.lastRowOf(live)
		c.finish(b, live, ending)
	}
	c.startNext(b)
	c.Commit(b)
}

func (c *conversation) lastRowOf(started messages.Turn) messages.Seq {
	since := persistence.Range{Prefix: persistence.Key{c.head.ID}, From: persistence.Key{started.FirstSeq}, Reverse: true}
	for row := range persistence.Rows.Scan(c.Store, since) {
		if row.Turn == started.ID {
			return row.Seq
		}
	}
	return started.FirstSeq
}

func (c *conversation) submit(request submission) {
	if request.spec.ID != "" {
		// Deferred, so that the router hears of it after a panic too.
		defer c.SendParent(submissionHandled{request.spec.ID})
	}
	stored, err := c.accept(request.spec)
	if err == nil && request.wait && !stored.State.Ended() {
		c.addWaiter(stored.ID, request.Reply)
		return
	}
	request.Respond(stored, err)
}

// accept returns the turn once it is on disk. A repeat gets the first one.
func (c *conversation) accept(spec messages.TurnSpec) (messages.Turn, error) {
	if spec.ID == "" {
		spec.ID = messages.TurnID("turn-" + c.Random())
	} else if first, repeat := persistence.Turns.Get(c.Store, spec.ID); repeat {
		if !sameContent(first.TurnSpec, spec) {
			return messages.Turn{}, reusedID(spec.ID)
		}
		return first, nil
	}
	if len(c.waiting) >= messages.MaxWaitingTurns {
		return messages.Turn{}, messages.TooMany.Errorf("%d turns are waiting in %s, which is the limit; try again once some have run",
			messages.MaxWaitingTurns, c.head.ID)
	}
	b := c.Batch()
	stored := c.enqueue(b, spec)
	c.Commit(b)
	return stored, nil
}

// sameContent ignores the doorway's source: the owner may retry from another place.
func sameContent(first, again messages.TurnSpec) bool {
	named := func(spec messages.TurnSpec) messages.ConversationID {
		if spec.Doorway == nil {
			return ""
		}
		return spec.Doorway.Conversation
	}
	return first.Text == again.Text && first.Conversation == again.Conversation &&
		first.Origin == again.Origin && named(first) == named(again) && first.Attachments.List().SameFiles(again.Attachments.List())
}

// enqueue stores a new turn, and starts it in the same commit if no other is ahead of it.
func (c *conversation) enqueue(b *persistence.Batch, spec messages.TurnSpec) messages.Turn {
	arrived := messages.Turn{TurnSpec: spec, State: messages.TurnWaiting, CreatedAt: c.Now()}
	if c.running != nil {
		arrived.Arrival = c.running.Arrival + 1
	}
	if len(c.waiting) > 0 {
		arrived.Arrival = max(arrived.Arrival, c.waiting[len(c.waiting)-1].Arrival+1)
	}
	// With none running, those that wait are asks with no place yet, and the owner goes ahead of them.
	isNext := len(c.waiting) == 0 || spec.Origin == messages.FromOwner
	if c.running == nil && isNext && !c.Draining() && c.takePlace(spec) {
		arrived = c.start(b, arrived)
	} else {
		c.waiting = append(c.waiting, arrived)
	}
	persistence.Turns.Insert(b, arrived)
	return arrived
}

// startNext starts the owner's oldest waiting turn, or else the oldest of any origin.
func (c *conversation) startNext(b *persistence.Batch) {
	if len(c.waiting) == 0 || c.Draining() {
		c.asks.release(c)
		return
	}
	at := max(slices.IndexFunc(c.waiting, func(t messages.Turn) bool { return t.Origin == messages.FromOwner }), 0)
	next := c.waiting[at]
	if !c.takePlace(next.TurnSpec) {
		return
	}
	c.waiting = slices.Delete(c.waiting, at, at+1)
	persistence.Turns.Put(b, c.start(b, next))
}

func (c *conversation) await(id messages.TurnID, reply *messages.Reply[messages.Turn]) {
	stored, found := persistence.Turns.Get(c.Store, id)
	switch {
	case !found || stored.Conversation != c.head.ID:
		reply.Refuse(messages.NotFound.Errorf("there is no turn %q in %s", id, c.head.ID))
	case stored.State.Ended():
		reply.Answer(stored)
	default:
		c.addWaiter(id, reply)
	}
}

func (c *conversation) addWaiter(id messages.TurnID, reply *messages.Reply[messages.Turn]) {
	waiters := c.waiters[id]
	if len(waiters) == maxWaiters {
		waiters[0].Refuse(askAgain(id))
		waiters = slices.Delete(waiters, 0, 1)
	}
	c.waiters[id] = append(waiters, reply)
}

func (c *conversation) cancel(request *messages.CancelTurn) {
	c.await(request.ID, &request.Reply)
	if c.running != nil && c.running.ID == request.ID {
		c.running.child.Send(turn.Cancel{})
		return
	}
	at := slices.IndexFunc(c.waiting, func(t messages.Turn) bool { return t.ID == request.ID })
	if at < 0 {
		return
	}
	b := c.Batch()
	c.finish(b, c.waiting[at], turn.Cancelled())
	c.waiting = slices.Delete(c.waiting, at, at+1)
	c.Commit(b)
}
