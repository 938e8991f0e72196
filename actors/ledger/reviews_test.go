package ledger_test

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/pippa-runtime/pippa/internal/rules/coop"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

func TestAReviewTakesAtMost25AndTheRestFollow(t *testing.T) {
	r := newRig(t)
	r.chief = always(messages.ActionClose)
	for i := range 30 {
		r.finished(fmt.Sprint("Task ", i))
	}
	r.Pass(tick)
	if runs := all(r, persistence.Reviews); len(runs) != 2 || len(runs[0].Obligations) != 25 || len(all(r, persistence.Obligations)) != 0 {
		t.Errorf("the runs are %+v", runs)
	}
}

func TestAnUndecidedObligationIsDeferredAndNewsKeepsOneDue(t *testing.T) {
	r := newRig(t)
	stirred, forgotten := r.finished("Stirred"), r.finished("Forgotten")
	park := on(r.wake(), messages.ActionPark)
	must(r, reportOn(stirred, messages.WorkBlocked, "A test broke."))
	r.answer(park)
	r.wantOwed(stirred.Item, messages.CauseBlocked, 0)
	r.wantOwed(forgotten.Item, messages.CauseFinal, 300*time.Second)
}

func TestFailedWakesBackOffAndTheThirdTellsTheOwner(t *testing.T) {
	r := newRig(t)
	r.chief = func(coop.ReviewFacts) string { return "I would close it." }
	r.finished("Task")
	r.Pass(4 * time.Hour)
	runs := all(r, persistence.Reviews)
	var gaps []string
	for i := 1; i < len(runs); i++ {
		gaps = append(gaps, runs[i].CreatedAt.Sub(runs[i-1].EndedAt).String())
	}
	if want := []string{"30s", "1m0s", "2m0s", "4m0s", "8m0s", "16m0s", "32m0s", "1h0m0s", "1h0m0s"}; !slices.Equal(gaps, want) {
		t.Errorf("the gaps are %v, want %v", gaps, want)
	}
	r.wantLines("3 wakes in a row failed. The Coop chief's model did not give its decisions in a form that can be read.")
}

func TestFiveFruitlessReviewsEndWithTheOwner(t *testing.T) {
	r := newRig(t)
	r.chief = always(messages.ActionDefer)
	hold := r.finished("Task")
	r.Pass(3 * time.Hour)
	item := r.item(hold.Item)
	if last := item.Events[len(item.Events)-1]; len(r.wakes) != 5 || !item.Obligation.Parked || last.Actor != messages.Engine {
		t.Errorf("after %d wakes the item is %+v", len(r.wakes), item)
	}
	r.wantLines("5 reviews in a row settled nothing")
}

func TestTheOwnerIsToldAgainOnlyOfSomethingNew(t *testing.T) {
	r := newRig(t)
	r.chief = func(facts coop.ReviewFacts) string {
		owed := facts.Obligations[0]
		decision := on(owed, messages.ActionEscalate)
		decision.Message = fmt.Sprint(owed.Item.Reports[len(owed.Item.Reports)-1].Text, " (", facts.Run, ")")
		return coop.WriteEnvelope(decision)
	}
	hold := r.claim("builder", r.add("Task"))
	for _, text := range []string{"Which domain?", "Which domain?", "Which card?"} {
		must(r, reportOn(hold, messages.WorkBlocked, text))
		r.Pass(90 * time.Minute)
	}
	r.wantLines("Which domain?", "Which card?")
}

func TestAnItemReleasedThreeTimesGoesToTheOwner(t *testing.T) {
	r := newRig(t)
	id := r.add("Task")
	for range 3 {
		hold := r.claim("builder", id)
		must(r, reportOn(hold, messages.WorkBlocked, "I cannot."))
		for r.wake().Cause != messages.CauseBlocked {
			r.answer(on(r.wake(), messages.ActionDefer))
		}
		r.answer(on(r.wake(), messages.ActionRelease))
	}
	r.wantLines("Released 3 times")
	refused(r, &messages.ClaimItem{Worker: "builder", Enrollment: r.enroll("builder"), Item: id}, messages.Conflict, "waits for the owner")
	must(r, &messages.ReplyToItem{By: messages.Owner, Item: id, Text: "Try the other way."})
	r.claim("builder", id)
}

func TestTheOwnerIsToldOnceWhenNoWakeCanRun(t *testing.T) {
	for line, hinder := range map[string]func(*rig){
		"no Coop chief is bound": func(r *rig) { must(r, &messages.UnbindRole{}) },
		"has no model":           func(r *rig) { r.settings.Models = nil },
		"cap of 0 wakes":         func(r *rig) { r.settings.Coop.WakesPerDay = 0 },
		"budget":                 func(r *rig) { r.settings.BackgroundTokensPerDay = new(0) },
	} {
		r := newRig(t)
		hinder(r)
		r.Pass(time.Minute)
		r.wantLines()
		r.finished("Task")
		r.Pass(time.Minute)
		r.boot()
		r.Pass(time.Minute)
		r.wantLines(line)
		if len(r.wakes) > 0 {
			t.Errorf("%s: a wake ran", line)
		}
	}
}

func TestALostResponseLeadsToAStatusRequest(t *testing.T) {
	r := newRig(t)
	var statusOnly []bool
	r.door = func(call messages.WakeCall, answer messages.WakeAnswer) messages.WakeAnswer {
		statusOnly = append(statusOnly, call.StatusOnly)
		if len(statusOnly) < 3 {
			return messages.WakeAnswer{Err: errors.New("connection reset")}
		}
		return answer
	}
	r.finished("Task")
	r.wake()
	r.Pass(time.Minute)
	request := all(r, persistence.Reviews)[0].WakeRequest()
	must(r, &messages.SubmitWake{Request: request})
	if !slices.Equal(statusOnly, []bool{false, true, true}) || len(r.wakes) != 1 {
		t.Errorf("%d turns ran after the calls %v", len(r.wakes), statusOnly)
	}
	request.RoleRevision++
	refused(r, &messages.SubmitWake{Request: request}, messages.Conflict, "another role revision")
	request.Context = "worker"
	refused(r, &messages.SubmitWake{Request: request}, messages.Forbidden, "owner's context")
}

func TestACrashAtEachStepOfAWake(t *testing.T) {
	for steps := 0; ; steps++ {
		r := newRig(t)
		asked := map[messages.ReviewID]int{}
		r.chief = func(facts coop.ReviewFacts) string {
			asked[facts.Run]++
			return coop.WriteEnvelope(on(facts.Obligations[0], messages.ActionClose), on(facts.Obligations[1], messages.ActionPark))
		}
		closed, parked := r.finished("Closed"), r.finished("Parked")
		r.DieAfter(steps)
		r.Pass(tick)
		if !r.dead {
			if steps < 5 {
				t.Errorf("a wake had only %d steps to crash at", steps)
			}
			return
		}
		r.boot()
		r.Pass(time.Minute)
		r.wantState(closed.Item, messages.ItemDone)
		r.wantState(parked.Item, messages.ItemHeld)
		r.wantLines("Parked")
		for _, run := range all(r, persistence.Reviews) {
			if run.State.Live() || asked[run.ID] > 1 {
				t.Errorf("after a crash at step %d, %s is %s and was asked %d times", steps, run.ID, run.State, asked[run.ID])
			}
		}
	}
}

// BenchmarkIdleTick has half of the items open, and half held with nothing due. Its
// ticks are an hour apart, so that each has to read the store.
func BenchmarkIdleTick(b *testing.B) {
	for _, items := range []int{100, 100_000} {
		b.Run(fmt.Sprint(items, " items"), func(b *testing.B) {
			r := newRig(b)
			r.settings.Coop.Silence = math.MaxInt64
			session := r.enroll("builder")
			for i := range items {
				if id := r.add("Task"); i%2 == 0 {
					must(r, &messages.ClaimItem{Worker: "builder", Enrollment: session, Item: id})
				}
			}
			commits := r.Commits
			for b.Loop() {
				r.Wall = r.Wall.Add(time.Hour)
				r.system.Send(messages.ChiefRunner, messages.ReviewEnded{})
				r.Settle()
			}
			if len(r.wakes) > 0 || r.Commits > commits {
				b.Errorf("idle ticks made %d model calls and %d commits", len(r.wakes), r.Commits-commits)
			}
		})
	}
}
