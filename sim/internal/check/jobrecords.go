package check

import (
	"slices"
	"time"

	"github.com/pippa-runtime/pippa/messages"
)

// The invariants about what the scheduler's records say.
const (
	JobRemembers   Invariant = "job-remembers"
	RunRecordTrue  Invariant = "run-record-true"
	AddressHolds   Invariant = "address-holds"
	NothingLeft    Invariant = "nothing-left-behind"
	RunIsTold      Invariant = "run-is-told"
	JobCreatedOnce Invariant = "job-created-once"
)

// worryingUnknowns is how many unknown outcomes in a row list a job in "Needs you".
const worryingUnknowns = 3

// memory is what a job's record must say of its runs. It lasts while the job is away from the file.
type memory struct {
	record messages.JobRecord
	away   bool

	last, worked messages.RunID
	failingSince time.Time
	unknowns     int
	// deliveries holds those that its hook has acknowledged, by their sender's id.
	deliveries map[string]messages.SeenDelivery
}

type jobRecords struct {
	memories  map[messages.JobID]*memory
	pingTexts map[messages.JobID]bool
	inputs    map[messages.TriggerID]bool
	// rotated holds the jobs for which the owner has asked for a new address.
	rotated   map[messages.JobID]bool
	successes int
}

func newJobRecords() jobRecords {
	return jobRecords{
		memories: map[messages.JobID]*memory{}, pingTexts: map[messages.JobID]bool{},
		inputs: map[messages.TriggerID]bool{}, rotated: map[messages.JobID]bool{},
	}
}

// checkJobRecords reads a commit in its order, once its runs and triggers are in the books.
func (c *Checker) checkJobRecords(changes []messages.Change) {
	var touched, removed []messages.JobID
	var dropped []messages.TriggerID
	for _, change := range changes {
		switch record := change.Record.(type) {
		case messages.JobRecord:
			touched = append(touched, record.Job.ID)
			c.takeJobRecord(record, change.Deleted)
			if change.Deleted && record.Home == messages.InStore {
				removed = append(removed, record.Job.ID)
			}
		case messages.Run:
			if kept := c.memories[record.Job]; kept != nil && record.State == messages.RunReporting && c.runs[record.ID].decided == c.commits {
				touched = append(touched, record.Job)
				kept.remember(record)
			}
		case messages.PingText:
			c.pingTexts[record.Job] = !change.Deleted
		case messages.TriggerInput:
			c.inputs[record.ID] = !change.Deleted
		case messages.Trigger:
			if change.Deleted {
				dropped = append(dropped, record.TriggerID)
			}
		}
	}
	for _, id := range touched {
		c.checkMemory(c.memories[id])
	}
	c.checkLeftovers(removed, dropped)
}

func (c *Checker) takeJobRecord(record messages.JobRecord, removed bool) {
	id := record.Job.ID
	kept := c.memories[id]
	switch {
	case removed && record.Home == messages.InStore:
		delete(c.memories, id)
		return
	case removed:
		kept.away = true
		return
	case kept == nil || kept.away && (record.Home != kept.record.Home || !record.CreatedAt.Equal(kept.record.CreatedAt)):
		c.checkNewJob(record)
		kept = &memory{record: record, deliveries: map[string]messages.SeenDelivery{}}
		c.memories[id] = kept
	}
	c.checkAddress(kept.record, record)
	kept.record, kept.away = record, false
}

func (c *Checker) checkNewJob(record messages.JobRecord) {
	if !c.about(record.CreatedAt, 0) {
		c.Fail(JobRemembers, "%s is new, and says that it was made at %s", record.Job.ID, stamp(record.CreatedAt))
	}
	if record.Request == "" {
		return
	}
	for _, other := range c.jobOrder {
		if kept := c.memories[other.ID]; kept != nil && kept.record.Request == record.Request {
			c.Fail(JobCreatedOnce, "one request made both %s and %s", other.ID, record.Job.ID)
		}
	}
}

// checkAddress lets an address change only with its kind, or when the owner asks.
func (c *Checker) checkAddress(was, now messages.JobRecord) {
	if wanted := now.Job.Hook || now.Job.Expect; wanted != (now.Token != "") {
		c.Fail(AddressHolds, "%s should have an address: %t, and has one: %t", now.Job.ID, wanted, !wanted)
	}
	if was.Token == "" || now.Token == "" {
		return
	}
	switch sameKind := was.Job.Hook == now.Job.Hook; {
	case !sameKind && was.Token == now.Token:
		c.Fail(AddressHolds, "the address of %s serves both for its hook and for its pings", now.Job.ID)
	case sameKind && was.Token != now.Token && !c.rotated[now.Job.ID]:
		c.Fail(AddressHolds, "%s has a new address, which nobody asked for", now.Job.ID)
	}
}

func (m *memory) remember(ended messages.Run) {
	m.last = ended.ID
	didNothing := ended.Receipt == nil && (ended.Status == "skipped" || ended.Status == "noop")
	// A look that finds no change still ends a row of failures.
	if !ended.RetryAt.IsZero() || didNothing && (ended.Status != "noop" || m.failingSince.IsZero()) {
		return
	}
	m.worked = ended.ID
	if !isFailure(ended.Status) {
		m.failingSince = time.Time{}
	} else if m.failingSince.IsZero() {
		m.failingSince = ended.EndedAt
	}
	unasked := ended.Receipt != nil && ended.Receipt.State == messages.ReceiptMissing && !eligible(*ended.Definition)
	switch {
	case didNothing:
	case ended.Status == "unknown" && (!unasked || ended.Queue != nil && !ended.Queue.Compared()):
		m.unknowns++
	default:
		m.unknowns = 0
	}
}

func (c *Checker) checkMemory(kept *memory) {
	if kept == nil || kept.away {
		return
	}
	record := kept.record
	if !c.briefs(record.Last, kept.last) || !c.briefs(record.Worked, kept.worked) {
		c.Fail(JobRemembers, "%s last ran as %q and last worked as %q, and its record says %+v and %+v", record.Job.ID, kept.last, kept.worked, record.Last, record.Worked)
	}
	if record.Unknowns != kept.unknowns || !record.FailingSince.Equal(kept.failingSince) {
		c.Fail(JobRemembers, "%s has %d unknowns in a row and fails since %s, and its record says %d and %s",
			record.Job.ID, kept.unknowns, stamp(kept.failingSince), record.Unknowns, stamp(record.FailingSince))
	}
}

// briefs reports whether the brief is true of the run, or both are missing.
func (c *Checker) briefs(brief *messages.RunBrief, id messages.RunID) bool {
	ended := c.runs[id]
	if brief == nil || ended == nil {
		return brief == nil && ended == nil
	}
	return brief.ID == id && brief.Status == ended.Status && brief.Summary == ended.Summary && brief.EndedAt.Equal(ended.EndedAt)
}

func (c *Checker) checkLeftovers(removed []messages.JobID, dropped []messages.TriggerID) {
	for _, id := range removed {
		_, watched := c.baselines[id]
		owed := slices.ContainsFunc(c.stillOwed, func(owed *owedRun) bool { return owed.Job == id && owed.born < c.commits })
		if watched || owed || c.pingTexts[id] {
			c.Fail(NothingLeft, "%s was removed, and leaves a baseline: %t, a trigger: %t, the text of pings: %t", id, watched, owed, c.pingTexts[id])
		}
	}
	for _, id := range dropped {
		if c.inputs[id] {
			c.Fail(NothingLeft, "%s is gone, and its input is still kept", id)
		}
		delete(c.inputs, id)
	}
}

// NextRunShown checks the next run that the owner is shown against the job's calendar.
func (c *Checker) NextRunShown(id messages.JobID, next time.Time) {
	shown, now := c.jobs[id], c.kernel.Now()
	if shown.calendar == nil || shown.Retries > 0 || c.steppedAt != 0 || c.kernel.Elapsed() <= c.steadySince {
		return
	}
	var want time.Time
	if slots := shown.calendar.between(now, now.Add(soonEnough)); len(slots) > 0 && !shown.Paused {
		want = slots[0]
	}
	if !next.Equal(want) && (!want.IsZero() || !next.After(now.Add(soonEnough))) {
		c.Fail(SlotsAccounted, "the next run of %s is shown as %s, and its next slot is %s", id, stamp(next), stamp(want))
	}
}
