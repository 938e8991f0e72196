package conversations

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/pippa-runtime/pippa/actors/conversations/turn"
	"github.com/pippa-runtime/pippa/actors/kit"
	"github.com/pippa-runtime/pippa/internal/rules/replay"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

// conversation is what every conversation does: it is the only writer of its
// rows and turns, and runs one turn at a time. [masterChief] and
// [jobConversation] add to it.
//
// A step changes these fields before it commits. If it panics first, the actor
// is rebuilt from the store.
type conversation struct {
	*kit.Self
	head       messages.Conversation
	afterPanic bool
	asks       *askLimit

	running *runningTurn
	waiting []messages.Turn
	waiters map[messages.TurnID][]*messages.Reply[messages.Turn]
	// history saves each turn from reading the window again. It is nil until one needs it.
	history *replay.History
}

func newConversation(self *kit.Self, id messages.ConversationID, asks *askLimit, parentPanicked bool) kit.Actor {
	c := &conversation{
		Self: self, head: messages.Conversation{ID: id}, asks: asks, afterPanic: parentPanicked || self.Reborn(),
		waiters: map[messages.TurnID][]*messages.Reply[messages.Turn]{},
	}
	if id == messages.Master {
		return &masterChief{conversation: c}
	}
	if _, ofJob := id.Job(); ofJob {
		return &jobConversation{c}
	}
	return c
}

func (c *conversation) Start() {
	c.Metrics.InMemory.Inc()
	if head, found := persistence.Conversations.Get(c.Store, c.head.ID); found {
		c.head = head
	}
	c.resume()
}

// Stop tells whoever waits for a turn to ask again.
func (c *conversation) Stop() {
	c.Metrics.InMemory.Dec()
	c.asks.release(c)
	for _, id := range slices.Sorted(maps.Keys(c.waiters)) {
		for _, waiter := range c.waiters[id] {
			waiter.Refuse(askAgain(id))
		}
	}
}

func (c *conversation) Receive(message any) {
	switch message := message.(type) {
	// From the router.
	case submission:
		c.submit(message)
	case *messages.AwaitTurn:
		c.await(message.ID, &message.Reply)
	case *messages.CancelTurn:
		c.cancel(message)
	case *messages.Approve:
		c.approve(message)
	case *messages.Acknowledge:
		c.decline(message)
	case idleCheck:
		if c.running == nil && len(c.waiting) == 0 && !c.expectsWakes() {
			c.SendParent(idle{c.head.ID})
		}
	// From the running turn.
	case turn.Step:
		c.record(message)
	case turn.Ending:
		c.end(message)
	}
}

// expectsWakes keeps the Coop chief's history in memory between wakes. Their rows are large, and little of each is replayed.
func (c *conversation) expectsWakes() bool {
	return c.head.ID == messages.CoopChief && c.Now().Sub(c.head.UpdatedAt).Abs() < time.Hour
}

func (c *conversation) Inbox() messages.Inbox { return c.head.ID.Inbox() }

func (c *conversation) Take(b *persistence.Batch, handover messages.Handover) {
	if handover.Turn == nil {
		panic(fmt.Sprintf("%s cannot take hand-over %d", c.head.ID, handover.Serial))
	}
	if !persistence.Turns.Has(b, handover.Turn.ID) {
		c.enqueue(b, *handover.Turn)
	}
}

// append adds a row to this conversation.
func (c *conversation) append(b *persistence.Batch, row messages.Row) messages.Row {
	row = c.appendTo(b, &c.head, row)
	if c.history != nil {
		c.history.Add(row)
	}
	return row
}

func (c *conversation) appendTo(b *persistence.Batch, head *messages.Conversation, row messages.Row) messages.Row {
	head.Rows++
	row.Conversation, row.Seq, row.At = head.ID, head.Rows, c.Now()
	head.UpdatedAt = row.At
	if row.Seq == 1 {
		head.CreatedAt = row.At
	}
	if row.Kind == messages.RowSummary {
		head.Summary = row.Seq
	}
	persistence.AppendRow(b, row)
	persistence.Conversations.Put(b, *head)
	b.Then(c.Metrics.Rows.WithLabelValues(string(head.ID.Kind()), string(row.Kind)).Inc)
	return row
}

// historyFor returns what a turn replays. A job's run starts fresh.
func (c *conversation) historyFor(r persistence.Reader, spec messages.TurnSpec) replay.History {
	settings := c.Settings()
	model, routed := settings.ModelFor(spec)
	if !routed || spec.Origin == messages.FromJob {
		return replay.History{}
	}
	if c.history == nil || !c.history.Suits(settings.Zone, model) {
		summary := persistence.Rows.GetOrZero(r, c.head.ID, c.head.Summary)
		newestFirst := persistence.RowsToReplay(r, c.head.ID)
		turnOf := func(id messages.TurnID) messages.Turn { return persistence.Turns.MustGet(r, id) }
		c.history = new(replay.Recall(replay.MarkUnfinished(newestFirst, turnOf), summary, settings.Zone, model))
	}
	return *c.history
}

// repeatOf returns the record of the first request with this id, or a conflict if the content differs.
func (c *conversation) repeatOf(again messages.Seen) (first messages.Seen, repeat bool, err error) {
	first, repeat = persistence.Seen.Get(c.Store, again.Sender, again.ID)
	if repeat && first.Digest != again.Digest {
		err = messages.Conflict.Errorf("the id %q was already used with other content; give this one a new id", again.ID)
	}
	return first, repeat, err
}
