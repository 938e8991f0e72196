package world

import (
	"slices"
	"strings"

	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

func (w *World) itemMistakes(store persistence.Reader) []mistake {
	const to = messages.Ledger
	add := func(what string, item messages.NewItem) mistake {
		return wrong(to, what, &messages.AddItem{By: messages.Owner, Item: item})
	}
	decide := func(what string, decisions ...messages.Decision) mistake {
		return wrong(to, what, &messages.Decide{Decisions: decisions})
	}
	const why = "The owner says so."
	all := []mistake{
		add("an item with no title", messages.NewItem{Title: " "}),
		add("an item of no such kind", messages.NewItem{Title: "Work", Kind: "chore"}),
		add("an item that needs no such item", messages.NewItem{Title: "Work", Needs: []messages.ItemID{"item-0"}}),
		add("an item of no such project", messages.NewItem{Title: "Work", Project: "no-such-project"}),
		add("an item with too long an id", messages.NewItem{Title: "Work", ID: strings.Repeat("x", messages.MaxIDBytes+1)}),
		add("an item with too long a title", messages.NewItem{Title: strings.Repeat("x", messages.MaxTitleRunes+1)}),
		wrong(to, "a role with too long a name", &messages.BindRole{Terms: messages.RoleTerms{Identity: new(messages.Sender(strings.Repeat("x", messages.MaxIDBytes+1)))}}),
		wrong(to, "editing no item", &messages.EditItem{ID: "item-0", Patch: messages.ItemPatch{Body: new("More.")}}),
		wrong(to, "a reply on no item", &messages.ReplyToItem{By: messages.Owner, Item: "item-0", Text: "Hello."}),
		wrong(to, "reopening no item", &messages.ReopenItem{Item: "item-0"}),
		wrong(to, "a role under the owner's name", &messages.BindRole{Terms: messages.RoleTerms{Identity: new(messages.Owner)}}),
		wrong(to, "a role with no authority", &messages.BindRole{Terms: messages.RoleTerms{Authority: []messages.Action{}}}),
		wrong(to, "a role with no such action", &messages.BindRole{Terms: messages.RoleTerms{Authority: []messages.Action{"shred"}}}),
		wrong(to, "a wake that nobody recorded", &messages.SubmitWake{Request: messages.WakeRequest{Run: "review-0", Context: messages.OwnerContext}}),
		decide("no decisions"),
		decide("a decision on no obligation", messages.Decision{Action: messages.ActionDefer, Reason: why, Obligation: "ob-0"}),
		decide("a decision on nothing", messages.Decision{Action: messages.ActionAbandon, Reason: why}),
		decide("resending no envelope", messages.Decision{Action: messages.ActionResend, Reason: why, Envelope: "envelope-0"}),
		decide("retiring no session", messages.Decision{Action: messages.ActionRetire, Reason: why, Enrollment: "enrollment-0"}),
	}
	item, found := anyOf(w, store, persistence.Items.Scan)
	if !found {
		return all
	}
	on := func(d messages.Decision) messages.Decision {
		d.Item, d.Reason, d.Binding, d.Generation = item.ID, why, item.BindingID, d.Generation+item.Generation
		return d
	}
	return append(all,
		wrong(to, "an edit of an old revision", &messages.EditItem{ID: item.ID, Patch: messages.ItemPatch{Body: new("Stale."), Revision: new(item.Revision - 1)}}),
		wrong(to, "an item that needs itself", &messages.EditItem{ID: item.ID, Patch: messages.ItemPatch{Needs: &[]messages.ItemID{item.ID}}}),
		add("an item with too many needs", messages.NewItem{Title: "Work", Needs: slices.Repeat([]messages.ItemID{item.ID}, messages.MaxItemNeeds+1)}),
		wrong(to, "an empty reply", &messages.ReplyToItem{By: messages.Owner, Item: item.ID, Text: " "}),
		wrong(to, "returning work with no reason", &messages.ReturnItem{Item: item.ID}),
		wrong(to, "a move to nobody", &messages.MoveItem{Item: item.ID, To: "nobody"}),
		decide("no such action", on(messages.Decision{Action: "shred"})),
		decide("a close with no evidence", on(messages.Decision{Action: messages.ActionClose})),
		decide("a close as open", on(messages.Decision{Action: messages.ActionClose, Disposition: messages.ItemOpen, Override: true})),
		decide("too short a wait", on(messages.Decision{Action: messages.ActionDefer, Seconds: new(1)})),
		decide("an assignment to nobody", on(messages.Decision{Action: messages.ActionAssign, Enrollment: "enrollment-0"})),
	)
}

func (w *World) workerMistakes(store persistence.Reader) []mistake {
	const to, stranger = messages.Ledger, "stranger"
	all := []mistake{
		wrong(to, "a session with no name", &messages.Enroll{Worker: stranger}),
		wrong(to, "a claim with no session", &messages.ClaimItem{Worker: stranger, Enrollment: "enrollment-0"}),
		wrong(to, "taking no item", &messages.TakeItem{Worker: stranger, Item: "item-0"}),
		wrong(to, "accepting no hold", &messages.AcceptBinding{Worker: stranger, Binding: "binding-0"}),
	}
	hold, found := anyOf(w, store, persistence.Bindings.Scan)
	if !found {
		return all
	}
	report := func(what string, worker messages.Sender, item messages.ItemID, report messages.NewWorkReport) mistake {
		report.Binding, report.Generation = hold.ID, report.Generation+hold.Generation
		return wrong(to, what, &messages.ReportWork{Worker: worker, Item: item, Report: report})
	}
	return append(all,
		wrong(to, "a claim under another's session", &messages.ClaimItem{Worker: stranger, Enrollment: hold.Enrollment}),
		wrong(to, "reading another's inbox", &messages.FetchInbox{Worker: stranger, Enrollment: hold.Enrollment}),
		wrong(to, "ending another's session", &messages.Leave{Worker: stranger, Enrollment: hold.Enrollment}),
		wrong(to, "accepting no such revision", &messages.AcceptBinding{Worker: hold.Worker, Binding: hold.ID, Generation: hold.Generation, Revision: 9999}),
		report("a report on another's hold", stranger, hold.Item, messages.NewWorkReport{Kind: messages.WorkProgress}),
		report("a report on another item", hold.Worker, "item-0", messages.NewWorkReport{Kind: messages.WorkProgress}),
		report("a report of another generation", hold.Worker, hold.Item, messages.NewWorkReport{Kind: messages.WorkProgress, Generation: 1}),
		report("a report of no such kind", hold.Worker, hold.Item, messages.NewWorkReport{Kind: "gossip", Text: "Hello."}),
		report("a final report with no text", hold.Worker, hold.Item, messages.NewWorkReport{Kind: messages.WorkFinal}),
		report("a commit that is an option", hold.Worker, hold.Item, messages.NewWorkReport{Kind: messages.WorkFinal, Text: "Done.", Commit: "--force"}),
	)
}
