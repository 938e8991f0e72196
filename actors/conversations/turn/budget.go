package turn

import (
	"github.com/pippa-runtime/pippa/actors/kit"
	"github.com/pippa-runtime/pippa/messages"
)

// budgetShare is where a background call stands with the daily budget.
type budgetShare struct {
	reservation kit.Reservation
	// lowered means that the budget left the call less than its own output limit.
	lowered bool
	// waits is set once the call has had to wait, and hurry once it has waited a tenth of the turn's time.
	waits, hurry bool
}

func (s budgetShare) wasCutByBudget(reply messages.ModelReply) bool {
	return s.lowered && reply.Err != nil && reply.Err.Kind == messages.ModelIncomplete && reply.Tokens.Output >= s.reservation.Output
}

func (t *turn) background() bool { return t.task.Spec.Origin != messages.FromOwner }

// reserve sends the call once the budget holds the most that it can use.
func (t *turn) reserve(call *modelCall) {
	if t.inFlight != call || !call.began.IsZero() {
		return
	}
	claim := kit.Claim{Origin: t.task.Spec.Origin, Prompt: call.request.Estimate, Output: call.request.MaxTokens, Hurry: call.hurry}
	reservation, result := t.Budget.Reserve(claim, func() { t.Later(func() { t.reserve(call) }) })
	call.reservation = reservation
	switch result {
	case kit.ClaimGranted:
		call.lowered, call.request.MaxTokens = reservation.Output < claim.Output, reservation.Output
		t.send(call)
	case kit.ClaimRefused:
		t.endOverBudget(reservation.Day, "is spent, or has too little left for this call", "")
	case kit.ClaimWaits:
		if !call.waits {
			call.waits = true
			t.cancelWait = t.After(t.timeout.Std()/10, func() {
				call.hurry = true
				t.reserve(call)
			})
		}
	}
}

func (t *turn) waitsForBudget() bool { return t.inFlight != nil && t.inFlight.began.IsZero() }

func (t *turn) endOverBudget(day messages.Day, how, partial string) {
	t.end(Ending{
		State: messages.TurnFailed, Failure: messages.FailBudget, Report: new(messages.BudgetReport(day)), Reply: partial,
		Error: "the daily background token budget " + how + "; raise budget.background_tokens_per_day, or wait for tomorrow",
	})
}

// Stop ends the reservation of a call that a panic or a stop cut short.
func (t *turn) Stop() { t.abandonCall() }
