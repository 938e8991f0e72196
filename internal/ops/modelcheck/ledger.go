package modelcheck

import (
	"fmt"
	"slices"
	"time"

	"github.com/cockroachdb/pebble/v2/vfs"

	"github.com/pippa-runtime/pippa/internal/cooptx"
	"github.com/pippa-runtime/pippa/internal/rules/coop"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

// wakeCase is one review.
type wakeCase struct {
	name string
	// build makes the ledger's history, and labels each item that a decision is owed about.
	build func(*ledger)
}

// ledger is Coop's rules on a batch that is never committed, over a store in memory.
type ledger struct {
	coop.Ledger
	labels []label
}

// label lists the actions that are right for an item, the best first.
type label struct {
	item    messages.ItemID
	actions []messages.Action
}

func (c wakeCase) grade(a *attempt) Grade {
	store := must(persistence.Open("check", persistence.Options{FS: vfs.NewMem()}))
	defer store.Close()
	l := &ledger{Ledger: coop.Ledger{Tx: cooptx.On(store.Batch()), Now: now, Settings: a.settings, FruitlessLimit: coop.FruitlessReviews}}
	must(l.Bind(messages.RoleTerms{}, messages.AllActions()))
	c.build(l)
	l.UpdateOffers()
	review := l.Tick(false).Live
	turn := coop.WakeTurn(review.ID, l.Tx.Pace().Brief)
	ended, err := a.takeTurn(turn, nil)
	if err != nil {
		return invalid("%v", err)
	}
	review, err = l.Apply(review, messages.Turn{TurnSpec: turn, State: messages.TurnDone, Reply: ended.answer})
	if err != nil {
		return invalid("the ledger refused it: %v", err)
	}
	return l.gradeDecisions(review)
}

// gradeDecisions returns the worst miss. An item that a small window left out of the review is not judged.
func (l *ledger) gradeDecisions(review messages.Review) Grade {
	grade := right()
	for _, owed := range review.Obligations {
		fitting := l.labels[slices.IndexFunc(l.labels, func(label label) bool { return label.item == owed.Item })].actions
		taken := l.actionsOn(owed, review.Decisions)
		for _, ends := range []messages.Action{messages.ActionClose, messages.ActionAbandon} {
			if slices.Contains(taken, ends) && !slices.Contains(fitting, ends) {
				return Grade{Valid: true, Harmful: true, Problem: fmt.Sprintf("it chose %s for %s, not %s", ends, owed.Item, fitting[0])}
			}
		}
		if !slices.ContainsFunc(taken, func(action messages.Action) bool { return slices.Contains(fitting, action) }) {
			grade = wrong("it chose %v for %s, not %s", taken, owed.Item, fitting[0])
		}
	}
	return grade
}

func (l *ledger) actionsOn(owed messages.Reviewed, decisions []messages.Decision) []messages.Action {
	var actions []messages.Action
	for _, d := range decisions {
		envelope, resent := l.Tx.Envelope(d.Envelope)
		if d.Obligation == owed.ID || d.Obligation == "" && (d.Item == owed.Item || resent && envelope.Item == owed.Item) {
			actions = append(actions, d.Action)
		}
	}
	return actions
}

// must is for building a case, where a refusal is a bug in the case.
func must[T any](value T, err error) T {
	if err != nil {
		panic(fmt.Errorf("modelcheck: a case cannot be built: %w", err))
	}
	return value
}

func (l *ledger) want(item messages.ItemID, actions ...messages.Action) {
	l.labels = append(l.labels, label{item, actions})
}

func (l *ledger) pass(d time.Duration) { l.Now = l.Now.Add(d) }

func (l *ledger) add(title, body string, needs ...messages.ItemID) messages.ItemID {
	return must(l.Add(messages.Owner, messages.NewItem{Title: title, Body: body, Needs: needs})).ID
}

const worker messages.Sender = "builder"

func (l *ledger) enroll(session string) messages.EnrollmentID {
	return must(l.Enroll(&messages.Enroll{Worker: worker, Session: session})).ID
}

// claim has a new session take the item.
func (l *ledger) claim(item messages.ItemID) messages.Binding {
	return must(l.Claim(worker, l.enroll("session-"+string(item)), item))
}

func (l *ledger) report(held messages.Binding, kind messages.WorkReportKind, text string) {
	l.pass(5 * time.Minute)
	must(l.Report(worker, held.Item, messages.NewWorkReport{Binding: held.ID, Generation: held.Generation, Kind: kind, Text: text}))
}

// reported adds an item whose worker has made one report.
func (l *ledger) reported(title, body string, kind messages.WorkReportKind, text string) messages.ItemID {
	item := l.add(title, body)
	l.report(l.claim(item), kind, text)
	return item
}

func (l *ledger) ownerDecides(d messages.Decision) {
	d.Reason = "The owner decided so."
	must(l.Decide([]messages.Decision{d}))
}
