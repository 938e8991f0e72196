package coop

import (
	"slices"

	"github.com/pippa-runtime/pippa/messages"
)

func (c Clerk) setNeeds(item *messages.Item, typed []messages.ItemID) error {
	if len(typed) > messages.MaxItemNeeds {
		return messages.Invalid.Errorf("an item may need at most %d others", messages.MaxItemNeeds)
	}
	var needs []messages.ItemID
	for _, id := range typed {
		id = word(id)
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
	if err := c.checkNeeds(item.ID, needs); err != nil {
		return err
	}
	for _, id := range item.Needs {
		c.Books.DropDependency(messages.Dependency{Needed: id, By: item.ID})
	}
	for _, id := range needs {
		c.Books.PutDependency(messages.Dependency{Needed: id, By: item.ID})
	}
	item.Needs = needs
	return nil
}

// checkNeeds looks for a cycle among the items that wait on this one, so that
// adding an item costs the same at the end of a chain of any length.
func (c Clerk) checkNeeds(id messages.ItemID, needs []messages.ItemID) error {
	for _, needed := range needs {
		if _, found := c.Books.Item(needed); !found {
			return messages.Invalid.Errorf("needs: there is no item %q", needed)
		}
	}
	visited := map[messages.ItemID]bool{id: true}
	for waiting := []messages.ItemID{id}; len(waiting) > 0; waiting = waiting[1:] {
		if slices.Contains(needs, waiting[0]) {
			return messages.Invalid.Errorf("needs: %s cannot need %s, because that makes a cycle", id, waiting[0])
		}
		for _, dependent := range c.Books.Dependents(waiting[0]) {
			if !visited[dependent] {
				visited[dependent] = true
				waiting = append(waiting, dependent)
			}
		}
	}
	return nil
}

// reassess works out whether an open item is ready, and what is owed if it is not.
func (c Clerk) reassess(item *messages.Item) {
	if item.State != messages.ItemOpen {
		return
	}
	was := item.Hindrance
	item.Hindrance = c.hindrance(*item)
	switch {
	case item.Hindrance == was:
	case item.Hindrance == messages.Stranded:
		c.settle(item.ID)
		c.owe(item.ID, messages.CauseStranded, "")
	case item.Hindrance == messages.AwaitsNeeds, was == messages.Stranded:
		c.settle(item.ID)
	}
}

func (c Clerk) hindrance(item messages.Item) messages.Hindrance {
	var found messages.Hindrance
	if item.Releases >= maxReleases {
		found = messages.AwaitsOwner
	}
	for _, id := range item.Needs {
		switch needed, _ := c.Books.Item(id); {
		case !needed.State.Ended():
			found = messages.AwaitsNeeds
		case needed.State != messages.ItemDone:
			return messages.Stranded
		}
	}
	return found
}

// checkReady says why an item cannot be taken, if it cannot.
func checkReady(item messages.Item) error {
	switch {
	case item.State != messages.ItemOpen:
		return messages.Conflict.Errorf("%s is %s, not open", item.ID, item.State)
	case item.Hindrance == messages.AwaitsOwner:
		return messages.Conflict.Errorf("%s was released %d times and waits for the owner", item.ID, maxReleases)
	case item.Hindrance != "":
		return messages.Conflict.Errorf("%s is not ready: it needs %v done first", item.ID, item.Needs)
	}
	return nil
}
