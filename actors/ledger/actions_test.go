package ledger_test

import (
	"testing"
	"time"

	"github.com/pippa-runtime/pippa/messages"
)

func TestCloseRecordsTheEvidenceUnderTheCoopChiefsName(t *testing.T) {
	r := newRig(t)
	hold := r.finished("Fix the redirect")
	next := r.add("Ship it", hold.Item)
	r.wantState(hold.Item, messages.ItemHeld)
	refused(r, &messages.ClaimItem{Worker: "builder", Enrollment: hold.Enrollment, Item: next}, messages.Conflict, "not ready")

	r.answer(on(r.wake(), messages.ActionClose))
	item := r.item(hold.Item)
	last := item.Events[len(item.Events)-1]
	if item.State != messages.ItemDone || item.Obligation != nil || last.Actor != messages.DefaultCoopIdentity || last.Evidence.Quote != "tests pass" {
		t.Errorf("the item is %+v", item)
	}
	r.wantOwed(next, messages.CauseUnassigned, 0)
	r.wantLines()
}

func TestWaitingActions(t *testing.T) {
	for name, c := range map[string]struct {
		action  messages.Action
		seconds *int
		kind    messages.WorkReportKind
		dueIn   time.Duration
		lines   []string
	}{
		"defer":        {messages.ActionDefer, nil, messages.WorkFinal, 300 * time.Second, nil},
		"short defer":  {messages.ActionDefer, new(30), messages.WorkFinal, 30 * time.Second, nil},
		"escalate":     {messages.ActionEscalate, nil, messages.WorkFinal, time.Hour, []string{"Task: It is time. [open](http://pippa.test/coop/items/item-1)"}},
		"park":         {messages.ActionPark, nil, messages.WorkFinal, 30 * 24 * time.Hour, []string{"It is time."}},
		"park blocked": {messages.ActionPark, nil, messages.WorkBlocked, 6 * time.Hour, []string{"It is time."}},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			hold := r.claim("builder", r.add("Task"))
			must(r, reportOn(hold, c.kind, "Here is how it stands."))
			decision := on(r.wake(), c.action)
			decision.Seconds = c.seconds
			r.answer(decision)
			r.wantOwed(hold.Item, messages.Cause(c.kind), c.dueIn)
			r.wantLines(c.lines...)
		})
	}
}

func TestReleasedWorkGoesToAnotherAndItsOldWorkerConflicts(t *testing.T) {
	r := newRig(t)
	first := r.claim("gone", r.add("Task"))
	r.Pass(silence / 2)
	must(r, reportOn(first, messages.WorkProgress, "Half way."))
	r.wantOwed(first.Item, messages.CauseSilence, silence)
	r.answer(on(r.wake(), messages.ActionRelease), messages.Decision{Action: messages.ActionRetire, Enrollment: first.Enrollment, Reason: "It is gone."})
	r.wantState(first.Item, messages.ItemOpen)
	refused(r, &messages.FetchInbox{Worker: "gone", Enrollment: first.Enrollment}, messages.Conflict, "retired")

	second := r.claim("spare", "")
	if second.Item != first.Item || second.Generation != first.Generation+1 {
		t.Errorf("the second hold is %+v", second)
	}
	refused(r, reportOn(first, messages.WorkFinal, "Done after all."), messages.Conflict, "has ended")
	second.Generation--
	refused(r, reportOn(second, messages.WorkFinal, "Done."), messages.Conflict, "generation 2")
}

func TestAbandonStrandsWhatNeedsTheItem(t *testing.T) {
	r := newRig(t)
	hold := r.finished("First")
	second := r.add("Second", hold.Item)
	third := r.add("Third", second)
	refused(r, &messages.EditItem{ID: second, Patch: messages.ItemPatch{Needs: &[]messages.ItemID{third}}}, messages.Invalid, "cycle")
	r.answer(on(r.wake(), messages.ActionAbandon))
	r.wantState(hold.Item, messages.ItemAbandoned)
	r.wantOwed(second, messages.CauseStranded, 0)

	must(r, &messages.EditItem{ID: second, Patch: messages.ItemPatch{Needs: &[]messages.ItemID{}}})
	r.wantOwed(second, messages.CauseUnassigned, 0)
}

func TestAdoptBindsALegacyTakeToItsSession(t *testing.T) {
	r := newRig(t)
	nameless, named := r.add("No session"), r.add("With a session")
	must(r, &messages.TakeItem{Worker: "old", Item: nameless})
	r.wantRefused("recorded no session", on(r.wake(), messages.ActionAdopt))
	r.answer(on(r.wake(), messages.ActionPark))

	must(r, &messages.TakeItem{Worker: "old", Item: named, Session: "tmux-3"})
	r.answer(on(r.wake(), messages.ActionAdopt))
	hold := r.item(named).Binding
	if enrolled := must(r, &messages.Enroll{Worker: "old", Session: "tmux-3"}); hold.Enrollment != enrolled.ID || hold.Revision != 1 {
		t.Errorf("the hold is %+v, and the session %+v", hold, enrolled)
	}
	r.wantOwed(named, messages.CauseSilence, silence)
}

func TestAssignedWorkIsResentOnlyIfItWasNeverFetched(t *testing.T) {
	r := newRig(t)
	id, session := r.add("Task"), r.enroll("builder")
	assign := messages.Decision{Obligation: r.wake().ID, Action: messages.ActionAssign, Item: id, Enrollment: session, Reason: "It is idle."}
	r.wantRefused("obligation_id must be null", assign)
	r.wake()
	assign.Obligation = ""
	r.answer(assign)

	owed := r.wake()
	if owed.Cause != messages.CauseUndelivered {
		t.Fatalf("the cause is %s", owed.Cause)
	}
	unaccepted := on(owed, messages.ActionClose)
	unaccepted.Evidence = evidence("report-1", "x")
	r.wantRefused("never accepted", unaccepted)
	resend := messages.Decision{Action: messages.ActionResend, Envelope: r.wake().Item.Envelope.ID, Reason: "It is back."}
	r.answer(resend)

	inbox := must(r, &messages.FetchInbox{Worker: "builder", Enrollment: session})
	r.Pass(2 * ttl)
	refused(r, &messages.Decide{Decisions: []messages.Decision{resend}}, messages.Conflict, "is fetched")
	refused(r, &messages.Leave{Worker: "builder", Enrollment: session}, messages.Conflict, "holds work")
	must(r, &messages.AcceptBinding{Worker: "builder", Binding: inbox[0].Binding, Generation: 1, Revision: 1})
	if left := must(r, &messages.FetchInbox{Worker: "builder", Enrollment: session}); len(left) != 0 {
		t.Errorf("the inbox still holds %+v", left)
	}
}

func TestAWorkerUsesOnlyWhatIsItsOwn(t *testing.T) {
	r := newRig(t)
	hold := r.claim("builder", r.add("Task"))
	hold.Worker = "other"
	refused(r, reportOn(hold, messages.WorkFinal, "Mine."), messages.Forbidden, "another worker")
	refused(r, &messages.AcceptBinding{Worker: "other", Binding: hold.ID, Generation: 1, Revision: 1}, messages.Forbidden, "another worker")
	refused(r, &messages.FetchInbox{Worker: "other", Enrollment: hold.Enrollment}, messages.Forbidden, "another worker")
	refused(r, &messages.ClaimItem{Worker: "other", Enrollment: hold.Enrollment}, messages.Forbidden, "another worker")
	refused(r, &messages.BindRole{Terms: messages.RoleTerms{Identity: new(messages.Sender("Builder"))}}, messages.Invalid, "a worker's")
}
