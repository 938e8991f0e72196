package coop

import "github.com/pippa-runtime/pippa/messages"

// Report records a worker's word on an item that it holds. It never ends the work.
func (c Clerk) Report(worker messages.Sender, id messages.ItemID, sent messages.NewWorkReport) (messages.WorkReport, error) {
	kind := word(sent.Kind)
	switch {
	case kind != messages.WorkProgress && kind != messages.WorkBlocked && kind != messages.WorkFinal:
		return messages.WorkReport{}, messages.Invalid.Errorf("kind is progress, blocked or final, not %q", sent.Kind)
	case kind != messages.WorkProgress && blank(sent.Text):
		return messages.WorkReport{}, messages.Invalid.Errorf("a %s report needs text", kind)
	}
	binding, item, err := c.ownHold(worker, sent.Binding, sent.Generation)
	if err != nil {
		return messages.WorkReport{}, err
	}
	if item.ID != id {
		return messages.WorkReport{}, messages.Conflict.Errorf("%s is a hold on %s, not on %q", binding.ID, item.ID, id)
	}
	report := messages.WorkReport{
		ID: messages.SourceID(c.Books.NextID("report")), Item: id, Worker: worker,
		Binding: binding.ID, Generation: binding.Generation, Revision: binding.Revision,
		Kind: kind, Text: sent.Text, At: c.Now,
	}
	c.Books.PutReport(report)
	item.Moves++
	obligation, _ := c.Books.ObligationOf(id)
	repeat := c.repeats(report, obligation)
	if repeat {
		item.Repeats++
	}
	c.save(&item)
	if repeat && c.exhausted(item, obligation) {
		// A wake for each repeat would settle nothing, and use up the day's cap.
		obligation.Stirs++
		c.Books.PutObligation(obligation)
	} else {
		c.oweAfter(report, editedUnder(item, binding))
	}
	return report, nil
}

// repeats reports whether a worker says just what the report behind the obligation did.
func (c Clerk) repeats(report messages.WorkReport, obligation messages.Obligation) bool {
	last, found := c.Books.Report(report.Item, obligation.Report)
	return found && last.Kind == report.Kind && last.Text == report.Text && last.Revision == report.Revision
}

// exhausted reports whether the obligation is parked, and its present facts have had all their reviews.
func (c Clerk) exhausted(item messages.Item, obligation messages.Obligation) bool {
	return obligation.Parked && c.FruitlessLimit > 0 && obligation.Fruitless >= c.FruitlessLimit &&
		obligation.Facts == factsOf(c.snapshot(item, obligation))
}

// editedUnder reports whether the item has moved on from what its worker accepted.
func editedUnder(item messages.Item, binding messages.Binding) bool {
	return binding.Revision != 0 && binding.Revision != item.Revision
}

func (c Clerk) oweAfter(report messages.WorkReport, outdated bool) {
	switch {
	case report.Kind == messages.WorkProgress:
		c.noteProgress(report.Item, outdated)
		return
	case report.Kind == messages.WorkBlocked:
		c.owe(report.Item, messages.CauseBlocked, report.ID)
	case outdated:
		c.owe(report.Item, messages.CauseRevised, report.ID)
	default:
		c.owe(report.Item, messages.CauseFinal, report.ID)
	}
	c.record(messages.CoopEvent{Item: report.Item, Actor: report.Worker, Action: messages.DeedReport, Reason: string(report.Kind)})
}

// noteProgress takes progress to mean that the worker is at work again, but a
// heartbeat never buries a blocked or final report that no review has seen.
func (c Clerk) noteProgress(item messages.ItemID, outdated bool) {
	obligation, _ := c.Books.ObligationOf(item)
	resumed := obligation.Seen && obligation.Report != "" && !outdated
	if obligation.Cause == messages.CauseSilence || resumed {
		c.owe(item, messages.CauseSilence, "")
		return
	}
	if obligation.Parked {
		obligation.DueAt, obligation.Parked = c.Now, false
	}
	obligation.Stirs++
	c.Books.PutObligation(obligation)
}
