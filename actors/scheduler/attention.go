package scheduler

import (
	"github.com/pippa-runtime/pippa/internal/rules/outcome"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

// listUnknowns keeps a job in "Needs you" while its outcomes keep being unknown, and reports whether this run put it there.
func listUnknowns(b *persistence.Batch, record messages.JobRecord, before int, run messages.RunID) bool {
	source, worried := record.Job.ID.UnknownsSource(), before >= outcome.WorryingUnknowns
	if record.Unknowns < outcome.WorryingUnknowns {
		if worried {
			b.Hand(messages.Recovery{Source: source, All: true}.Handover())
		}
		return false
	}
	// A store of format 1 can hold a row of unknowns that has no item.
	if worried && (record.Unknowns == before || persistence.AwaitsRecovery(b, source)) {
		return false
	}
	b.Hand(outcome.UnknownsReport(record.Job, run).Handover())
	return true
}

// closeItemsOf ends what a job that is being removed has in "Needs you". No run will clear it, or read an answer.
// Its past recoveries go too, or a new job of that id would start out flapping.
func closeItemsOf(b *persistence.Batch, record messages.JobRecord) {
	id := record.Job.ID
	if record.Failing || persistence.AwaitsRecovery(b, id.Source()) || persistence.Flaps.Has(b, id.Source()) {
		b.Hand(messages.Recovery{Source: id.Source(), All: true, Closure: messages.ClosedJobRemoved}.Handover())
	}
	if record.Unknowns >= outcome.WorryingUnknowns {
		b.Hand(messages.Recovery{Source: id.UnknownsSource(), All: true, Closure: messages.ClosedJobRemoved}.Handover())
	}
}
