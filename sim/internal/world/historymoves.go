package world

import (
	"fmt"
	"slices"

	"github.com/pippa-runtime/pippa/internal/rules/attention"
	"github.com/pippa-runtime/pippa/internal/rules/coop"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
	"github.com/pippa-runtime/pippa/sim/internal/script"
)

// actAsRecorded carries out the steps that name exactly what they act on.
func (w *World) actAsRecorded(cue script.Cue) {
	switch {
	case cue.PauseJob != "":
		w.setPaused(cue.PauseJob, true)
	case cue.ResumeJob != "":
		w.setPaused(cue.ResumeJob, false)
	case cue.Slot != "":
		// An interval counts from a resume.
		w.setPaused(cue.Slot, true)
		w.setPaused(cue.Slot, false)
		insist(w, messages.Scheduler, func() messages.Request[messages.Run] { return &messages.RunJob{ID: cue.Slot} }, w.check.RunAcknowledged)
	case cue.Need != nil:
		w.look(func(store persistence.Reader) { w.moveNeed(store, *cue.Need) })
	case cue.Work != nil:
		insist(w, messages.Ledger,
			func() messages.Request[messages.Enrollment] {
				return &messages.Enroll{Worker: cue.Work.Worker, Session: "main", Claims: true}
			},
			func(enrolled messages.Enrollment) { w.takeAndReport(enrolled, *cue.Work) })
	case cue.Decide != nil:
		w.look(func(store persistence.Reader) { w.decideAsOwner(store, *cue.Decide) })
	}
}

func (w *World) setPaused(job messages.JobID, paused bool) {
	patch := fmt.Appendf(nil, `{"paused": %t}`, paused)
	insist(w, messages.Scheduler, func() messages.Request[messages.JobRecord] { return &messages.EditJob{ID: job, Patch: patch} }, nil)
}

func (w *World) moveNeed(store persistence.Reader, move script.NeedMove) {
	// A long key is stored cut short.
	folded, _ := attention.Fold(messages.Report{Status: messages.Failed, Key: move.About}, nil)
	for item := range persistence.OpenAttentionBySource.Scan(store, persistence.Under(move.Source)) {
		matches := item.Key == move.About || item.Key == folded.Key
		if move.About == "" {
			matches = !script.NamedByKey(item)
		}
		if !matches || move.Status != "" && item.Status != move.Status {
			continue
		}
		if move.Snooze == 0 {
			w.dismiss(item.ID)
		} else {
			insist(w, messages.Conversations, func() messages.Request[messages.Need] { return &messages.Snooze{ID: item.ID, For: move.Snooze} }, nil)
		}
		return
	}
}

func (w *World) takeAndReport(enrolled messages.Enrollment, work script.Work) {
	report := func(held messages.Binding) {
		if work.Reports == "" {
			return
		}
		sent := messages.NewWorkReport{Binding: held.ID, Generation: held.Generation, Kind: work.Reports, Text: work.Text}
		insist(w, messages.Ledger,
			func() messages.Request[messages.WorkReport] {
				return &messages.ReportWork{Worker: work.Worker, Item: work.Item, Report: sent}
			},
			func(stored messages.WorkReport) { w.check.WorkAcknowledged(work.Item, sent, stored) })
	}
	w.look(func(store persistence.Reader) {
		item := persistence.Items.GetOrZero(store, work.Item)
		held := persistence.Bindings.GetOrZero(store, item.BindingID)
		if held.Worker == work.Worker && work.Reports != "" && held.Revision > 0 {
			report(held)
			return
		}
		insist(w, messages.Ledger, func() messages.Request[messages.Binding] {
			if held.Worker == work.Worker {
				return &messages.AcceptBinding{Worker: work.Worker, Binding: held.ID, Generation: held.Generation, Revision: item.Revision}
			}
			return &messages.ClaimItem{Worker: work.Worker, Enrollment: enrolled.ID, Item: work.Item}
		}, report)
	})
}

func (w *World) decideAsOwner(store persistence.Reader, step script.OwnerDecision) {
	item := messages.ItemDetail{
		Item:    persistence.Items.GetOrZero(store, step.Item),
		Reports: slices.Collect(persistence.WorkReports.Scan(store, persistence.Under(step.Item))),
		Replies: slices.Collect(persistence.ItemReplies.Scan(store, persistence.Under(step.Item))),
	}
	decided := messages.Decision{Item: step.Item, Action: step.Action, Reason: "The owner decided so."}
	if item.BindingID != "" {
		decided.Binding, decided.Generation = item.BindingID, item.Generation
	}
	if step.Action == messages.ActionClose && len(item.Reports) > 0 {
		decided.Evidence = evidence(item)
	}
	insist(w, messages.Ledger, func() messages.Request[[]messages.CoopEvent] {
		return &messages.Decide{Decisions: []messages.Decision{decided}}
	}, nil)
}

// decideAsRecorded gives each obligation the real decision about its item and cause that is nearest in time, and defers one that had none.
func (w *World) decideAsRecorded(facts coop.ReviewFacts) string {
	var decisions []messages.Decision
	now := w.kernel.Now()
	for _, owed := range facts.Obligations {
		was := script.PastDecision{Action: messages.ActionDefer}
		for _, other := range w.past.decisions[owed.Item.ID] {
			if other.Cause == owed.Cause && slices.Contains(facts.Authority, other.Action) && other.At.Sub(now).Abs() < was.At.Sub(now).Abs() {
				was = other
			}
		}
		next := decision(was.Action, owed, nil)
		next.Seconds = was.Seconds
		decisions = append(decisions, next)
	}
	return coop.WriteEnvelope(decisions...)
}
