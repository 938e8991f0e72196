package ledger_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/pippa-runtime/pippa/internal/rules/coop"
	"github.com/pippa-runtime/pippa/internal/testkit/property"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

// pick draws one of a table's records, stale ones too. It favours the newest.
func pick[V any](t *rapid.T, r *rig, table *persistence.Table[V]) V {
	records := all(r, table)
	if len(records) == 0 {
		t.Skip("there is none yet")
	}
	slices.Reverse(records)
	return rapid.SampledFrom(records).Draw(t, table.Name())
}

// attempt sends a request that may be refused, in which case nothing may change.
func attempt[T any](r *rig, request messages.Request[T]) {
	before := r.work()
	if _, err := try(r, request); err != nil && (r.work() != before || messages.RefusalOf(err) == messages.Unavailable) {
		r.t.Fatalf("%T was refused with %q, and the ledger went from\n%s\nto\n%s", request, err, before, r.work())
	}
}

// someDecisions are about these obligations, and mostly sound.
func someDecisions(t *rapid.T, r *rig, obligations []coop.Owed) []messages.Decision {
	actions := append([]messages.Action{messages.ActionClose, messages.ActionClose}, messages.AllActions()...)
	return rapid.SliceOfN(rapid.Custom(func(t *rapid.T) messages.Decision {
		owed := rapid.SampledFrom(obligations).Draw(t, "obligation")
		d := on(owed, rapid.SampledFrom(actions).Draw(t, "action"))
		switch d.Action {
		case messages.ActionAssign, messages.ActionRetire:
			d.Obligation, d.Item, d.Enrollment = "", owed.Item.ID, pick(t, r, persistence.Enrollments).ID
		case messages.ActionResend:
			d.Obligation, d.Envelope = "", pick(t, r, persistence.Envelopes).ID
		case messages.ActionClose:
			if rapid.Bool().Draw(t, "any source") {
				d.Evidence = evidence(pick(t, r, persistence.WorkReports).ID, "tests pass")
			}
		case messages.ActionDefer, messages.ActionEscalate, messages.ActionPark, messages.ActionRelease, messages.ActionAbandon, messages.ActionAdopt:
		}
		return d
	}), 1, 2).Draw(t, "decisions")
}

func moves(r *rig) map[string]func(*rapid.T) {
	workers := rapid.SampledFrom([]messages.Sender{"one", "two"})
	kinds := rapid.SampledFrom([]messages.WorkReportKind{messages.WorkFinal, messages.WorkBlocked, messages.WorkProgress})
	return map[string]func(*rapid.T){
		"add":    func(*rapid.T) { r.add("Task") },
		"add on": func(t *rapid.T) { r.add("Later", pick(t, r, persistence.Items).ID) },
		"edit": func(t *rapid.T) {
			attempt(r, &messages.EditItem{ID: pick(t, r, persistence.Items).ID, Patch: messages.ItemPatch{Body: new(r.Wall.String())}})
		},
		"claim": func(t *rapid.T) {
			worker := workers.Draw(t, "worker")
			attempt(r, &messages.ClaimItem{Worker: worker, Enrollment: r.enroll(worker), Item: pick(t, r, persistence.Items).ID})
		},
		"take": func(t *rapid.T) {
			attempt(r, &messages.TakeItem{Worker: workers.Draw(t, "worker"), Item: pick(t, r, persistence.Items).ID, Session: "main"})
		},
		"accept": func(t *rapid.T) {
			hold := pick(t, r, persistence.Bindings)
			attempt(r, &messages.AcceptBinding{Worker: hold.Worker, Binding: hold.ID, Generation: hold.Generation, Revision: r.item(hold.Item).Revision})
		},
		"report": func(t *rapid.T) {
			text := rapid.SampledFrom([]string{"The tests pass.", "The tests fail."}).Draw(t, "text")
			attempt(r, reportOn(pick(t, r, persistence.Bindings), kinds.Draw(t, "kind"), text))
		},
		"owner moves": func(t *rapid.T) {
			id := pick(t, r, persistence.Items).ID
			rapid.SampledFrom([]func(){
				func() { attempt(r, &messages.ReplyToItem{By: messages.Owner, Item: id, Text: "Also this."}) },
				func() { attempt(r, &messages.ReturnItem{Item: id, Reason: "Not so."}) },
				func() { attempt(r, &messages.ReopenItem{Item: id}) },
				func() { attempt(r, &messages.MoveItem{Item: id, To: string(workers.Draw(t, "worker"))}) },
				func() { attempt(r, &messages.ReviewNow{Item: id}) },
			}).Draw(t, "move")()
		},
		"exit": func(t *rapid.T) {
			session := pick(t, r, persistence.Enrollments)
			attempt(r, &messages.Leave{Worker: session.Worker, Enrollment: session.ID, WhenIdle: true})
		},
		"owner decides": func(t *rapid.T) {
			owed := pick(t, r, persistence.Obligations)
			attempt(r, &messages.Decide{Decisions: someDecisions(t, r, []coop.Owed{{ID: owed.ID, Item: r.item(owed.Item)}})})
		},
		"wake decides": func(t *rapid.T) {
			r.Pass(tick)
			if r.waiting == nil {
				return
			}
			before := r.work()
			if run := r.say(coop.WriteEnvelope(someDecisions(t, r, r.facts().Obligations)...)); run.State == messages.ReviewFailed && r.work() != before {
				t.Fatalf("a refused list changed the ledger: %s", run.Error)
			}
		},
		"time passes": func(*rapid.T) { r.Pass(ttl + time.Minute) },
		"":            func(*rapid.T) { checkLedger(r) },
	}
}

func checkLedger(r *rig) {
	bindings, obligations := all(r, persistence.Bindings), all(r, persistence.Obligations)
	for _, session := range all(r, persistence.Enrollments) {
		holds := len(slices.DeleteFunc(slices.Clone(bindings), func(b messages.Binding) bool { return b.Enrollment != session.ID || b.Ended }))
		if session.Holds != holds || session.Retired && holds > 0 {
			r.t.Fatalf("%+v has %d holds", session, holds)
		}
	}
	for _, stored := range all(r, persistence.Items) {
		item := r.item(stored.ID)
		holders := len(slices.DeleteFunc(slices.Clone(bindings), func(b messages.Binding) bool { return b.Item != item.ID || b.Ended }))
		if item.Take != nil {
			holders++
		}
		owed := len(slices.DeleteFunc(slices.Clone(obligations), func(o messages.Obligation) bool { return o.Item != item.ID }))
		held := item.State == messages.ItemHeld
		if holders > 1 || held != (holders == 1) || owed > 1 || held && owed == 0 || item.State.Ended() && owed > 0 {
			r.t.Fatalf("%s is %s with %d holders and %d obligations", item.ID, item.State, holders, owed)
		}
		if item.State == messages.ItemDone && !closedOnEvidence(item) {
			r.t.Fatalf("%+v was closed with no evidence", item)
		}
	}
}

func closedOnEvidence(item messages.ItemDetail) bool {
	var proof *messages.Evidence
	for _, event := range item.Events {
		if event.Action != messages.DeedReply {
			proof = event.Evidence
		}
	}
	return proof != nil && slices.ContainsFunc(item.Reports, func(report messages.WorkReport) bool {
		return report.ID == proof.Source && report.Generation == item.Generation && strings.Contains(report.Text, proof.Quote)
	})
}

func TestTheLedgerStaysSoundUnderAnyMoves(t *testing.T) {
	closed := 0
	property.Check(t, func(t *rapid.T) {
		r := newRig(t)
		r.finished("First")
		t.Repeat(moves(r))
		closed += persistence.ItemsByState.Count(r.store, persistence.Under(messages.ItemDone))
	})
	if closed == 0 {
		t.Error("no case closed an item, so the check of evidence never ran")
	}
}
