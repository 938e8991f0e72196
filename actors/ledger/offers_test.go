package ledger_test

import (
	"testing"
	"time"

	"github.com/pippa-runtime/pippa/messages"
)

func TestReadyWorkIsLeftToAWorkerThatClaims(t *testing.T) {
	r := newRig(t)
	session := must(r, &messages.Enroll{Worker: "builder", Session: "main", Claims: true}).ID
	r.enroll("waiter")
	r.add("Task")
	r.Pass(4 * tick)
	must(r, &messages.ClaimItem{Worker: "builder", Enrollment: session})
	r.Pass(time.Minute)
	if len(r.wakes) != 0 {
		t.Fatalf("a wake was spent on %+v", r.facts().Obligations)
	}
	r.add("Another")
	r.wantOwed("item-2", messages.CauseUnassigned, 0)
}

func TestAKilledWorkerIsOfferedNothing(t *testing.T) {
	r := newRig(t)
	must(r, &messages.Enroll{Worker: "builder", Session: "main", Claims: true})
	id := r.add("Task")
	r.Pass(time.Hour)
	if owed := r.item(id).Obligation; len(r.wakes) != 0 || owed != nil {
		t.Errorf("there were %d wakes, and %+v is owed", len(r.wakes), owed)
	}
	refused(r, &messages.MoveItem{Item: id, To: "builder"}, messages.Invalid, "no running worker")
}

func TestAWorkerThatExitedLeavesWithItsLastHold(t *testing.T) {
	r := newRig(t)
	hold := r.finished("Task")
	must(r, &messages.Leave{Worker: hold.Worker, Enrollment: hold.Enrollment, WhenIdle: true})
	next := r.add("Next")
	assign := &messages.Decide{Decisions: []messages.Decision{{Item: next, Action: messages.ActionAssign, Enrollment: hold.Enrollment, Reason: "Go."}}}
	refused(r, assign, messages.Conflict, "has exited")
	r.answer(on(r.wake(), messages.ActionClose))
	r.Pass(time.Hour)
	if len(r.wakes) != 1 {
		t.Errorf("a wake was spent on %+v", r.facts().Obligations)
	}
	if back := must(r, &messages.Enroll{Worker: hold.Worker, Session: "main", UnlessRetired: true}); back.ID == hold.Enrollment {
		t.Errorf("%s was never retired", back.ID)
	}
}

func TestARetiredSessionComesBackOnlyOnPurpose(t *testing.T) {
	r := newRig(t)
	session := r.enroll("builder")
	must(r, &messages.Decide{Decisions: []messages.Decision{{Action: messages.ActionRetire, Enrollment: session, Reason: "Enough."}}})
	refused(r, &messages.Enroll{Worker: "builder", Session: "main", UnlessRetired: true}, messages.Conflict, "was retired")
	if again := r.enroll("builder"); again == session {
		t.Errorf("%s is in use again", session)
	}
}
