package check

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/pippa-runtime/pippa/messages"
)

const (
	flapWindow = 6 * time.Hour
	flapLimit  = 3
	// itemLateness is how long after its time an item may still be waiting.
	itemLateness = 3 * time.Minute
)

// itemLife is the books on floods, snoozes and endings.
type itemLife struct {
	// live lists the open and snoozed items.
	live []messages.AttentionID
	// modelDown marks the turns whose last call found the model down, or its key refused.
	modelDown map[messages.TurnID]bool
	stormLine messages.Seq
	// clearedIn is the commit of each source's last recovery, which may clear several items.
	clearedIn map[messages.Source]int
	// clears holds when each source's recoveries cleared an item, and failedAt when each item last counted a failure.
	clears   map[messages.Source][]time.Time
	failedAt map[messages.AttentionID]time.Time
	reopened map[messages.AttentionID]bool
	// causeGone holds the live items that must end once the hand-overs under way are taken, and why.
	causeGone map[messages.AttentionID]string
	// stranded marks the items whose recovery was set aside, and that nothing will send another for.
	stranded map[messages.AttentionID]bool
	// toList counts the causes that must show in "Needs you" by then, with no line.
	toList   map[messages.Source]int
	unknowns map[messages.JobID]int
}

func newItemLife() itemLife {
	return itemLife{
		modelDown: map[messages.TurnID]bool{}, clears: map[messages.Source][]time.Time{}, failedAt: map[messages.AttentionID]time.Time{},
		clearedIn: map[messages.Source]int{},
		reopened:  map[messages.AttentionID]bool{}, causeGone: map[messages.AttentionID]string{}, stranded: map[messages.AttentionID]bool{},
		toList: map[messages.Source]int{}, unknowns: map[messages.JobID]int{},
	}
}

func isLive(item messages.Attention) bool { return item.State == "open" || item.State == "snoozed" }

func isFailure(status messages.Status) bool { return status == "failed" || status == "blocked" }

func isGood(status messages.Status) bool {
	return status == "success" || status == "noop" || status == "empty"
}

func hasPrefix(source messages.Source, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(string(source), prefix) })
}

// ModelWasDown notes whether a turn's newest call found the model down.
func (c *Checker) ModelWasDown(turn messages.TurnID, down bool) {
	delete(c.modelDown, turn)
	if down {
		c.modelDown[turn] = true
	}
}

// Reopening notes that the owner asks for an item to be reopened.
func (c *Checker) Reopening(id messages.AttentionID) { c.reopened[id] = true }

// checkOpening judges whether a new item should have had a line.
func (c *Checker) checkOpening(item messages.Attention) {
	if hasPrefix(item.Source, "engine:unknowns:", "engine:undelivered:", "engine:config") {
		if item.Seq != 0 {
			c.Fail(NothingElseTold, "%s got a line, and should only be listed", item.Source)
		}
		return
	}
	if item.Source == "engine:storm" {
		if lines := c.stormLines(item.CreatedAt); lines == nil || c.stormLine > lines[0] {
			c.Fail(NoFlood, "a line tells of a storm, and there is none that has not been told")
		}
		c.stormLine = item.Seq
		return
	}
	inStorm := item.Job != "" && isFailure(item.Status) && !c.standsAlone(item) && c.stormLines(item.CreatedAt) != nil
	if inStorm && item.Seq != 0 {
		c.Fail(NoFlood, "%s of %s got a line in a storm", item.Run, item.Job)
	} else if !inStorm && item.Seq == 0 {
		c.Fail(ToldOnce, "%s (%s, %s) got no line, and no storm held it back", item.ID, item.Source, item.Status)
	}
}

// stormLines returns the rows of the newest lines that make a storm, oldest first, or nil if there is none.
func (c *Checker) stormLines(now time.Time) []messages.Seq {
	var lines []messages.Attention
	for _, id := range c.live {
		item := c.items[id]
		age := now.Sub(item.CreatedAt)
		if item.Job != "" && item.Seq != 0 && isFailure(item.Status) && age < time.Hour && age >= -time.Hour {
			lines = append(lines, item)
		}
	}
	limit := c.settings().StormLines
	if limit == 0 || len(lines) < limit {
		return nil
	}
	slices.SortFunc(lines, func(a, b messages.Attention) int {
		return cmp.Or(a.CreatedAt.Compare(b.CreatedAt), cmp.Compare(a.Seq, b.Seq))
	})
	var rows []messages.Seq
	for _, line := range lines[len(lines)-limit:] {
		rows = append(rows, line.Seq)
	}
	return rows
}

// checkStormTold runs once a commit that held an item back has been read whole.
func (c *Checker) checkStormTold(held messages.Attention) {
	if lines := c.stormLines(held.CreatedAt); lines != nil && c.stormLine < lines[0] {
		c.Fail(ToldOnce, "%s was held back, and no line tells of this storm", held.ID)
	}
}

// isOfRemovedJob is true of the last run's item, which comes before the node forgets the job's recoveries.
func (c *Checker) isOfRemovedJob(item messages.Attention) bool {
	return item.Job != "" && (c.jobs[item.Job] == nil || !c.jobs[item.Job].defined)
}

func (c *Checker) checkFlapping(item, was messages.Attention) {
	if !hasPrefix(item.Source, "job:", "app:") || item.Standalone {
		return
	}
	now, clears := item.UpdatedAt, c.clears[item.Source]
	switch {
	case item.Count > was.Count && isFailure(item.Status) && len(item.Overflow) == 0:
		c.failedAt[item.ID] = now
		often := len(clears) >= flapLimit && now.Sub(clears[len(clears)-flapLimit]).Abs() <= flapWindow
		if often && !item.Flapping {
			c.Fail(NoFlood, "%s has cleared and come back %d times within six hours, and is not treated as flapping", item.Source, flapLimit)
		} else if item.Flapping && len(clears) < flapLimit && !c.isOfRemovedJob(item) {
			c.Fail(EndsWithItsCause, "%s is treated as flapping after %d recoveries", item.Source, len(clears))
		}
	case item.State != "cleared" || item.Closure != "recovered":
	case was.Flapping && now.Sub(c.failedAt[item.ID]) < flapWindow && c.kernel.Elapsed() > c.steadySince+flapWindow:
		c.Fail(NoFlood, "%s is flapping, and cleared before it had been good for six hours", item.ID)
	case was.GoneAt.IsZero() && c.clearedIn[item.Source] != c.commits:
		c.clears[item.Source], c.clearedIn[item.Source] = append(clears, now), c.commits
	}
}

// checkCauses wants each thing that folded into an item listed with its count.
func (c *Checker) checkCauses(item messages.Attention) {
	const mostListed = 50
	if item.Count < 2 || len(item.Overflow) > 0 || item.Shared || item.Source == "engine:storm" {
		return
	}
	counted, listed := 0, false
	for _, cause := range item.Causes {
		counted, listed = counted+cause.Count, listed || cause.Summary == item.Summary
	}
	if !listed || counted != item.Count && len(item.Causes) < mostListed {
		c.Fail(ToldOnce, "%s stands for %d outcomes, and its causes list %d or leave out the newest", item.ID, item.Count, counted)
	}
}

// checkSharing judges a job's failure that went to the item of a model's outage.
func (c *Checker) checkSharing(item messages.Attention, batch commit) {
	at := slices.IndexFunc(batch.runs, func(record messages.Run) bool { return record.Attention == item.ID })
	if at < 0 {
		c.Fail(NothingElseTold, "%s counts a failure with no run behind it", item.ID)
		return
	}
	told := c.runs[batch.runs[at].ID]
	if told.Failure != messages.FailNoModel && !c.modelDown[messages.TurnID(told.ID)] {
		c.Fail(ToldOnce, "%s of %s shares the item of a model's outage, and failed for another reason", told.ID, told.Job)
	}
	if !slices.ContainsFunc(item.Causes, func(cause messages.FoldedCause) bool { return cause.Job == told.Job }) {
		c.Fail(ToldOnce, "%s shares %s, which does not list it", told.Job, item.ID)
	}
	for _, id := range c.open[item.Source] {
		if id != item.ID && c.items[id].Key == item.Key {
			c.Fail(NoFlood, "%s and %s are both open about one outage", id, item.ID)
		}
	}
	item.Run = told.ID
	c.checkRunTelling(item, 1, item.Count > 1)
}

func (c *Checker) checkSnooze(item, was messages.Attention, batch commit) {
	if was.State != "snoozed" {
		return
	}
	sent := 0
	for _, handover := range batch.handed {
		if handover.Notice != nil && handover.Notice.Attention == item.ID {
			sent++
		}
	}
	due, grew := !item.UpdatedAt.Before(was.SnoozedUntil), item.Count > was.Count
	switch {
	case item.State != "open":
		if sent > 0 {
			c.Fail(SnoozeHolds, "%s is %s, and sent a message", item.ID, item.State)
		}
	case item.Seq != was.Seq, c.reopened[item.ID] && !grew && sent == 0:
	case !due && (!grew || item.Text == was.Text && !item.Shared):
		c.Fail(SnoozeHolds, "%s came back before its time, with no new cause", item.ID)
	case sent > 1, sent == 0 && c.settings().Channels.Push != "":
		c.Fail(SnoozeHolds, "%s came back with %d messages", item.ID, sent)
	}
}

// noteCauses learns from a commit which causes have gone, and which must be listed.
func (c *Checker) noteCauses(changes []messages.Change) {
	for _, change := range changes {
		switch record := change.Record.(type) {
		case messages.JobRecord:
			c.noteJobCauses(record, change.Deleted)
		case messages.Row:
			c.noteGoodReport(record)
		case messages.Delivery:
			if !change.Deleted && record.Ended() && record.State != messages.DeliverySent {
				c.toList[messages.Source("engine:undelivered:"+record.Notice.Channel)] = 1
			}
		case messages.Item:
			if record.State.Ended() {
				c.gone(record.ID.Source(), "its work has ended")
			}
		case messages.ItemReply:
			if record.Author == messages.Owner {
				c.gone(record.Item.Source(), "the owner has replied")
			}
		case messages.Pace:
			if record.Stall == "" {
				c.gone("engine:coop", "wakes can run")
			}
			if record.Failures == 0 {
				c.gone("engine:coop:wakes", "wakes no longer fail")
			}
		}
	}
}

// noteTurnEnded is apart from noteCauses, because an old turn is written again when its output expires.
func (c *Checker) noteTurnEnded(ended messages.Turn) {
	source := messages.ModelSource(c.settings().RouteOf(ended.TurnSpec))
	// On a slow disk, a failure can be stored between this turn's last step and its commit.
	overtaken := func(id messages.AttentionID) bool {
		return c.kernel.Elapsed() < c.steadySince && !c.items[id].UpdatedAt.Before(ended.StartedAt)
	}
	if ended.State == messages.TurnDone && !slices.ContainsFunc(c.open[source], overtaken) {
		c.gone(source, "the model has answered")
	}
}

func (c *Checker) noteJobCauses(record messages.JobRecord, removed bool) {
	const unknownsListed = 3
	id := record.Job.ID
	if removed {
		c.gone(id.Source(), "its job was removed")
		delete(c.clears, id.Source())
		record.Unknowns = 0
	}
	if record.Unknowns == 0 {
		c.gone(id.UnknownsSource(), "its job's outcomes are known again, or the job was removed")
	} else if record.Unknowns == unknownsListed && c.unknowns[id] != unknownsListed {
		c.toList[id.UnknownsSource()] = c.tellings[id.UnknownsSource()] + 1
	}
	c.unknowns[id] = record.Unknowns
}

func (c *Checker) noteGoodReport(row messages.Row) {
	sender, ofApp := strings.CutSuffix(string(row.Conversation), ":report-log")
	if !ofApp || !isGood(row.Status) {
		return
	}
	name, _, _ := strings.Cut(row.Text, ":")
	for _, id := range c.open[messages.Sender(sender).Source(name)] {
		if c.clearable(c.items[id]) {
			c.causeGone[id] = "its app has reported " + string(row.Status)
		}
	}
}

func (c *Checker) gone(source messages.Source, why string) {
	for _, id := range c.open[source] {
		if !c.standsAlone(c.items[id]) && !c.stranded[id] {
			c.causeGone[id] = why
		}
	}
}

// recoveryLost excuses the source's items. A model's next answer makes up for the loss, as does a job's next good run.
func (c *Checker) recoveryLost(source messages.Source) {
	for _, id := range c.open[source] {
		delete(c.causeGone, id)
		c.stranded[id] = !hasPrefix(source, "engine:model:", "job:")
	}
}

// checkEndings runs when no hand-over is under way, so that Master Chief has heard all there is.
func (c *Checker) checkEndings() {
	if len(c.handovers) > 0 || len(c.causeGone)+len(c.toList) == 0 {
		return
	}
	for _, id := range slices.Sorted(maps.Keys(c.causeGone)) {
		if item := c.items[id]; isLive(item) && !c.waitsOutFlapping(item) {
			c.Fail(EndsWithItsCause, "%s (%s) is still %s, and %s", id, item.Source, item.State, c.causeGone[id])
		}
	}
	for _, source := range slices.Sorted(maps.Keys(c.toList)) {
		if c.tellings[source] < c.toList[source] {
			c.Fail(ToldOnce, "%s needs the owner, and is not listed", source)
		}
	}
	clear(c.causeGone)
	clear(c.toList)
}

// waitsOutFlapping reports whether the item has a time at which it will clear, because its source flaps.
func (c *Checker) waitsOutFlapping(item messages.Attention) bool {
	return !item.GoneAt.IsZero() && (item.Flapping || len(c.clears[item.Source]) >= flapLimit || item.Shared)
}

// AuditItems checks that no turn or message waits for nothing, and that no item has outlasted its time or the storm that it tells of.
func (c *Checker) AuditItems() {
	if c.kernel.Elapsed() < c.steadySince+itemLateness {
		return
	}
	c.auditMention()
	c.auditQueues()
	c.auditOutbox()
	c.auditTimers()
	late, held := c.kernel.Now().Add(-itemLateness), false
	for _, id := range c.live {
		item := c.items[id]
		held = held || item.Job != "" && item.Seq == 0 && !hasPrefix(item.Source, "engine:unknowns:") || item.HeldBack
		switch {
		case item.State == "snoozed" && item.SnoozedUntil.Before(late):
			c.Fail(SnoozeHolds, "%s is still hidden, and its snooze is over", id)
		case !item.GoneAt.IsZero() && item.GoneAt.Before(late):
			c.Fail(EndsWithItsCause, "%s (%s) is still %s after its time", id, item.Source, item.State)
		case item.Source == "engine:budget" && late.Sub(item.CreatedAt) > 25*time.Hour:
			c.Fail(EndsWithItsCause, "%s is about the budget of an earlier day", id)
		}
	}
	for _, id := range c.open["engine:storm"] {
		if !held && !c.reopened[id] {
			c.Fail(EndsWithItsCause, "%s tells of a storm, and nothing that it held back is left", id)
		}
	}
}
