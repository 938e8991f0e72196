// Package ledger holds the only writer of Coop's records. Each request is one
// rule applied to one batch, which is committed whole or thrown away.
package ledger

import (
	"time"

	"github.com/pippa-runtime/pippa/actors/kit"
	"github.com/pippa-runtime/pippa/internal/rules/coop"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

type ledger struct {
	*kit.Self
	waiting []*waiter
	// nothingBefore is when the next obligation or envelope falls due, if that is known. It spares
	// idle ticks the indexes, whose heads fill with deleted entries between compactions.
	nothingBefore time.Time
}

// New builds the actor.
func New(self *kit.Self) kit.Actor { return &ledger{Self: self} }

func (l *ledger) Start() { l.showChangedShare(l.clerk(l.Batch()).Books.Pace()) }

func (l *ledger) Receive(message any) {
	b := l.Batch()
	c := l.clerk(b)
	switch m := message.(type) {
	case *messages.AddItem:
		settle(l, b, &m.Reply)(c.Add(m.By, m.Item))
	case *messages.EditItem:
		settle(l, b, &m.Reply)(c.Edit(m.ID, m.Patch))
	case *messages.ReplyToItem:
		settle(l, b, &m.Reply)(c.Reply(m.By, m.Item, m.Text))
	case *messages.Decide:
		b.Then(func() { l.countDecisions(m.Decisions) })
		settle(l, b, &m.Reply)(c.Decide(m.Decisions))
	case *messages.BindRole:
		settle(l, b, &m.Reply)(c.Bind(m.Terms, l.Rules.DefaultAuthority))
	case *messages.UnbindRole:
		settle(l, b, &m.Reply)(c.Unbind(), nil)

	case *messages.Enroll:
		settle(l, b, &m.Reply)(c.Enroll(m.Worker, m.Session))
	case *messages.Leave:
		settle(l, b, &m.Reply)(c.Leave(m.Worker, m.Enrollment))
	case *messages.ClaimItem:
		settle(l, b, &m.Reply)(c.Claim(m.Worker, m.Enrollment, m.Item))
	case *messages.TakeItem:
		settle(l, b, &m.Reply)(c.Take(m.Worker, m.Item, m.Session))
	case *messages.FetchInbox:
		settle(l, b, &m.Reply)(c.Fetch(m.Worker, m.Enrollment))
	case *messages.AwaitInbox:
		l.await(b, m)
	case *messages.AcceptBinding:
		settle(l, b, &m.Reply)(c.Accept(m.Worker, m.Binding, m.Generation, m.Revision))
	case *messages.ReportWork:
		settle(l, b, &m.Reply)(c.Report(m.Worker, m.Item, m.Report))

	case *messages.NextReview:
		settle(l, b, &m.Reply)(l.tick(b), nil)
	case *messages.SubmitWake:
		settle(l, b, &m.Reply)(c.Submit(m.Request))
	case *messages.WakeStatus:
		run, _ := c.Books.Review(m.ID)
		m.Respond(coop.WakeOf(run))
	case *messages.GiveUpReview:
		settle(l, b, &m.Reply)(l.giveUp(b, m), nil)
	}
}

func (l *ledger) clerk(b *persistence.Batch) coop.Clerk {
	return coop.Clerk{Books: books{b}, Now: l.Now(), Settings: l.Settings(), FruitlessLimit: l.Rules.FruitlessReviews}
}

// settle returns what to do with a rule's result: commit and answer, or refuse and write nothing.
func settle[T any](l *ledger, b *persistence.Batch, reply *messages.Reply[T]) func(T, error) {
	return func(value T, err error) {
		if err != nil {
			reply.Refuse(err)
			return
		}
		l.followUp(b)
		l.Commit(b)
		reply.Answer(value)
	}
}

// followUp adds what any change can lead to: work to offer, and news for workers that wait.
func (l *ledger) followUp(b *persistence.Batch) {
	if len(b.Changes()) > 0 {
		l.nothingBefore = time.Time{}
		l.clerk(b).Offer()
		b.Then(l.answerWaiters)
	}
}

func (l *ledger) countDecisions(decisions []messages.Decision) {
	for _, decision := range decisions {
		l.Metrics.Decisions.WithLabelValues(string(coop.ActionOf(decision))).Inc()
	}
}
