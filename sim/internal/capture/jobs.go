package capture

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/pippa-runtime/pippa/internal/config/yamlfile"
	"github.com/pippa-runtime/pippa/internal/rules/schedule"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/sim/internal/script"
)

// offBeat is how far a real slot may be from the replay's before the replay's interval is put in step.
const offBeat = 50 * time.Millisecond

// listedJobs is how many ids an error names.
const listedJobs = 20

// record is the job's own, or the one that it had when it left the file. It is zero for any other that was removed.
func (c *capture) record(id messages.JobID) messages.JobRecord {
	if record, found := c.jobs[id]; found {
		return record
	}
	return c.removed[id].Record
}

func (c *capture) chooseJobs() error {
	after := map[messages.JobID]messages.JobID{}
	for id, record := range c.jobs {
		if !record.CreatedAt.After(c.end) {
			after[id] = record.Job.After
		}
	}
	for _, run := range c.runs {
		if run.Definition != nil && c.within(run.ScheduledAt) {
			after[run.Job] = cmp.Or(run.Definition.After, after[run.Job])
		}
	}
	wanted := c.Jobs
	if len(wanted) == 0 {
		wanted = sortedKeys(after)
	}
	c.chosen = map[messages.JobID]bool{}
	for _, id := range wanted {
		id = messages.JobID(strings.TrimPrefix(strings.ToLower(strings.TrimSpace(string(id))), string(messages.JobID("").Source())))
		if _, known := after[id]; !known {
			ids := sortedKeys(after)
			return fmt.Errorf("the export has no job %.60q in that time; it has %d, such as %v", id, len(ids), ids[:min(len(ids), listedJobs)])
		}
		for _, known := after[id]; known && !c.chosen[id]; _, known = after[id] {
			c.chosen[id], id = true, after[id]
		}
	}
	return nil
}

// definition is the job as the scenario has it. A field of text is left out unless it is named here.
func (c *capture) definition(job messages.Job) messages.Job {
	shown := job
	for _, field := range messages.JobFields() {
		if field.Kind != messages.FieldSwitch && field.Kind != messages.FieldNumber && field.Kind != messages.FieldDuration {
			field.In(&shown).SetZero()
		}
	}
	shown.ID, shown.Name, shown.Paused = c.job(job.ID), c.numbered("name", job.Name), false
	shown.Schedule, shown.Timezone = job.Schedule, job.Timezone
	shown.Notify, shown.NotifyOn, shown.ChiefReport = job.Notify, job.NotifyOn, job.ChiefReport
	shown.Prompt, shown.Remind = c.numbered("prompt", job.Prompt), c.numbered("reminder", job.Remind)
	shown.Command, shown.Precheck, shown.Watch = c.numbered("command", job.Command), c.numbered("precheck", job.Precheck), c.numbered("watch", job.Watch)
	shown.App = string(c.sender("app", messages.Sender(job.App)))
	shown.Queue, shown.Model = c.aliased(OfQueue, job.Queue), c.aliased(OfModel, job.Model)
	// A job of the file can follow only another of the file.
	if c.chosen[job.After] && (c.record(job.ID).Home != messages.InFile || c.record(job.After).Home == messages.InFile) {
		shown.After = c.job(job.After)
	} else if job.After != "" {
		shown.Hook = true
	}
	return shown
}

// changes lists the id, and the fields that differ from what they were. One that is gone is null.
func changes(was, job messages.Job) yamlfile.Node {
	fields := script.Mapping("")
	for _, field := range messages.JobFields() {
		switch value := field.In(&job); {
		case field.Name != "id" && reflect.DeepEqual(value.Interface(), field.In(&was).Interface()):
		case value.IsZero():
			fields.Children = append(fields.Children, yamlfile.Node{Key: field.Name})
		default:
			fields.Children = append(fields.Children, script.Keyed(field.Name, script.Encode(value.Interface())))
		}
	}
	return fields
}

func (c *capture) addJobs() {
	runs := map[messages.JobID][]messages.Run{}
	for _, run := range c.runs {
		if c.within(run.ScheduledAt) || run.WhilePaused > 0 && run.EndedAt.After(c.begin) && run.MissedFrom.Before(c.end) {
			runs[run.Job] = append(runs[run.Job], run)
		}
	}
	ids := sortedKeys(c.chosen)
	// Intervals that began together are a few microseconds apart, in the order of the file.
	began := func(id messages.JobID) time.Time {
		if record := c.record(id); strings.HasPrefix(record.Timing, "every ") {
			return record.CreatedAt
		}
		return time.Time{}
	}
	c.rank(slices.SortedStableFunc(slices.Values(ids), func(a, b messages.JobID) int { return began(a).Compare(began(b)) }))
	// A job is added after the one that it follows.
	slices.SortStableFunc(ids, func(a, b messages.JobID) int { return c.record(a).CreatedAt.Compare(c.record(b).CreatedAt) })
	for _, id := range ids {
		life := &jobLife{capture: c, id: c.job(id), record: c.record(id)}
		if life.start(runs[id]) {
			for _, run := range runs[id] {
				life.follow(run)
			}
			life.finish()
		}
	}
	for _, waiting := range c.triggers {
		if c.chosen[waiting.Job] && waiting.Trigger == messages.ByHook && waiting.Retry == 0 && !slices.ContainsFunc(runs[waiting.Job],
			func(run messages.Run) bool { return run.TriggerID == waiting.TriggerID }) {
			c.do(waiting.At, script.Action{Hook: &script.Hook{Job: c.job(waiting.Job)}})
		}
	}
}

// jobLife works out from a job's runs when it was added, edited, paused and removed. A node does not record those times.
type jobLife struct {
	*capture
	id     messages.JobID
	record messages.JobRecord

	// current is the replay's definition, with its slots and the time that they count from.
	current messages.Job
	slots   schedule.Schedule
	anchor  time.Time
	// lastSlot and lastEnd are those of the runs so far.
	lastSlot, lastEnd time.Time
}

func (l *jobLife) define(job messages.Job) {
	l.current, l.defined = job, append(l.defined, job)
	if slots, err := schedule.Of(job, l.zone); err == nil {
		l.slots = slots
	} else {
		l.unreadable = cmp.Or(l.unreadable, fmt.Errorf("a job of the export cannot be scheduled: %w", err))
	}
}

// period is zero unless the job runs at an interval.
func (l *jobLife) period() time.Duration {
	if !l.slots.IsInterval() {
		return 0
	}
	return l.slots.Next(l.begin, l.begin).Sub(l.begin)
}

// start adds the job, and reports false for a one-time job whose time had passed.
func (l *jobLife) start(runs []messages.Run) bool {
	first := l.record.Job
	if at := slices.IndexFunc(runs, func(run messages.Run) bool { return run.Definition != nil }); at >= 0 {
		first = *runs[at].Definition
	}
	l.define(l.definition(first))
	if l.unreadable != nil {
		return false
	}
	born := l.record.CreatedAt
	if len(runs) > 0 && (born.IsZero() || born.After(runs[0].ScheduledAt)) {
		born = runs[0].ScheduledAt.Add(-grain)
		if runs[0].HasSlot() {
			born = runs[0].ScheduledAt.Add(-max(l.period(), grain))
		}
	}
	born = latest(born, l.begin)
	if at, once := l.slots.Once(); once && !at.After(born) && len(runs) == 0 {
		return false
	}
	l.anchor, l.lastSlot, l.lastEnd = born, born, born
	shown := l.current
	shown.Paused = l.record.Job.Paused && !slices.ContainsFunc(runs, func(run messages.Run) bool { return !run.Manual })
	if l.record.Home != messages.InFile {
		l.do(born, script.Action{AddJob: changes(messages.Job{}, shown)})
		return true
	}
	if born.Sub(l.begin) > offBeat && !shown.Paused {
		// It joined the file later.
		shown.Paused = true
		l.do(born, script.Action{ResumeJob: l.id})
	}
	l.fileJobs = append(l.fileJobs, changes(messages.Job{}, shown))
	return true
}

// beforeNextSlot is the last moment, up to the limit, at which the job could have changed with no further slot of its old schedule.
func (l *jobLife) beforeNextSlot(limit time.Time) time.Time {
	if next := l.slots.Next(l.lastSlot.Add(offBeat), l.anchor); !next.IsZero() {
		limit = earliest(limit, next)
	}
	return latest(limit.Add(-grain), l.begin)
}

func (l *jobLife) afterLastRun() time.Time { return l.beforeNextSlot(l.lastEnd.Add(2 * grain)) }

func (l *jobLife) follow(run messages.Run) {
	if run.WhilePaused > 0 {
		l.do(l.afterLastRun(), script.Action{PauseJob: l.id})
		l.do(run.EndedAt, script.Action{ResumeJob: l.id})
		l.anchor, l.lastSlot = run.EndedAt, run.EndedAt
		return
	}
	if run.Definition != nil {
		l.edit(l.definition(*run.Definition), run.ScheduledAt)
	}
	switch {
	case run.Manual:
		l.do(run.ScheduledAt, script.Action{RunJob: l.id})
	case run.Trigger == messages.ByPing:
		l.addPings(l.id, run)
	case run.Retry == 0 && (run.Trigger == messages.ByHook || run.Trigger == messages.ByAfter && l.current.After == ""):
		l.do(run.ScheduledAt, script.Action{Hook: &script.Hook{Job: l.id}})
	case run.HasSlot():
		l.keepInStep(run)
		l.lastSlot = run.ScheduledAt
	}
	if run.Failure == messages.FailCancelled {
		l.do(run.EndedAt, script.Action{CancelRun: l.id})
	}
	l.lastEnd = latest(l.lastEnd, run.EndedAt)
}

// edit changes the job, if it differs, in time for a run.
func (l *jobLife) edit(job messages.Job, by time.Time) {
	if reflect.DeepEqual(job, l.current) {
		return
	}
	was, at := l.current, latest(by.Add(-grain), l.begin)
	if job.Schedule == was.Schedule && job.Timezone == was.Timezone {
		l.define(job)
	} else {
		at = l.beforeNextSlot(by)
		l.define(job)
		if counted := by.Add(-l.period()); counted.After(l.lastSlot) && counted.Before(at) {
			at = counted
		}
		l.anchor, l.lastSlot = at, at
	}
	l.do(at, script.Action{EditJob: changes(was, job)})
}

// keepInStep makes an interval count from where the real one did.
func (l *jobLife) keepInStep(run messages.Run) {
	period, slot := l.period(), run.ScheduledAt
	if period == 0 || l.current.Expect || l.slots.Next(slot.Add(-offBeat), l.anchor).Sub(slot).Abs() <= offBeat {
		return
	}
	switch counted := cmp.Or(run.MissedFrom, slot).Add(-period); {
	case !counted.Before(l.lastSlot):
		l.do(l.beforeNextSlot(counted.Add(grain)), script.Action{PauseJob: l.id})
		l.do(counted, script.Action{ResumeJob: l.id})
		l.anchor = counted
	case !run.StartedAt.IsZero():
		l.do(slot, script.Action{Slot: l.id})
		l.anchor = slot
	}
}

func (l *jobLife) finish() {
	id := l.record.Job.ID
	_, exists := l.jobs[id]
	switch {
	case !exists && id != "":
		l.do(l.removed[id].At, script.Action{RemoveJob: l.id})
	case !exists && !l.ranLater():
		l.do(l.beforeNextSlot(l.end), script.Action{RemoveJob: l.id})
	case l.ranLater():
	case l.record.Job.Paused:
		l.do(l.afterLastRun(), script.Action{PauseJob: l.id})
	case l.record.Anchor.After(l.lastSlot.Add(offBeat)) && !l.current.Expect:
		// It was resumed or rescheduled, and has had no slot since.
		l.do(l.afterLastRun(), script.Action{PauseJob: l.id})
		if job := l.definition(l.record.Job); !reflect.DeepEqual(job, l.current) {
			l.defined = append(l.defined, job)
			l.do(l.record.Anchor, script.Action{EditJob: changes(l.current, job)})
		}
		l.do(l.record.Anchor, script.Action{ResumeJob: l.id})
	}
}

// ranLater reports whether the job has a run after the scenario's end, so that its last record says nothing about the scenario.
func (l *jobLife) ranLater() bool {
	for _, run := range slices.Backward(l.runs) {
		if !run.ScheduledAt.After(l.end) {
			break
		}
		if !run.Manual && l.job(run.Job) == l.id {
			return true
		}
	}
	return false
}
