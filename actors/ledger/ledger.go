// Package ledger holds the only writer of Coop's records. Each request is one
// rule applied to one batch, which is committed whole or thrown away.
package ledger

import (
	"slices"

	"github.com/pippa-runtime/pippa/actors/kit"
	"github.com/pippa-runtime/pippa/internal/cooptx"
	"github.com/pippa-runtime/pippa/internal/rules/coop"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

type ledger struct {
	*kit.Self
	waiting []*waiter
	rest    rest
	// nothingToOffer means that no item was ready after the last change.
	nothingToOffer bool
	git            gitWork
}

// New builds the actor.
func New(self *kit.Self) kit.Actor {
	return &ledger{Self: self, git: gitWork{resting: map[messages.VerificationID]bool{}}}
}

func (l *ledger) Start() {
	l.showChangedShare(persistence.CoopPace.GetOrZero(l.Store))
	l.startGitWork()
}

func (l *ledger) Receive(message any) {
	b := l.Batch()
	rules := l.rulesOn(b)
	switch m := message.(type) {
	case *messages.AddItem:
		commitOrRefuse(l, b, &m.Reply)(rules.Add(m.By, m.Item))
	case *messages.EditItem:
		commitOrRefuse(l, b, &m.Reply)(rules.Edit(m.ID, m.Patch))
	case *messages.ReplyToItem:
		commitOrRefuse(l, b, &m.Reply)(rules.Reply(m.By, m.Item, m.Text))
	case *messages.ReturnItem:
		commitOrRefuse(l, b, &m.Reply)(rules.Return(m.Item, m.Reason))
	case *messages.ReopenItem:
		commitOrRefuse(l, b, &m.Reply)(rules.Reopen(m.Item, m.Reason))
	case *messages.MoveItem:
		commitOrRefuse(l, b, &m.Reply)(rules.Move(m.Item, m.To, m.Reason))
	case *messages.ReviewNow:
		_, budgetSpent := l.Budget.Spent()
		b.Then(func() { l.Send(messages.ChiefRunner, messages.ReviewEnded{}) })
		commitOrRefuse(l, b, &m.Reply)(rules.ReviewNow(m.Item, budgetSpent))
	case *messages.AwaitHandovers:
		m.Answer(struct{}{})
	case *messages.Decide:
		b.Then(func() { l.countDecisions(m.Decisions) })
		commitOrRefuse(l, b, &m.Reply)(rules.Decide(m.Decisions))
	case *messages.AcceptChange:
		commitOrRefuse(l, b, &m.Reply)(rules.AcceptChange(m.Item, m.Commit))
	case *messages.BindRole:
		commitOrRefuse(l, b, &m.Reply)(rules.Bind(m.Terms, l.Rules.DefaultAuthority))
	case *messages.UnbindRole:
		commitOrRefuse(l, b, &m.Reply)(rules.Unbind(), nil)

	case *messages.Enroll:
		commitOrRefuse(l, b, &m.Reply)(rules.Enroll(m))
	case *messages.Leave:
		commitOrRefuse(l, b, &m.Reply)(rules.Leave(m.Worker, m.Enrollment, m.WhenIdle))
	case *messages.ClaimItem:
		commitOrRefuse(l, b, &m.Reply)(rules.Claim(m.Worker, m.Enrollment, m.Item))
	case *messages.TakeItem:
		commitOrRefuse(l, b, &m.Reply)(rules.Take(m.Worker, m.Item, m.Session))
	case *messages.FetchInbox:
		commitOrRefuse(l, b, &m.Reply)(rules.Fetch(m.Worker, m.Enrollment, m.While))
	case *messages.AwaitInbox:
		l.await(b, m)
	case *messages.AcceptBinding:
		commitOrRefuse(l, b, &m.Reply)(rules.Accept(m.Worker, m.Binding, m.Generation, m.Revision))
	case *messages.ReportWork:
		commitOrRefuse(l, b, &m.Reply)(rules.Report(m.Worker, m.Item, m.Report))

	case messages.SettingsChanged:
		l.rest = rest{}
	case *messages.NextReview:
		commitOrRefuse(l, b, &m.Reply)(l.tick(b), nil)
	case *messages.SubmitWake:
		commitOrRefuse(l, b, &m.Reply)(rules.Submit(m.Request))
	case *messages.WakeStatus:
		m.Respond(coop.WakeOf(persistence.Reviews.GetOrZero(b, m.ID)))
	case *messages.GiveUpReview:
		commitOrRefuse(l, b, &m.Reply)(l.giveUp(b, m), nil)
	}
}

func (*ledger) Inbox() messages.Inbox { return messages.Inbox{To: messages.Ledger} }

func (l *ledger) Take(b *persistence.Batch, handover messages.Handover) {
	reply := handover.OwnerReply
	if reply == nil {
		l.endWake(b, handover.WakeEnded)
		return
	}
	// Master Chief has checked the text, and no item is ever removed.
	if _, err := l.rulesOn(b).Reply(messages.Owner, reply.Item, reply.Text); err != nil {
		panic(err)
	}
	l.followUp(b)
}

func (l *ledger) rulesOn(b *persistence.Batch) coop.Ledger {
	return coop.Ledger{Tx: cooptx.On(b), Now: l.Now(), Settings: l.Settings(), FruitlessLimit: l.Rules.FruitlessReviews}
}

// commitOrRefuse returns what to do with a rule's result: commit and answer, or refuse and write nothing.
func commitOrRefuse[T any](l *ledger, b *persistence.Batch, reply *messages.Reply[T]) func(T, error) {
	return func(value T, err error) {
		if err == nil && len(b.Changes()) > 0 {
			err = l.rulesOn(b).CheckLandings()
		}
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
	if len(b.Changes()) == 0 {
		return
	}
	// Most commits only note that a worker has called.
	if !l.nothingToOffer || slices.ContainsFunc(b.Changes(), concernsWork) {
		l.nothingToOffer = !l.rulesOn(b).UpdateOffers()
	}
	if slices.ContainsFunc(b.Changes(), concernsWork) {
		l.rest = rest{}
	}
	b.Then(l.answerWaiters)
	if slices.ContainsFunc(b.Changes(), concernsGit) {
		b.Then(func() { l.Later(l.startGitWork) })
	}
}

func concernsWork(change messages.Change) bool { return change.Table != persistence.Enrollments.Name() }

func (l *ledger) countDecisions(decisions []messages.Decision) {
	for _, decision := range decisions {
		l.Metrics.Decisions.WithLabelValues(string(coop.ActionOf(decision))).Inc()
	}
}
