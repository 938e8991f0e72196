package ledger_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pippa-runtime/pippa/internal/testkit/actortest"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

func (r *rig) acceptAgain(hold messages.Binding) {
	must(r, &messages.AcceptBinding{Worker: hold.Worker, Binding: hold.ID, Generation: hold.Generation, Revision: r.item(hold.Item).Revision})
}

func (r *rig) inboxOf(hold messages.Binding) []messages.Envelope {
	return must(r, &messages.FetchInbox{Worker: hold.Worker, Enrollment: hold.Enrollment})
}

func (r *rig) ownerAbandons(id messages.ItemID) {
	d := messages.Decision{Item: id, Action: messages.ActionAbandon, Reason: "Not now."}
	if hold := r.item(id).Binding; hold != nil {
		d.Binding, d.Generation = hold.ID, hold.Generation
	}
	must(r, &messages.Decide{Decisions: []messages.Decision{d}})
}

func TestReturnedWorkNeedsANewFinalReport(t *testing.T) {
	r := newRig(t)
	hold := r.finished("Task")
	closing := on(r.wake(), messages.ActionClose)
	refused(r, &messages.ReturnItem{Item: hold.Item, Reason: " "}, messages.Invalid, "say why")
	must(r, &messages.ReturnItem{Item: hold.Item, Reason: "It is red."})
	r.wantRefused("ob-", closing)
	refused(r, &messages.ReturnItem{Item: hold.Item, Reason: "Again."}, messages.Conflict, "no finished work")
	if inbox := r.inboxOf(hold); len(inbox) != 1 || inbox[0].Returned != "It is red." {
		t.Errorf("the inbox holds %+v", inbox)
	}
	r.acceptAgain(hold)
	r.wantRefused("has not reported final since", on(r.wake(), messages.ActionClose))

	must(r, reportOn(hold, messages.WorkFinal, "It is blue, and the tests pass."))
	r.chief = always(messages.ActionClose)
	if r.waiting != nil {
		r.say("")
	}
	r.Pass(time.Hour)
	r.wantState(hold.Item, messages.ItemDone)
}

func TestDoneWorkReturnsToItsWorkerOrElseToAny(t *testing.T) {
	for _, gone := range []bool{false, true} {
		r := newRig(t)
		hold := r.finished("Task")
		later := r.add("Later", hold.Item)
		r.answer(on(r.wake(), messages.ActionClose))
		if gone {
			must(r, &messages.Leave{Worker: hold.Worker, Enrollment: hold.Enrollment})
		}
		must(r, &messages.ReturnItem{Item: hold.Item, Reason: "It is red."})
		item := r.item(hold.Item)
		if gone && !item.Ready() || !gone && (item.Binding.Enrollment != hold.Enrollment || item.Envelope.Returned != "It is red.") {
			t.Errorf("with its worker gone=%t, the item is %+v", gone, item)
		}
		if waits := r.item(later).WaitsFor.String(); waits != string(hold.Item) {
			t.Errorf("what needs it waits for %q", waits)
		}
	}
}

func TestReopeningFreesWhatWasStranded(t *testing.T) {
	r := newRig(t)
	first := r.add("First")
	second := r.add("Second", first)
	refused(r, &messages.ReopenItem{Item: first}, messages.Conflict, "no ending to undo")
	r.ownerAbandons(first)
	refused(r, &messages.ClaimItem{Worker: "builder", Enrollment: r.enroll("builder"), Item: second}, messages.Conflict, "item-1 (abandoned)")
	owed := r.wake()
	if named := owed.Item.WaitsFor.String(); named != "item-1 (abandoned)" {
		t.Errorf("the wake was told that it waits for %q", named)
	}
	r.answer(on(owed, messages.ActionPark))
	r.wantLines("Waits for item-1 abandoned.")

	must(r, &messages.ReopenItem{Item: first})
	if item := r.item(second); !r.item(first).Ready() || item.Hindrance != messages.AwaitsNeeds || item.Obligation != nil {
		t.Errorf("what needs it is %+v", item)
	}
	if open := all(r, persistence.Attention); len(open) != 1 || open[0].State.Live() {
		t.Errorf("the owner is still told that it is stranded: %+v", open)
	}
	if open := must(r, &messages.ClaimItem{Worker: "builder", Enrollment: r.enroll("builder")}); open.Item != first {
		t.Errorf("the claim got %s", open.Item)
	}
}

func TestAnEndedItemStillCountsInACycle(t *testing.T) {
	r := newRig(t)
	first := r.add("First")
	second := r.add("Second", first)
	r.ownerAbandons(second)
	refused(r, &messages.EditItem{ID: first, Patch: messages.ItemPatch{Needs: &[]messages.ItemID{second}}}, messages.Invalid, "cycle")
}

func TestAMoveEndsOneHoldAndStartsAnotherInOneCommit(t *testing.T) {
	r := newRig(t)
	hold := r.claim("slow", r.add("Task"))
	fast := r.enroll("fast")
	refused(r, &messages.MoveItem{Item: hold.Item, To: "nobody"}, messages.Invalid, "pippa coop workers")
	refused(r, &messages.MoveItem{Item: hold.Item, To: "slow"}, messages.Conflict, "holds the item already")
	before := r.Commits
	must(r, &messages.MoveItem{Item: hold.Item, To: " Fast"})
	if item := r.item(hold.Item); r.Commits != before+1 || item.Binding.Enrollment != fast || item.Envelope.State != messages.EnvelopeQueued || item.Releases != 0 {
		t.Errorf("after %d commits the item is %+v", r.Commits-before, item)
	}
	refused(r, reportOn(hold, messages.WorkFinal, "Done."), messages.Conflict, "has ended")
	r.ownerAbandons(hold.Item)
	refused(r, &messages.MoveItem{Item: hold.Item, To: "slow"}, messages.Conflict, "abandoned")
}

func TestPriorityOrdersClaimsAndAssignments(t *testing.T) {
	r := newRig(t)
	for _, priority := range []messages.Priority{"low", "", " High", "normal", "low"} {
		must(r, &messages.AddItem{By: messages.Owner, Item: messages.NewItem{Title: "Task", Priority: priority}})
	}
	refused(r, &messages.AddItem{By: messages.Owner, Item: messages.NewItem{Title: "Task", Priority: "asap"}}, messages.Invalid, "urgent, high, normal or low")
	session := r.enroll("builder")
	if item := must(r, &messages.EditItem{ID: "item-5", Patch: messages.ItemPatch{Priority: new(messages.PriorityUrgent)}}); item.Revision != 1 {
		t.Errorf("a new priority made revision %d", item.Revision)
	}
	want := []messages.ItemID{"item-5", "item-3", "item-2", "item-4", "item-1"}
	var offered, claimed []messages.ItemID
	r.wake()
	for _, owed := range r.facts().Obligations {
		offered = append(offered, owed.Item.ID)
	}
	for range want {
		claimed = append(claimed, must(r, &messages.ClaimItem{Worker: "builder", Enrollment: session}).Item)
	}
	if !slices.Equal(offered, want) || !slices.Equal(claimed, want) {
		t.Errorf("offered %v and claimed %v, want %v", offered, claimed, want)
	}
}

func TestAReviewStartsWhenTheOwnerAsks(t *testing.T) {
	r := newRig(t)
	if asked := must(r, &messages.ReviewNow{}); len(asked.Items) != 0 || len(r.wakes) != 0 {
		t.Errorf("with nothing owed, %v got %d wakes", asked.Items, len(r.wakes))
	}
	hold := r.finished("Task")
	r.answer(on(r.wake(), messages.ActionPark))
	must(r, &messages.ReviewNow{Item: hold.Item})
	if r.waiting == nil {
		t.Fatal("a parked item got no wake before the next tick")
	}
	r.say("I forgot the list.")
	must(r, &messages.ReviewNow{})
	if r.waiting == nil {
		t.Fatal("the back-off held the wake up")
	}
	r.answer(on(r.wake(), messages.ActionClose))
	refused(r, &messages.ReviewNow{Item: hold.Item}, messages.Conflict, "nothing to decide")
	must(r, &messages.UnbindRole{})
	refused(r, &messages.ReviewNow{}, messages.Conflict, "pippa coop bind")
}

func TestAnUnreadReplyStopsTheClose(t *testing.T) {
	r := newRig(t)
	hold := r.claim("builder", r.add("Task"))
	reply := must(r, &messages.ReplyToItem{By: messages.Owner, Item: hold.Item, Text: "Make it blue."})
	must(r, reportOn(hold, messages.WorkFinal, "The tests pass."))
	r.wantRefused("has not read the owner's "+string(reply.ID), on(r.wake(), messages.ActionClose))
	r.answer(on(r.wake(), messages.ActionDefer))

	if inbox := r.inboxOf(hold); len(inbox) != 1 || inbox[0].Reply != reply.ID {
		t.Errorf("the inbox holds %+v", inbox)
	}
	r.acceptAgain(hold)
	r.wantOwed(hold.Item, messages.CauseSilence, silence)
	must(r, reportOn(hold, messages.WorkFinal, "It is blue, and the tests pass."))
	r.answer(on(r.wake(), messages.ActionClose))
}

func TestWhatTheOwnerSaysDuringAWakeVoidsItsClose(t *testing.T) {
	r := newRig(t)
	hold := r.finished("Task")
	closing := on(r.wake(), messages.ActionClose)
	_, err := actortest.Ask(&r.Loop, r.system, messages.Conversations, &messages.SubmitTurn{Spec: messages.TurnSpec{
		ID: "hold", Conversation: messages.CoopChief, Sender: messages.Owner, Origin: messages.FromOwner, Text: "Close nothing today.",
	}})
	if err != nil {
		t.Fatal(err)
	}
	r.wantRefused("the owner wrote to the Coop chief", closing)
	answerOwner := r.waiting
	r.waiting = nil
	answerOwner(messages.ModelReply{Text: "Understood."})
	r.Settle()
	owed := r.wake()
	if !slices.ContainsFunc(r.wakes[len(r.wakes)-1].Messages, func(m messages.ModelMessage) bool { return strings.Contains(m.Text, "Close nothing today.") }) {
		t.Error("the next wake did not see those words")
	}
	r.answer(on(owed, messages.ActionClose))
	r.wantState(hold.Item, messages.ItemDone)
}

func TestBindingAgainKeepsANarrowedAuthority(t *testing.T) {
	r := newRig(t)
	narrow := must(r, &messages.BindRole{Terms: messages.RoleTerms{Authority: []messages.Action{messages.ActionDefer, messages.ActionPark}}}).Authority
	again := must(r, &messages.BindRole{}).Authority
	must(r, &messages.UnbindRole{})
	if afterUnbind := must(r, &messages.BindRole{}).Authority; len(narrow) != 2 || !slices.Equal(again, narrow) || !slices.Equal(afterUnbind, narrow) {
		t.Errorf("%v became %v, then %v", narrow, again, afterUnbind)
	}
	if widened := must(r, &messages.BindRole{Terms: messages.RoleTerms{Authority: []messages.Action{"all"}}}).Authority; !slices.Equal(widened, messages.AllActions()) {
		t.Errorf("all is %v", widened)
	}
}

func TestAStaleEditConflictsAndARepeatedAddAddsOne(t *testing.T) {
	r := newRig(t)
	add := func(by messages.Sender) messages.ItemID {
		return must(r, &messages.AddItem{By: by, Item: messages.NewItem{ID: "try", Title: "Task"}}).ID
	}
	id := add(messages.Owner)
	r.boot()
	if again, others := add(messages.Owner), add("builder"); again != id || others == id {
		t.Errorf("after %s, the retry got %s and another author %s", id, again, others)
	}
	must(r, &messages.EditItem{ID: id, Patch: messages.ItemPatch{Body: new("Blue."), Revision: new(1)}})
	refused(r, &messages.EditItem{ID: id, Patch: messages.ItemPatch{Body: new("Red."), Revision: new(1)}}, messages.Conflict, "revision 2, not 1")
}
