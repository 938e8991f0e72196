package conversations

import (
	"maps"
	"slices"

	"github.com/pippa-runtime/pippa/actors/kit"
	"github.com/pippa-runtime/pippa/internal/rules/replay"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

// conversation is the only writer of one conversation's rows and turns. Its
// fields run ahead of the store within a step; a step that does not commit
// ends this life, and the next one reads the store afresh.
type conversation struct {
	*kit.Self
	head       messages.Conversation
	afterPanic bool

	running *runningTurn
	waiting []messages.Turn
	waiters map[messages.TurnID][]*messages.Reply[messages.Turn]
	// history saves each turn from reading the window again. It is nil until one needs it.
	history *replay.History
}

func newConversation(self *kit.Self, id messages.ConversationID, parentPanicked bool) *conversation {
	return &conversation{
		Self: self, head: messages.Conversation{ID: id}, afterPanic: parentPanicked || self.Reborn(),
		waiters: map[messages.TurnID][]*messages.Reply[messages.Turn]{},
	}
}

func (c *conversation) Start() {
	if head, found := persistence.Conversations.Get(c.Store, c.head.ID); found {
		c.head = head
	}
	c.resume()
}

// Stop sends whoever waits for a turn to ask the next life.
func (c *conversation) Stop() {
	for _, id := range slices.Sorted(maps.Keys(c.waiters)) {
		for _, waiter := range c.waiters[id] {
			waiter.Refuse(askAgain(id))
		}
	}
}

func (c *conversation) Receive(message any) {
	switch request := message.(type) {
	case submission:
		c.submit(request)
	case *messages.AwaitTurn:
		c.await(request.ID, &request.Reply)
	case *messages.CancelTurn:
		c.cancel(request)
	case *messages.LeaveNote:
		c.leaveNote(request)
	case *messages.PostReport:
		c.postReport(request)
	case *messages.Acknowledge:
		c.acknowledge(request)
	case *messages.Approve:
		c.approve(request)
	case expiries:
		c.expire(request)
	case probe:
		if c.running == nil && len(c.waiting) == 0 {
			request.idle()
		}
	}
}

func (c *conversation) Inbox() messages.Inbox { return c.head.ID.Inbox() }

func (c *conversation) Take(b *persistence.Batch, handover messages.Handover) {
	switch {
	case handover.Turn != nil:
		if !persistence.Turns.Has(b, handover.Turn.ID) {
			c.enqueue(b, *handover.Turn)
		}
	case handover.Result != nil:
		c.takeResult(b, *handover.Result)
	case handover.Report != nil:
		c.takeReport(b, *handover.Report)
	case handover.Recovery != nil:
		c.takeRecovery(b, *handover.Recovery)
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

// recall returns what a turn replays. A job's run starts fresh.
func (c *conversation) recall(r persistence.Reader, spec messages.TurnSpec) replay.History {
	settings := c.Settings()
	model, routed := settings.ModelFor(spec)
	if !routed || spec.Origin == messages.FromJob {
		return replay.History{}
	}
	if c.history == nil || !c.history.Suits(settings.Zone, model) {
		summary, _ := persistence.Rows.Get(r, c.head.ID, c.head.Summary)
		newestFirst := persistence.Rows.Scan(r, persistence.Range{Prefix: persistence.Key{c.head.ID}, Reverse: true})
		c.history = new(replay.Recall(newestFirst, summary, settings.Zone, model))
	}
	return *c.history
}
