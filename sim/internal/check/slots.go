package check

import (
	"cmp"
	"reflect"
	"slices"
	"time"

	"github.com/pippa-runtime/pippa/messages"
)

const (
	// lateness is how long a steady node may take over a slot: it looks at the clock every 30 s.
	lateness       = time.Minute
	defaultCatchUp = time.Hour
	keptAway       = 7 * 24 * time.Hour
)

type job struct {
	messages.Job
	drafts
	pause
	defined bool
	born    int
	created time.Time
	zone    string

	anchor time.Time
	// calendar is nil for a schedule whose slots this package cannot work out.
	calendar calendar
	audited  time.Time
	claimed  map[int64]messages.RunID
	missed   [][2]time.Time

	pausedInFile bool
	// before is the job as it was when it left the file, at leftAt.
	before *job
	leftAt time.Time
}

func (j *job) giveUp(entry messages.Run) {
	delete(j.claimed, entry.ScheduledAt.UnixNano())
	j.missed = append(j.missed, [2]time.Time{cmp.Or(entry.MissedFrom, entry.ScheduledAt), entry.ScheduledAt})
}

func (j *job) accounted(slot time.Time) bool {
	return j.claimed[slot.UnixNano()] != "" ||
		slices.ContainsFunc(j.missed, func(span [2]time.Time) bool { return !slot.Before(span[0]) && !slot.After(span[1]) })
}

func (c *Checker) checkJob(record messages.JobRecord, removed bool) {
	known := c.jobs[record.Job.ID]
	if known == nil {
		known = &job{claimed: map[int64]messages.RunID{}}
		c.jobs[record.Job.ID], c.jobOrder = known, append(c.jobOrder, known)
	}
	if removed || !reflect.DeepEqual(known.Job, record.Job) {
		c.noteExpecting(record.Job.ID)
	}
	if removed {
		before := *known
		*known = job{claimed: known.claimed, Job: messages.Job{ID: known.ID}}
		if record.Home == messages.InFile {
			known.before, known.leftAt = &before, c.kernel.Now()
		}
		return
	}
	if known.before != nil {
		c.checkReturn(known, record)
	}
	zone := cmp.Or(record.Job.Timezone, c.settings().Zone.String())
	moved := known.Schedule != record.Job.Schedule || known.zone != zone || known.Paused && !record.Job.Paused || known.Expect != record.Job.Expect
	c.followPause(known, record, moved && known.zone == zone)
	// An interval counts from the last ping.
	if !record.Anchor.Equal(known.anchor) {
		c.checkAnchor(known, record, moved || known.Expect)
	}
	if moved || !record.Anchor.Equal(known.anchor) {
		known.anchor, known.audited, known.zone = record.Anchor, record.Anchor, zone
		known.calendar = readSchedule(record.Job.Schedule, zone, record.Anchor)
	}
	if !known.defined || known.Queue != record.Job.Queue {
		known.born, known.drafts = c.commits, drafts{stirred: true}
	}
	known.defined, known.created = true, record.CreatedAt
	known.Job, known.seen, known.pausedInFile = record.Job, record.Baseline != nil, record.PausedInFile
}

// checkReturn takes up the books of a job that is back in the file within a week, so that its slots must count as before.
func (c *Checker) checkReturn(known *job, record messages.JobRecord) {
	before := known.before
	known.before = nil
	if record.Home != messages.InFile || c.kernel.Now().Sub(known.leftAt) > keptAway {
		return
	}
	if record.PausedInFile == before.pausedInFile && record.Job.Paused != before.Paused {
		c.Fail(SlotsAccounted, "%s came back to the file, and has forgotten whether it was paused", known.ID)
	}
	*known = *before
	// Its queue was not watched meanwhile.
	known.born, known.drafts = c.commits, drafts{stirred: true, backlog: true}
}

func (c *Checker) checkAnchor(was *job, record messages.JobRecord, moved bool) {
	now := c.kernel.Now()
	switch {
	case !moved && was.Paused == record.Job.Paused && !was.anchor.After(now):
		c.Fail(SlotsAccounted, "the slots of %s count from a new instant, and its schedule did not change", was.ID)
	case now.Sub(record.Anchor).Abs() > lateness:
		c.Fail(SlotsAccounted, "the slots of %s count from %s, which is not when it changed", record.Job.ID, stamp(record.Anchor))
	}
}

func stamp(at time.Time) string { return at.UTC().Format(time.RFC3339) }

// checkClaims takes the runs that one commit made.
func (c *Checker) checkClaims(fresh []*run) {
	for _, entry := range fresh {
		claimant := c.jobs[entry.Job]
		switch {
		case claimant == nil:
			c.Fail(SlotOnce, "%s belongs to %s, which is no job", entry.ID, entry.Job)
		case entry.WhilePaused > 0:
			c.checkPausedEntry(claimant, entry)
		case claimant.Expect:
			c.checkPingRun(claimant, entry)
		case entry.Manual, entry.Trigger != "":
		case entry.State == messages.RunMissed:
			c.checkMissed(claimant, entry, fresh)
			claimant.missed = append(claimant.missed, [2]time.Time{entry.MissedFrom, entry.ScheduledAt})
		default:
			c.checkClaim(claimant, entry)
			claimant.claimed[entry.ScheduledAt.UnixNano()] = entry.ID
		}
	}
}

// judged reports whether the job's slots are known. Those settled in the very
// commit that changes its schedule belong to the old one.
func (j *job) judged(slot time.Time) bool { return j.calendar != nil && slot.After(j.anchor) }

func (j *job) tooLate(late time.Duration) bool {
	if _, once := j.calendar.(oneTime); once {
		return false
	}
	if j.CatchUp == nil {
		return late > defaultCatchUp
	}
	return late > j.CatchUp.Std()
}

func (c *Checker) checkClaim(claimant *job, entry *run) {
	slot := entry.ScheduledAt
	late := c.kernel.Now().Sub(slot)
	switch earlier := claimant.claimed[slot.UnixNano()]; {
	case earlier != "":
		c.Fail(SlotOnce, "%s and %s both have the %s slot of %s", earlier, entry.ID, stamp(slot), entry.Job)
	case late < 0:
		c.Fail(SlotOnce, "%s of %s fired before its slot, %s", entry.ID, entry.Job, stamp(slot))
	case !claimant.judged(slot):
		if claimant.calendar != nil && c.kernel.Now().Sub(claimant.anchor) > 0 {
			c.Fail(SlotOnce, "%s of %s has a slot from before its schedule began, %s", entry.ID, entry.Job, stamp(slot))
		}
	case len(claimant.calendar.between(slot.Add(-1), slot)) == 0:
		c.Fail(SlotOnce, "%s of %s fired for %s, which is no slot of %q", entry.ID, entry.Job, stamp(slot), claimant.Schedule)
	case late > lateness && claimant.tooLate(late):
		c.Fail(SlotsAccounted, "%s of %s fired %s late, which is past its catch_up", entry.ID, entry.Job, late)
	}
}

func (c *Checker) checkMissed(claimant *job, entry *run, fresh []*run) {
	if !claimant.judged(entry.MissedFrom) {
		return
	}
	slots := claimant.calendar.between(entry.MissedFrom.Add(-1), entry.ScheduledAt)
	unclaimed := 0
	for _, slot := range slots {
		if !claimant.accounted(slot) {
			unclaimed++
		}
	}
	if entry.Missed < unclaimed || entry.Missed > len(slots) {
		c.Fail(SlotsAccounted, "%s of %s counts %d missed slots, and there were %d", entry.ID, entry.Job, entry.Missed, unclaimed)
	}
	now := c.kernel.Now()
	newest := len(claimant.calendar.between(entry.ScheduledAt, now)) == 0
	caughtUp := slices.ContainsFunc(fresh, func(r *run) bool { return r.Job == entry.Job && r.State != messages.RunMissed })
	if newest && !caughtUp && !claimant.tooLate(now.Sub(entry.ScheduledAt)) {
		c.Fail(SlotsAccounted, "%s of %s is missed, and its slot is within catch_up", entry.ID, entry.Job)
	}
}

// Audit checks that every slot has been run, skipped or recorded as missed,
// if the node has had the time. It reports whether it had.
func (c *Checker) Audit() bool {
	if c.kernel.Elapsed() < c.steadySince+lateness {
		return false
	}
	c.auditDeadlines()
	through := c.kernel.Now().Add(-lateness)
	for _, audited := range c.jobOrder {
		c.auditPause(audited)
		if audited.calendar == nil || audited.Paused || !through.After(audited.audited) {
			continue
		}
		if audited.Expect {
			c.auditSilence(audited, through)
			continue
		}
		// A one-time job always runs, so its slot waits for a run that was started by hand. Any slot waits for a run that was cut off.
		_, once := audited.calendar.(oneTime)
		if slices.ContainsFunc(c.liveRuns, func(r *run) bool {
			return r.Job == audited.ID && (once || r.startedIn > 0 && r.startedIn <= c.upsetAfter)
		}) {
			continue
		}
		for _, slot := range audited.calendar.between(audited.audited, through) {
			if !audited.accounted(slot) {
				c.Fail(SlotsAccounted, "the %s slot of %s was neither run, skipped nor recorded as missed", stamp(slot), audited.ID)
			}
		}
		audited.audited = through
	}
	for _, wanted := range c.settings().Jobs {
		if c.jobs[wanted.ID] == nil || !c.jobs[wanted.ID].defined {
			c.Fail(SlotsAccounted, "the config has the job %s, and the scheduler does not", wanted.ID)
		}
	}
	return true
}
