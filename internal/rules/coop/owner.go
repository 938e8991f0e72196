package coop

import (
	"slices"
	"strings"

	"github.com/pippa-runtime/pippa/messages"
)

// Return sends finished work back to its worker. If that worker has gone, the next one is told why.
func (l Ledger) Return(id messages.ItemID, why string) (messages.Item, error) {
	item, err := l.item(id)
	why = strings.TrimSpace(why)
	switch {
	case err != nil:
		return item, err
	case why == "":
		return item, messages.Invalid.Errorf("say why %s goes back; its worker is given those words", id)
	case item.State.Ended():
		l.returnEnded(&item, why)
	case item.BindingID == "" || must(l.Tx.ObligationOf(id)).Report == "":
		return item, messages.Conflict.Errorf("%s has no finished work to return; reply on it or edit it instead", id)
	case must(l.Tx.Enrollment(must(l.Tx.Binding(item.BindingID)).Enrollment)).Exited:
		l.takeBack(&item)
	default:
		l.noteOwnerMove(&item)
		l.sendBack(&item, why)
		binding := must(l.Tx.Binding(item.BindingID))
		binding.Reworking = true
		l.Tx.PutBinding(binding)
	}
	l.save(&item)
	l.record(messages.CoopEvent{Item: id, Actor: messages.Owner, Action: messages.DeedReturn, Reason: why})
	return item, nil
}

// returnEnded reopens the item, and sends it to the session that reported last if that can take it.
func (l Ledger) returnEnded(item *messages.Item, why string) {
	l.reopen(item)
	for _, report := range l.Tx.Detail(*item, 1).Reports {
		last := orZero(l.Tx.Enrollment(must(l.Tx.Binding(report.Binding)).Enrollment))
		if last.ID != "" && l.present(last) && l.assignTo(item, last) == nil {
			l.sendBack(item, why)
		}
	}
}

// takeBack ends the item's hold on the owner's word.
func (l Ledger) takeBack(item *messages.Item) {
	l.clearHold(item)
	item.State = messages.ItemOpen
	l.noteOwnerMove(item)
}

// Reopen undoes an item's ending. What has landed stays on its branch.
func (l Ledger) Reopen(id messages.ItemID, why string) (messages.Item, error) {
	item, err := l.item(id)
	if err != nil {
		return item, err
	}
	if !item.State.Ended() {
		return item, messages.Conflict.Errorf("%s is %s, so there is no ending to undo", id, item.State)
	}
	l.reopen(&item)
	l.record(messages.CoopEvent{Item: id, Actor: messages.Owner, Action: messages.DeedReopen, Reason: strings.TrimSpace(why)})
	return item, nil
}

func (l Ledger) reopen(item *messages.Item) {
	item.State = messages.ItemOpen
	for _, needed := range item.Needs {
		l.Tx.PutDependency(messages.Dependency{Needed: needed, By: item.ID})
	}
	l.noteOwnerMove(item)
	l.save(item)
	l.updateDependents(item.ID)
}

// Move gives an item to a chosen session, with no moment in which another could claim it.
func (l Ledger) Move(id messages.ItemID, to, why string) (messages.Item, error) {
	item, err := l.item(id)
	if err != nil {
		return item, err
	}
	enrollment, err := l.findSession(strings.TrimSpace(to), orZero(l.Tx.Binding(item.BindingID)).Enrollment)
	if err != nil {
		return item, err
	}
	if item.State == messages.ItemHeld {
		l.takeBack(&item)
	} else {
		l.noteOwnerMove(&item)
	}
	if err := l.assignTo(&item, enrollment); err != nil {
		return item, err
	}
	l.record(messages.CoopEvent{
		Item: id, Actor: messages.Owner, Action: messages.DeedMove, Reason: strings.TrimSpace(why), Session: enrollment.Session,
	})
	return item, nil
}

// findSession prefers an idle session, then the one that was seen last.
func (l Ledger) findSession(name string, holder messages.EnrollmentID) (messages.Enrollment, error) {
	err := messages.Invalid.Errorf("no running worker or session is called %q; `pippa coop workers` lists them", name)
	for enrollment := range l.Tx.Enrollments() {
		names := []string{string(enrollment.ID), string(enrollment.Worker), enrollment.Session}
		switch {
		case !l.present(enrollment) || !slices.ContainsFunc(names, func(known string) bool { return strings.EqualFold(known, name) }):
		case enrollment.ID == holder:
			err = messages.Conflict.Errorf("%s holds the item already", name)
		default:
			return enrollment, nil
		}
	}
	return messages.Enrollment{}, err
}

// assignTo starts a hold that the worker has yet to accept.
func (l Ledger) assignTo(item *messages.Item, to messages.Enrollment) error {
	if to.Exited {
		return messages.Conflict.Errorf("the worker of %s has exited", to.ID)
	}
	if err := l.checkMayTake(to.Worker, *item); err != nil {
		return err
	}
	if err := l.startHold(item); err != nil {
		return err
	}
	binding := l.bind(item, to, 0)
	l.dispatch(*item, binding)
	return nil
}

var stallReasons = map[messages.Stall]string{
	messages.StallNoRole:  "no Coop chief is bound; run `pippa coop bind`",
	messages.StallNoModel: "the Coop chief has no model; add one under models in pippa.yaml",
	messages.StallCap:     "today's wakes are used up; raise coop.wakes_per_day",
	messages.StallBudget:  "today's token budget is spent",
}

// ReviewNow makes one item's obligation due or, with none named, as many as one review takes, the soonest first.
func (l Ledger) ReviewNow(id messages.ItemID, budgetSpent bool) (messages.ReviewAsked, error) {
	asked := messages.ReviewAsked{Items: []messages.ItemID{}}
	pace := l.Tx.Pace()
	if _, stall := l.wakeModel(pace, budgetSpent); stall != "" {
		return asked, messages.Conflict.Errorf("no review can run: %s", stallReasons[stall])
	}
	chosen := firstOf(l.Tx.Due(l.Now.Add(maxDelay)), messages.MaxReviewObligations)
	if id != "" {
		if _, err := l.item(id); err != nil {
			return asked, err
		}
		obligation, owed := l.Tx.ObligationOf(id)
		if !owed || !obligation.Cause.Reviewable() {
			return asked, messages.Conflict.Errorf("the Coop chief has nothing to decide about %s now", id)
		}
		chosen = []messages.Obligation{obligation}
	}
	for _, obligation := range chosen {
		if obligation.DueAt.After(l.Now) {
			obligation.DueAt = l.Now
			l.Tx.PutObligation(obligation)
		}
		asked.Items = append(asked.Items, obligation.Item)
	}
	pace.NotBefore = l.Now
	l.Tx.PutPace(pace)
	return asked, nil
}
