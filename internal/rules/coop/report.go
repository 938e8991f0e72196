package coop

import "github.com/pippa-runtime/pippa/messages"

// Report records a worker's report on an item that it holds. It never ends the work.
func (l Ledger) Report(worker messages.Sender, id messages.ItemID, sent messages.NewWorkReport) (messages.WorkReport, error) {
	kind := normalize(sent.Kind)
	switch {
	case kind != messages.WorkProgress && kind != messages.WorkBlocked && kind != messages.WorkFinal:
		return messages.WorkReport{}, messages.Invalid.Errorf("kind is progress, blocked or final, not %q", sent.Kind)
	case kind != messages.WorkProgress && blank(sent.Text):
		return messages.WorkReport{}, messages.Invalid.Errorf("a %s report needs text", kind)
	}
	binding, item, err := l.ownHold(worker, sent.Binding, sent.Generation)
	if err != nil {
		return messages.WorkReport{}, err
	}
	if item.ID != id {
		return messages.WorkReport{}, messages.Conflict.Errorf("%s is a hold on %s, not on %q", binding.ID, item.ID, id)
	}
	commit, err := commitOf(item, sent)
	if err != nil {
		return messages.WorkReport{}, err
	}
	report := messages.WorkReport{
		ID: messages.SourceID(l.Tx.NextID("report")), Item: id, Worker: worker,
		Binding: binding.ID, Generation: binding.Generation, Revision: binding.Revision,
		Kind: kind, Text: sent.Text, Commit: commit, At: l.Now,
	}
	l.Tx.PutReport(report)
	if binding.Reworking && kind == messages.WorkFinal {
		binding.Reworking = false
		l.Tx.PutBinding(binding)
	}
	item.Moves++
	obligation := orZero(l.Tx.ObligationOf(id))
	repeat := l.repeats(report, obligation)
	if repeat {
		item.Repeats++
	}
	l.save(&item)
	if repeat && l.outOfReviews(item, obligation) {
		// A wake for each repeat would settle nothing, and use up the day's cap.
		obligation.Stirs++
		l.Tx.PutObligation(obligation)
	} else {
		l.setObligationAfter(report, editedSinceAccepted(item, binding))
	}
	return report, nil
}

// repeats reports whether a worker says just what the report behind the obligation did.
func (l Ledger) repeats(report messages.WorkReport, obligation messages.Obligation) bool {
	last, found := l.Tx.Report(report.Item, obligation.Report)
	return found && last.Kind == report.Kind && last.Text == report.Text && last.Commit == report.Commit && last.Revision == report.Revision
}

// outOfReviews reports whether the obligation is parked, and its present facts have had all their reviews.
func (l Ledger) outOfReviews(item messages.Item, obligation messages.Obligation) bool {
	return obligation.Parked && l.FruitlessLimit > 0 && obligation.Fruitless >= l.FruitlessLimit &&
		obligation.Facts == factsOf(l.snapshot(item, obligation))
}

// editedSinceAccepted reports whether the item has a newer revision than its worker accepted.
func editedSinceAccepted(item messages.Item, binding messages.Binding) bool {
	return binding.Revision != 0 && binding.Revision != item.Revision
}

func (l Ledger) setObligationAfter(report messages.WorkReport, outdated bool) {
	switch {
	case report.Kind == messages.WorkProgress:
		l.noteProgress(report.Item, outdated)
		return
	case report.Kind == messages.WorkBlocked:
		l.setObligation(report.Item, messages.CauseBlocked, report.ID)
	case outdated:
		l.setObligation(report.Item, messages.CauseRevised, report.ID)
	case must(l.Tx.Item(report.Item)).Project != "":
		l.verifyFinal(report)
	default:
		l.setObligation(report.Item, messages.CauseFinal, report.ID)
	}
	l.record(messages.CoopEvent{Item: report.Item, Actor: report.Worker, Action: messages.DeedReport, Reason: string(report.Kind)})
}

// noteProgress takes progress to mean that the worker is at work again, but
// never replaces a blocked or final report that no review has seen.
func (l Ledger) noteProgress(item messages.ItemID, outdated bool) {
	obligation := must(l.Tx.ObligationOf(item))
	resumed := obligation.Seen && obligation.Report != "" && !outdated
	if obligation.Cause == messages.CauseSilence || resumed {
		l.setObligation(item, messages.CauseSilence, "")
		return
	}
	if obligation.Parked {
		obligation.DueAt, obligation.Parked = l.Now, false
	}
	obligation.Stirs++
	l.Tx.PutObligation(obligation)
}
