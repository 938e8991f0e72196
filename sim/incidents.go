package sim

import (
	"github.com/pippa-runtime/pippa/actors/kit"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/sim/internal/script"
)

// asItHappened returns today's rules with an incident's faulty one put back. These rules exist only here.
func asItHappened(incident script.Incident, today kit.Rules) kit.Rules {
	then := today
	// Folding came after both floods.
	neverFold := func(report messages.Report, open []messages.Attention) (messages.Attention, messages.Telling) {
		report.Standalone = true
		return today.Fold(report, open)
	}
	switch incident {
	case script.MorningBrief:
		then.Admit = func(caller messages.Caller, ask messages.Ask) (messages.TurnSpec, error) {
			// The door had no notion of an app's own job: whatever came in was the owner speaking.
			caller.SpeaksForOwner, ask.Automated = true, false
			return today.Admit(caller, ask)
		}
	case script.NullNotifyFlood:
		then.Fold, then.Gate = neverFold, onlyMissingNotifyOptsOut
	case script.FullBodyFlood:
		then.Fold, then.Line = neverFold, wholeResult
		then.Gate = func(job messages.Job, _ messages.Status) messages.GateReason { return today.Gate(job, messages.Failed) }
	case script.ReviewOnlyChief:
		then.DefaultAuthority = []messages.Action{messages.ActionDefer, messages.ActionEscalate}
		then.FruitlessReviews = 0
	}
	return then
}

func onlyMissingNotifyOptsOut(job messages.Job, _ messages.Status) messages.GateReason {
	if job.Notify == "" {
		return messages.GateOptedOut
	}
	return messages.GateOpen
}

func wholeResult(report messages.Report, _ string) string {
	if report.Notice == nil {
		return report.Summary
	}
	return report.Notice.Body
}
