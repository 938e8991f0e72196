package outcome

import (
	"cmp"
	"time"

	"github.com/pippa-runtime/pippa/messages"
)

// Failing reports whether the job is not paused, and its last run that did any work failed or was blocked.
func Failing(record messages.JobRecord) bool {
	return !record.Job.Paused && record.Worked != nil && record.Worked.Status.Failure()
}

// FailingSince is when the job's present row of failed or blocked runs began, or zero if there is none.
// A record from before that was kept knows only the last of them.
func FailingSince(record messages.JobRecord) time.Time {
	if record.Worked == nil || !record.Worked.Status.Failure() {
		return time.Time{}
	}
	return cmp.Or(record.FailingSince, record.Worked.EndedAt)
}

// Remember returns the job's record as it is after a judged and gated run.
func Remember(record messages.JobRecord, run messages.Run) messages.JobRecord {
	record.Last = &messages.RunBrief{ID: run.ID, Status: run.Status, Summary: run.Summary, EndedAt: run.EndedAt}
	if run.Gate == messages.GateRetrying {
		// Nobody is told of this try, so the next must see all that it saw, its new drafts included.
		return record
	}
	record.FailingSince = FailingSince(record)
	if run.Status == messages.Noop && record.Worked != nil && record.Worked.Status.Failure() {
		record.Worked = record.Last
	}
	if !skippedByEngine(run) {
		record.Worked = record.Last
		record.Unknowns++
		if !countsAsUnknown(run) {
			record.Unknowns = 0
		}
	}
	record.FailingSince = FailingSince(record)
	if run.Status.Recovers() {
		record.Failing = false
	} else if run.Gate == messages.GateOpen && run.Status.Failure() {
		record.Failing = true
	}
	if run.Receipt != nil {
		record.AnswersRead = max(record.AnswersRead, run.AnswersThrough)
	}
	if run.Queue != nil && run.Queue.Compared() {
		record.Baseline = &messages.Baseline{Queue: run.Definition.Queue, Drafts: run.Queue.After.Drafts}
	}
	return record
}

// countsAsUnknown reports whether the run counts towards the warning of unknown outcomes.
// One that only lacks a receipt does not, if it was never asked for one.
func countsAsUnknown(run messages.Run) bool {
	unasked := run.Receipt != nil && run.Receipt.State == messages.ReceiptMissing && !Eligible(*run.Definition)
	return run.Status == messages.Unknown && (!unasked || run.Queue != nil && !run.Queue.Compared())
}

// CarriedSnapshot returns the first snapshot of a job's next run if an earlier run has left one, or else nil.
func CarriedSnapshot(record messages.JobRecord) *messages.QueueCheck {
	baseline := record.Baseline
	if baseline == nil || !baseline.Owed || baseline.Queue != record.Job.Queue {
		return nil
	}
	return &messages.QueueCheck{Before: messages.Snapshot{Drafts: baseline.Drafts}, Carried: true}
}

// BaselineAhead is what to store ahead of a run's work, given its first
// snapshot. If the queue has never been read, every draft will count as new:
// one line too many is better than drafts that nobody hears of.
func BaselineAhead(last *messages.Baseline, queue string, before messages.Snapshot) *messages.Baseline {
	baseline := &messages.Baseline{Queue: queue, Owed: true}
	if before.Error == "" {
		baseline.Drafts = before.Drafts
	} else if last != nil && last.Queue == queue {
		baseline.Drafts = last.Drafts
	}
	return baseline
}
