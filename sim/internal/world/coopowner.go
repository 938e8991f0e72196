package world

import (
	"time"

	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
	"github.com/pippa-runtime/pippa/sim/internal/kernel"
	"github.com/pippa-runtime/pippa/sim/internal/script"
)

func (w *World) actOnCoop(cue script.Cue) {
	switch {
	case cue.Coop != nil:
		w.makeMoves(cue.Coop)
	case cue.BindChief != nil:
		w.bind(*cue.BindChief)
	case cue.AddItem != nil:
		item := *cue.AddItem
		item.Title = numbered(item.Title, cue.Number)
		if cue.Twice {
			item.ID = w.next()
		}
		w.perhapsTwice(cue, func() {
			insist(w, messages.Ledger,
				func() messages.Request[messages.Item] { return &messages.AddItem{By: messages.Owner, Item: item} },
				w.check.ItemAcknowledged)
		})
	case cue.UnbindChief:
		insist(w, messages.Ledger, func() messages.Request[messages.CoopRole] { return &messages.UnbindRole{} }, nil)
	case cue.ReplanItem != "":
		w.replan(cue.ReplanItem)
	case cue.EditItem != "":
		w.editItem(cue.EditItem)
	case cue.ReplyToItem != "":
		w.replyTo(cue.ReplyToItem)
	case cue.ReleaseItem != "":
		w.release(cue.ReleaseItem)
	case cue.ReturnItem != "":
		insist(w, messages.Ledger, func() messages.Request[messages.Item] {
			return &messages.ReturnItem{Item: cue.ReturnItem, Reason: "One case is missing."}
		}, nil)
	case cue.ReopenItem != "":
		insist(w, messages.Ledger, func() messages.Request[messages.Item] { return &messages.ReopenItem{Item: cue.ReopenItem} }, nil)
	case cue.ReviewItem != "":
		insist(w, messages.Ledger, func() messages.Request[messages.ReviewAsked] { return &messages.ReviewNow{Item: cue.ReviewItem} }, nil)
	case cue.MoveItem != nil:
		insist(w, messages.Ledger, func() messages.Request[messages.Item] {
			return &messages.MoveItem{Item: cue.MoveItem.Item, To: cue.MoveItem.To}
		}, nil)
	default:
		w.actOnProject(cue)
	}
}

func (w *World) bind(terms messages.RoleTerms) {
	insist(w, messages.Ledger, func() messages.Request[messages.CoopRole] { return &messages.BindRole{Terms: terms} }, nil)
}

func (w *World) editItem(id messages.ItemID) {
	patch := messages.ItemPatch{Body: new("There is one more thing to do: number " + w.next() + ".")}
	insist(w, messages.Ledger, func() messages.Request[messages.Item] { return &messages.EditItem{ID: id, Patch: patch} }, nil)
}

// replan changes an item's priority, or what it needs.
func (w *World) replan(id messages.ItemID) {
	patch := kernel.Pick(w.whims,
		messages.ItemPatch{Priority: new(kernel.Pick(w.whims, messages.PriorityUrgent, messages.PriorityLow))},
		messages.ItemPatch{Needs: &[]messages.ItemID{}},
		messages.ItemPatch{Needs: &[]messages.ItemID{kernel.Pick[messages.ItemID](w.whims, "item-1", "item-2")}})
	insist(w, messages.Ledger, func() messages.Request[messages.Item] { return &messages.EditItem{ID: id, Patch: patch} }, nil)
}

func (w *World) replyTo(id messages.ItemID) {
	insist(w, messages.Ledger, func() messages.Request[messages.ItemReply] {
		return &messages.ReplyToItem{By: messages.Owner, Item: id, Text: "Please look at the edge cases too."}
	}, nil)
}

func (w *World) release(id messages.ItemID) {
	w.look(func(store persistence.Reader) {
		item := persistence.Items.GetOrZero(store, id)
		release := messages.Decision{Item: id, Action: messages.ActionRelease, Reason: "The owner wants a fresh start."}
		if item.BindingID != "" {
			release.Binding, release.Generation = item.BindingID, item.Generation
		}
		insist(w, messages.Ledger, func() messages.Request[[]messages.CoopEvent] {
			return &messages.Decide{Decisions: []messages.Decision{release}}
		}, nil)
	})
}

// meddle has the owner change something while a wake is under way. Each such fault strikes one wake.
func (w *World) meddle(wake messages.WakeRequest) {
	fault := w.strike("", script.RebindDuringWake, script.EditDuringWake, script.ReplyDuringWake, script.SayDuringWake)
	if fault == "" {
		return
	}
	delete(w.faultsUntil, fault)
	if fault == script.SayDuringWake {
		// Words that come before the wake's turn has started are no fault.
		words := &script.Step{Action: script.Action{Say: "Close nothing today."}, In: messages.CoopChief}
		w.kernel.Outside(time.Second+w.delay(0), func() { w.say(script.Cue{Step: words}) })
		return
	}
	w.kernel.Outside(w.delay(0)/4, func() {
		w.look(func(store persistence.Reader) {
			role := persistence.CoopRole.GetOrZero(store)
			obligation, owed := persistence.Obligations.Get(store, kernel.Pick(w.whims, wake.Obligations...))
			switch {
			case fault == script.RebindDuringWake:
				w.bind(messages.RoleTerms{Authority: role.Authority})
			case owed && fault == script.EditDuringWake:
				w.editItem(obligation.Item)
			case owed:
				w.replyTo(obligation.Item)
			}
		})
	})
}
