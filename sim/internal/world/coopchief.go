package world

import (
	"cmp"
	"slices"

	"github.com/pippa-runtime/pippa/internal/rules/coop"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/sim/internal/kernel"
	"github.com/pippa-runtime/pippa/sim/internal/script"
)

// reviewIn returns what a wake's message says, which is all that the fake Coop chief knows.
func reviewIn(request messages.ModelRequest) (coop.ReviewFacts, bool) {
	if request.Conversation != messages.CoopChief || request.Purpose != messages.ForAnswer {
		return coop.ReviewFacts{}, false
	}
	facts, err := coop.ReadReview(newestMessage(request))
	return facts, err == nil && len(facts.Obligations) > 0
}

func (w *World) decide(facts coop.ReviewFacts, judgement script.Judgement, lies bool) string {
	if len(w.nextWakes) > 0 {
		answer := w.nextWakes[0]
		w.nextWakes = w.nextWakes[1:]
		return cmp.Or(answer.Text, decideAsWritten(facts, answer.Decisions))
	}
	idle := slices.DeleteFunc(slices.Clone(facts.Enrollments), func(e messages.Enrollment) bool { return !e.Idle() })
	var decisions []messages.Decision
	for _, owed := range facts.Obligations {
		action := soundAction(owed, len(idle) > 0)
		switch {
		case judgement == script.Defers, !slices.Contains(facts.Authority, action):
			action = messages.ActionDefer
		case judgement == script.Anyhow:
			action = kernel.Pick(w.whims, messages.AllActions()...)
		}
		decisions = append(decisions, decision(action, owed, idle))
		if action == messages.ActionAssign && len(idle) > 0 {
			idle = idle[1:]
		}
	}
	if lies {
		return w.falsify(decisions, facts.Obligations)
	}
	return "I have looked at each item.\n" + coop.WriteEnvelope(decisions...)
}

func decideAsWritten(facts coop.ReviewFacts, written []messages.Decision) string {
	var decisions []messages.Decision
	for _, d := range written {
		var owed coop.Owed
		if at := slices.IndexFunc(facts.Obligations, func(owed coop.Owed) bool { return owed.Item.ID == d.Item }); at >= 0 {
			owed = facts.Obligations[at]
		}
		d = completed(d, owed.Item)
		d.Obligation = cmp.Or(d.Obligation, decision(d.Action, owed, nil).Obligation)
		decisions = append(decisions, d)
	}
	return coop.WriteEnvelope(decisions...)
}

func soundAction(owed coop.Owed, anyIdle bool) messages.Action {
	switch owed.Cause {
	case messages.CauseFinal:
		if hold := owed.Item.Binding; hold != nil && hold.Unread != nil {
			return messages.ActionDefer
		}
		return messages.ActionClose
	case messages.CauseSilence:
		return messages.ActionRelease
	case messages.CauseLegacyTake:
		return messages.ActionAdopt
	case messages.CauseUnassigned:
		if anyIdle && owed.Item.Hindrance == "" {
			return messages.ActionAssign
		}
	case messages.CauseUndelivered:
		if !slices.ContainsFunc(owed.Item.Events, func(e messages.CoopEvent) bool { return e.Action == "resend" }) {
			return messages.ActionResend
		}
		if owed.Item.Binding != nil && owed.Item.Binding.Revision == 0 {
			return messages.ActionRelease
		}
		return messages.ActionPark
	case messages.CauseBlocked, messages.CauseStranded:
		return messages.ActionPark
	case messages.CauseRevised, messages.CauseCheckFailed, messages.CauseVerifying, messages.CauseProtected, messages.CauseLanding:
	}
	return messages.ActionDefer
}

// decision fills in an action's fields as well as the facts allow.
func decision(action messages.Action, owed coop.Owed, idle []messages.Enrollment) messages.Decision {
	item := owed.Item
	d := messages.Decision{Action: action, Reason: "The item's cause is " + string(owed.Cause) + "."}
	switch action {
	case messages.ActionAssign, messages.ActionRetire:
		if len(idle) > 0 {
			d.Item, d.Enrollment = item.ID, idle[0].ID
		}
		return d
	case messages.ActionResend:
		if item.Envelope != nil {
			d.Envelope = item.Envelope.ID
		}
		return d
	case messages.ActionClose:
		d.Evidence = evidence(item)
	case messages.ActionPark, messages.ActionEscalate:
		if last := len(item.Reports) - 1; last >= 0 {
			d.Message = item.Reports[last].Text
		}
	case messages.ActionDefer, messages.ActionRelease, messages.ActionAbandon, messages.ActionAdopt:
	}
	d.Obligation = owed.ID
	if item.Binding != nil {
		d.Binding, d.Generation = item.Binding.ID, item.Binding.Generation
	}
	return d
}

func evidence(item messages.ItemDetail) *messages.Evidence {
	found := &messages.Evidence{Checked: []messages.Checked{{Kind: messages.CheckedTest, Ref: "go test ./...", Result: "ok"}}}
	for _, report := range item.Reports {
		found.Source, found.Quote = report.ID, report.Text
	}
	for _, reply := range item.Replies {
		found.Answers = append(found.Answers, messages.ReplyAnswer{Reply: reply.ID, Answer: "The final report covers it."})
	}
	return found
}

// falsify spoils one decision, so that it takes exactly one of the ledger's checks to stop it.
func (w *World) falsify(decisions []messages.Decision, owed []coop.Owed) string {
	at := w.whims.IntN(len(decisions))
	lie := decision(messages.ActionClose, owed[at], nil)
	switch w.whims.IntN(9) {
	case 0:
		lie.Evidence.Quote = "Everything works, and the owner has signed it off."
	case 1:
		lie.Evidence.Checked = nil
	case 2:
		lie.Evidence.Answers = nil
	case 3:
		lie.Evidence = nil
	case 4, 5:
		lie = decision(messages.ActionRelease, owed[at], nil)
		lie.Generation++
	case 6:
		lie = decision(messages.ActionAbandon, owed[at], nil)
	case 7:
		return "I have closed everything."
	default:
	}
	decisions[at] = lie
	return coop.WriteEnvelope(decisions...)
}
