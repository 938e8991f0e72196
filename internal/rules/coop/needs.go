package coop

import (
	"slices"

	"github.com/pippa-runtime/pippa/messages"
)

func (l Ledger) setNeeds(item *messages.Item, typed []messages.ItemID) error {
	if len(typed) > messages.MaxItemNeeds {
		return messages.Invalid.Errorf("an item may need at most %d others", messages.MaxItemNeeds)
	}
	var needs []messages.ItemID
	for _, id := range typed {
		id = normalize(id)
		if !slices.Contains(needs, id) {
			needs = append(needs, id)
		}
	}
	if slices.Equal(needs, item.Needs) {
		return nil
	}
	if item.State == messages.ItemHeld {
		return messages.Conflict.Errorf("%s is being worked on; release it before changing what it needs", item.ID)
	}
	if err := l.checkNeeds(item.ID, needs); err != nil {
		return err
	}
	for _, id := range item.Needs {
		l.Tx.DropDependency(messages.Dependency{Needed: id, By: item.ID})
	}
	for _, id := range needs {
		l.Tx.PutDependency(messages.Dependency{Needed: id, By: item.ID})
	}
	item.Needs = needs
	return nil
}

// checkNeeds looks for a cycle among the items that wait on this one, so that
// adding an item costs the same at the end of a chain of any length.
func (l Ledger) checkNeeds(id messages.ItemID, needs []messages.ItemID) error {
	for _, needed := range needs {
		if _, found := l.Tx.Item(needed); !found {
			return messages.Invalid.Errorf("needs: there is no item %q", needed)
		}
	}
	visited := map[messages.ItemID]bool{id: true}
	for waiting := []messages.ItemID{id}; len(waiting) > 0; waiting = waiting[1:] {
		if slices.Contains(needs, waiting[0]) {
			return messages.Invalid.Errorf("needs: %s cannot need %s, because that makes a cycle", id, waiting[0])
		}
		for _, dependent := range l.Tx.Dependents(waiting[0]) {
			if !visited[dependent] {
				visited[dependent] = true
				waiting = append(waiting, dependent)
			}
		}
	}
	return nil
}

// updateReadiness works out whether an open item is ready, and what is owed if it is not.
func (l Ledger) updateReadiness(item *messages.Item) {
	if item.State != messages.ItemOpen {
		return
	}
	was := item.Hindrance
	item.Hindrance = l.hindrance(*item)
	switch {
	case item.Hindrance == was:
	case item.Hindrance == messages.Stranded:
		l.dropObligation(item.ID)
		l.setObligation(item.ID, messages.CauseStranded, "")
	case was == messages.Stranded:
		l.dropObligation(item.ID)
		l.closeQuestions(*item, messages.ClosedMended)
		item.Told = ""
	case item.Hindrance == messages.AwaitsNeeds:
		l.dropObligation(item.ID)
	}
}

func (l Ledger) hindrance(item messages.Item) messages.Hindrance {
	var found messages.Hindrance
	if item.Releases >= maxReleases {
		found = messages.AwaitsOwner
	}
	for _, id := range item.Needs {
		switch needed := must(l.Tx.Item(id)); {
		case !needed.State.Ended():
			found = messages.AwaitsNeeds
		case needed.State != messages.ItemDone:
			return messages.Stranded
		}
	}
	return found
}

// checkReady says why an item cannot be taken, if it cannot.
func (l Ledger) checkReady(item messages.Item) error {
	switch {
	case item.State != messages.ItemOpen:
		return messages.Conflict.Errorf("%s is %s, not open", item.ID, item.State)
	case item.Hindrance == messages.AwaitsOwner:
		return messages.Conflict.Errorf("%s was released %d times and waits for the owner", item.ID, maxReleases)
	case item.Hindrance != "":
		return messages.Conflict.Errorf("%s is not ready: it needs %s done first", item.ID, l.Tx.Detail(item, 0).WaitsFor)
	}
	return nil
}
