package ledger_test

import (
	"strings"
	"testing"

	"github.com/pippa-runtime/pippa/messages"
)

// gitCalls holds the newest calls to git until the test answers them.
type gitCalls struct {
	checked func(messages.CheckReply)
	landed  func(messages.LandReply)
	removed []string
}

func (g *gitCalls) in(world messages.World) messages.World {
	world.Check = func(_ messages.CheckRequest, done func(messages.CheckReply)) messages.Cancel {
		g.checked = done
		return func() {}
	}
	world.Land = func(_ messages.LandRequest, done func(messages.LandReply)) messages.Cancel {
		g.landed = done
		return func() {}
	}
	world.Tidy = func(hold messages.Checkout, done func(error)) messages.Cancel {
		g.removed = append(g.removed, hold.Branch)
		done(nil)
		return func() {}
	}
	return world
}

func projectRig(t *testing.T) (*rig, messages.Binding) {
	r := newRig(t)
	r.settings.Projects = map[messages.ProjectName]messages.Project{
		"site": {Name: "site", Branch: "main", Workers: []messages.Sender{"builder"}, Protect: []string{".ci/**", "*_test.go", "docs/legal"}},
	}
	id := must(r, &messages.AddItem{By: messages.Owner, Item: messages.NewItem{Title: "Fix it", Project: " Site"}}).ID
	stranger := r.enroll("stranger")
	refused(r, &messages.ClaimItem{Worker: "stranger", Enrollment: stranger, Item: id}, messages.Forbidden, "not one of its workers")
	refused(r, &messages.ClaimItem{Worker: "stranger", Enrollment: stranger}, messages.NotFound, "no item is ready")
	refused(r, &messages.Decide{Decisions: []messages.Decision{
		{Action: messages.ActionAssign, Reason: "It is idle.", Item: id, Enrollment: stranger},
	}}, messages.Invalid, "not one of its workers")
	return r, r.claim("builder", id)
}

func (r *rig) deliver(hold messages.Binding, digit string) {
	final := reportOn(hold, messages.WorkFinal, "The tests pass.")
	final.Report.Commit = messages.CommitID(strings.Repeat(digit, 40))
	must(r, final)
}

func (r *rig) checkFinds(result messages.CheckResult, files ...string) {
	r.git.checked(messages.CheckReply{Finding: messages.Finding{
		Result: result, Tip: "tip", Merge: "merge", Files: files, Output: "the output", Diff: strings.Repeat("+line\n", 2000),
	}})
	r.Settle()
}

func (r *rig) landingGives(reply messages.LandReply) {
	r.git.landed(reply)
	r.Settle()
}

func byOwner(hold messages.Binding, action messages.Action, override bool) *messages.Decide {
	return &messages.Decide{Decisions: []messages.Decision{{
		Item: hold.Item, Action: action, Reason: "I say so.", Binding: hold.ID, Generation: hold.Generation, Override: override,
	}}}
}

func TestACloseLandsTheWorkAndOnlyThenIsItDone(t *testing.T) {
	r, hold := projectRig(t)
	refused(r, reportOn(hold, messages.WorkFinal, "Done."), messages.Invalid, "needs commit")
	r.deliver(hold, "a")
	r.Pass(2 * silence)
	if len(r.wakes) > 0 {
		t.Fatal("the Coop chief was woken before the check had ended")
	}
	r.checkFinds(messages.CheckPassed, "main.go", "docs/legalese")
	owed := r.wake()
	if v := owed.Item.NewestVerification(); v.Result != messages.CheckPassed || len(v.Diff) < 1000 || len(v.Diff) > 5000 {
		t.Errorf("the wake was shown %+v", v)
	}
	r.answer(on(owed, messages.ActionClose))
	refused(r, byOwner(hold, messages.ActionAbandon, false), messages.Conflict, "landing at this moment")
	r.landingGives(messages.LandReply{})
	r.checkFinds(messages.CheckPassed, "main.go")
	for range 2 {
		r.landingGives(messages.LandReply{Obstacle: "main is being rebased"})
		r.Pass(6 * tick)
	}
	r.wantState(hold.Item, messages.ItemHeld)
	r.boot()
	r.landingGives(messages.LandReply{Landed: true})
	r.wantState(hold.Item, messages.ItemDone)
	r.wantLines("being rebased")
	if len(r.wakes) != 1 || len(r.git.removed) != 1 || r.git.removed[0] != hold.Checkout.Branch {
		t.Errorf("there were %d wakes, and %v was removed", len(r.wakes), r.git.removed)
	}
}

func TestOnlyTheOwnerOverridesACheck(t *testing.T) {
	r, hold := projectRig(t)
	for try := 1; try <= 3; try++ {
		r.deliver(hold, "a")
		r.checkFinds(messages.CheckFailed, "main.go")
		envelope := r.item(hold.Item).Envelope
		if sentBack := envelope.State == messages.EnvelopeQueued && strings.Contains(envelope.Returned, "the output"); sentBack != (try < 3) {
			t.Errorf("failure %d left %+v", try, envelope)
		}
	}
	r.wantLines("failed verification 3 times")
	must(r, &messages.ReplyToItem{By: "builder", Item: hold.Item, Text: "It is flaky."})
	must(r, reportOn(hold, messages.WorkProgress, "Still, the tests pass."))
	closing := on(r.wake(), messages.ActionClose)
	r.wantRefused("no passing verification", closing)
	r.wake()
	closing.Override = true
	r.wantRefused("only for the owner", closing)

	if events := must(r, byOwner(hold, messages.ActionClose, true)); events[0].Action != messages.DeedOverride {
		t.Errorf("the record is %+v", events)
	}
	r.checkFinds(messages.CheckFailed, "main.go")
	r.landingGives(messages.LandReply{Landed: true})
	r.wantState(hold.Item, messages.ItemDone)
}

func TestAProtectedChangeWaitsForTheOwner(t *testing.T) {
	r, hold := projectRig(t)
	for i, file := range []string{".ci", ".CI/deep/run", "a/b_test.go", "docs/legal/terms"} {
		r.deliver(hold, "abcd"[i:i+1])
		r.checkFinds(messages.CheckPassed, "main.go", file)
		r.Pass(2 * tick)
		if v := r.item(hold.Item).NewestVerification(); !v.AwaitsOwner() || len(v.Protected) != 1 || len(r.wakes) > 0 {
			t.Errorf("a change to %s gave %+v and %d wakes", file, v, len(r.wakes))
		}
	}
	refused(r, &messages.AcceptChange{Item: hold.Item, Commit: "aaaa"}, messages.Conflict, "look at item-1 again")
	must(r, &messages.AcceptChange{Item: hold.Item, Commit: "dddd"})
	r.wantOwed(hold.Item, messages.CauseFinal, 0)
	r.edit(hold.Item, "Make it blue.")
	if v := r.item(hold.Item).NewestVerification(); v.Passed() {
		t.Errorf("after an edit, a close could rest on %+v", v)
	}
}

func TestAReplyOnWorkSentBackStaysInTheInbox(t *testing.T) {
	r, hold := projectRig(t)
	r.deliver(hold, "a")
	r.checkFinds(messages.CheckFailed, "main.go")
	must(r, &messages.ReplyToItem{By: messages.Owner, Item: hold.Item, Text: "Mend the footer too."})
	r.deliver(hold, "b")
	if inbox := must(r, &messages.FetchInbox{Worker: hold.Worker, Enrollment: hold.Enrollment}); len(inbox) != 1 {
		t.Errorf("with a reply unread, the inbox holds %+v", inbox)
	}
}

func TestAReplyOnWorkThatWaitsForTheOwnerGoesToItsWorker(t *testing.T) {
	for result, tries := range map[messages.CheckResult]int{messages.CheckFailed: 3, messages.CheckPassed: 1} {
		r, hold := projectRig(t)
		for range tries {
			r.deliver(hold, "a")
			r.checkFinds(result, ".ci/check")
		}
		must(r, &messages.ReplyToItem{By: messages.Owner, Item: hold.Item, Text: "Leave the check alone."})
		r.Pass(2 * tick)
		if item := r.item(hold.Item); item.Envelope.State != messages.EnvelopeQueued || item.Binding.Unread == nil || len(r.wakes) > 0 {
			t.Errorf("after a check that %s, the reply left %+v and %d wakes", result, item, len(r.wakes))
		}
	}
}

func TestWorkIsCheckedAgainIfItsProjectHasChanged(t *testing.T) {
	r, hold := projectRig(t)
	r.deliver(hold, "a")
	site := r.settings.Projects["site"]
	site.Check, site.Protect = "make stricter", []string{"main.go"}
	r.settings.Projects["site"] = site
	r.checkFinds(messages.CheckPassed, "main.go")
	r.answer(on(r.wake(), messages.ActionClose))
	if r.git.landed != nil {
		t.Fatal("git was asked to land what only the old check had passed")
	}
	r.checkFinds(messages.CheckPassed, "main.go")
	must(r, &messages.AcceptChange{Item: hold.Item})
	r.answer(on(r.wake(), messages.ActionClose))
	r.landingGives(messages.LandReply{Landed: true})
	r.wantState(hold.Item, messages.ItemDone)
}
