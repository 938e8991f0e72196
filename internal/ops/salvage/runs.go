package salvage

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

// lostRuns only counts: runs are numbered with no gaps, and never deleted.
func (m *mender) lostRuns() {
	var previous messages.Run
	number := func(run messages.Run) int {
		n, _ := strconv.Atoi(strings.TrimPrefix(string(run.ID), "run-"))
		return n
	}
	for run := range persistence.Runs.Scan(m, everything) {
		if lost := number(run) - number(previous) - 1; lost > 0 {
			m.note("runs are lost", lost, previous.ScheduledAt, run.ScheduledAt)
		}
		previous = run
	}
}

// slots passes over every slot until now, since the claim on any of them may be lost.
func (m *mender) slots() {
	for record := range persistence.Jobs.Scan(m, everything) {
		if record.Cursor.Before(m.now) {
			m.note("jobs will not run any slot of this time, reminders included, since it may have run", 1, record.Cursor, m.now)
			record.Cursor = m.now
			persistence.Jobs.Put(m.Batch, record)
		}
	}
}

// unfinishedRuns ends even those that wait, because their start may be what was lost.
func (m *mender) unfinishedRuns() {
	for run := range persistence.LiveRuns.Scan(m, everything) {
		run.State, run.Status, run.EndedAt = messages.RunSkipped, messages.Skipped, m.now
		run.Summary = "whether it ran was lost when the store was damaged"
		persistence.Runs.Put(m.Batch, run)
		m.note("runs had no outcome, and are marked skipped", 1, run.ScheduledAt)
	}
}

// carried returns the run whose outcome a hand-over holds, and the part of that which is for the owner.
func carried(handover messages.Handover) (messages.RunID, *messages.Report) {
	switch {
	case handover.Result != nil:
		return handover.Result.Run, handover.Result.Report
	case handover.Report != nil:
		return handover.Report.Run, handover.Report
	case handover.Recovery != nil:
		return handover.Recovery.Run, nil
	default:
		return "", nil
	}
}

// handovers leaves exactly one for each run whose outcome is on its way.
func (m *mender) handovers() {
	taken := map[messages.RunID]bool{}
	var orphans []messages.Report
	keep := func(handover messages.Handover) bool {
		id, report := carried(handover)
		if id == "" || taken[id] {
			// A turn that is handed over may have run already.
			return id == "" && handover.Turn == nil
		}
		taken[id] = true
		state := persistence.Runs.GetOrZero(m, id).State
		if report != nil && state != messages.RunReporting && state != messages.RunDone {
			report.Run = ""
			orphans = append(orphans, *report)
		}
		return state == messages.RunReporting
	}
	dropUnless(m, persistence.Handovers, keep)
	dropUnless(m, persistence.SetAside, func(aside messages.SetAside) bool { return keep(aside.Handover) })
	for _, report := range orphans {
		m.Hand(report.Handover())
	}
	for run := range persistence.Runs.Scan(m, everything) {
		untold := run.Gate == messages.GateOpen && run.Telling == ""
		if run.State == messages.RunReporting && !taken[run.ID] || run.State == messages.RunDone && untold {
			m.finishRun(run, untold)
		}
	}
}

// finishRun would rather tell the owner twice than never.
func (m *mender) finishRun(run messages.Run, untold bool) {
	run.State = messages.RunDone
	if untold {
		run.State = messages.RunReporting
		m.Hand(messages.Report{
			Source: run.Job.Source(), Name: cmp.Or(run.Definition, &messages.Job{}).Name, Status: run.Status, Summary: run.Summary,
			Link: run.Job.Page(run.ID), Job: run.Job, Run: run.ID,
		}.Handover())
		m.note("outcomes may never have reached Master Chief, and will be told", 1, run.EndedAt)
	}
	persistence.Runs.Put(m.Batch, run)
}

func (m *mender) runs() {
	for run := range persistence.Runs.Scan(m, everything) {
		lostItem := run.Attention != "" && !persistence.Attention.Has(m, run.Attention)
		lostOutput := run.LastSeq > 0 && !persistence.Rows.Has(m, run.Job.Conversation(), run.LastSeq)
		if lostItem {
			run.Attention = ""
			m.note("runs have lost their attention item", 1, run.EndedAt)
		}
		if lostOutput {
			run.FirstSeq, run.LastSeq = 0, 0
			m.note("runs have lost their output", 1, run.EndedAt)
		}
		if lostItem || lostOutput {
			persistence.Runs.Put(m.Batch, run)
		}
	}
	dropUnless(m, persistence.Expiries, func(expiry messages.Expiry) bool {
		state := persistence.Runs.GetOrZero(m, expiry.Run).State
		return state == messages.RunDone || state == messages.RunReporting
	})
}

func (m *mender) outbox() {
	for delivery := range persistence.UnsentDeliveries.Scan(m, everything) {
		if !persistence.DeliveryBodies.Has(m, delivery.ID) {
			persistence.DeliveryBodies.Put(m.Batch, messages.DeliveryBody{ID: delivery.ID, Text: delivery.Preview + "\n\n" + lostText})
			delivery.PartsSent, delivery.Parts = 0, 0
			persistence.Outbox.Put(m.Batch, delivery)
			m.note("unsent messages have lost all but their start", 1, delivery.QueuedAt)
		}
	}
	dropUnless(m, persistence.DeliveryBodies, func(body messages.DeliveryBody) bool {
		delivery, found := persistence.Outbox.Get(m, body.ID)
		return found && delivery.State != messages.DeliverySent
	})
	dropUnless(m, persistence.DeliveryRefs, func(ref messages.DeliveryRef) bool { return persistence.Outbox.Has(m, ref.Delivery) })
}
