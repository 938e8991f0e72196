package demo

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pippa-runtime/pippa/internal/rules/coop"
	"github.com/pippa-runtime/pippa/internal/rules/lazy"
	"github.com/pippa-runtime/pippa/internal/testkit/modeltest"
	"github.com/pippa-runtime/pippa/messages"
)

// review plays the Coop chief in a wake.
func (s *script) review(facts coop.ReviewFacts) modeltest.Reply {
	idle := slices.DeleteFunc(facts.Enrollments, func(e messages.Enrollment) bool { return !e.Idle() })
	var said []string
	var decisions []messages.Decision
	for _, owed := range facts.Obligations {
		decision := s.decide(owed, &idle)
		if !slices.Contains(facts.Authority, decision.Action) {
			decision = messages.Decision{Obligation: owed.ID, Action: messages.ActionDefer, Reason: "My authority does not let me " + string(decision.Action) + " this."}
		}
		decisions = append(decisions, decision)
		said = append(said, fmt.Sprintf("**%s** [%s](%s). %s", verbs[decision.Action], owed.Item.ID, owed.Item.ID.Page(), decision.Reason))
	}
	return speak(strings.Join(said, "\n\n") + "\n\n" + coop.WriteEnvelope(decisions...))
}

var verbs = map[messages.Action]string{
	messages.ActionClose: "Closing", messages.ActionPark: "Asking you about", messages.ActionAssign: "Assigning", messages.ActionDefer: "Leaving",
}

// decide takes from idle the session that it assigns work to.
func (s *script) decide(owed coop.Owed, idle *[]messages.Enrollment) messages.Decision {
	item := owed.Item
	park := func(reason, message string) messages.Decision {
		return messages.Decision{Obligation: owed.ID, Action: messages.ActionPark, Reason: reason, Message: message}
	}
	switch reported := item.Binding != nil && len(item.Reports) > 0; {
	case owed.Cause == messages.CauseFinal && reported && s.askFirst.Load() && !ownerReplied(item):
		return park("You told me to ask before closing anything.", "The worker says this is finished. Reply on the item, and I will close it.")
	case owed.Cause == messages.CauseFinal && reported:
		return closing(owed)
	case owed.Cause == messages.CauseBlocked && reported && !ownerReplied(item):
		return park("Its worker has a question that only you can answer.", item.Reports[len(item.Reports)-1].Text)
	case owed.Cause == messages.CauseStranded:
		return park("Something that it needs was not done.", "")
	case owed.Cause == messages.CauseUnassigned && len(*idle) > 0:
		session := (*idle)[0]
		*idle = (*idle)[1:]
		return messages.Decision{Action: messages.ActionAssign, Item: item.ID, Enrollment: session.ID, Reason: "It is ready, and " + string(session.Worker) + " is idle."}
	default:
		return messages.Decision{Obligation: owed.ID, Action: messages.ActionDefer, Reason: "There is nothing to decide yet."}
	}
}

func closing(owed coop.Owed) messages.Decision {
	item := owed.Item
	evidence := &messages.Evidence{
		Source: item.Reports[len(item.Reports)-1].ID, Quote: finalQuote,
		Checked: []messages.Checked{{Kind: messages.CheckedCommit, Ref: sampleCommit, Result: "named in the report (scripted: nothing was really checked)"}},
	}
	reason := "The final report names a commit and passing tests."
	if v := item.NewestVerification(); v != nil {
		reason = "The engine ran the project's check on this commit, and it passed."
		evidence.Source, evidence.Quote = v.Report, shopQuote
		evidence.Checked = []messages.Checked{{Kind: messages.CheckedCommit, Ref: v.Commit.Short(), Result: "passed the project's check"}}
	}
	for _, reply := range item.Replies {
		evidence.Answers = append(evidence.Answers, messages.ReplyAnswer{Reply: reply.ID, Answer: "Taken into account."})
	}
	return messages.Decision{
		Obligation: owed.ID, Action: messages.ActionClose, Evidence: evidence, Binding: item.Binding.ID, Generation: item.Binding.Generation,
		Reason: reason,
	}
}

var (
	actAlone = lazy.Regexp(`(?i)\b(without asking|(don.?t|do not|stop|never) ask\w*|go ahead|yourself|on your own)\b`)
	askFirst = lazy.Regexp(`(?i)\b(ask|before|check with|confirm|careful|(don.?t|do not|stop|never) clos\w*)\b`)
)

// steer plays the Coop chief when the owner speaks to it. What it is told changes its later reviews.
func (s *script) steer(text string) modeltest.Reply {
	switch {
	case actAlone().MatchString(text):
		s.askFirst.Store(false)
		return speak("Understood. When a final report has good evidence, I will close the item myself.")
	case askFirst().MatchString(text):
		s.askFirst.Store(true)
		return speak("Understood. From now on I will **ask you before closing** finished work. Add an item on the board and watch its review.")
	default:
		return speak("I am a **scripted** Coop chief, and know two instructions:\n\n" +
			"- “Ask me before closing anything”\n- “Go ahead and close things yourself”\n\nA real model would take any.")
	}
}
