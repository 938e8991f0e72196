package check

import (
	"regexp"
	"slices"
	"strings"

	"github.com/pippa-runtime/pippa/messages"
)

// maxOpen is five items from one source, and the one that holds the rest.
const maxOpen = 6

const markup = "\\[\\]()<>`*_~#|\\\\\\p{Cc}"

var lineShape = regexp.MustCompile(`^[^` + markup + `]{1,80}: [^` + markup + `]{1,200} \[open\]\([^\s()]+\)$`)

type attention struct {
	items map[messages.AttentionID]messages.Attention
	open  map[messages.Source][]messages.AttentionID
	// tellings counts the outcomes that opened or joined an item, by source.
	tellings map[messages.Source]int
	// sent and taken are the actionable reports that an app tried to post, and those the node said it had.
	sent, taken map[messages.Source]int
	budgetLines map[string]bool
	itemLife
}

func newAttention() attention {
	return attention{
		items: map[messages.AttentionID]messages.Attention{}, open: map[messages.Source][]messages.AttentionID{},
		tellings: map[messages.Source]int{}, sent: map[messages.Source]int{}, taken: map[messages.Source]int{},
		budgetLines: map[string]bool{}, itemLife: newItemLife(),
	}
}

func actionable(status messages.Status) bool {
	return slices.Contains([]messages.Status{"approval_required", "failed", "blocked", "question"}, status)
}

func eligible(job messages.Job) bool {
	optOuts := []string{"", "null", "none", "false"}
	return (job.App == "" || strings.EqualFold(job.App, "pippa")) && job.ChiefReport != "never" &&
		!slices.Contains(optOuts, strings.ToLower(strings.TrimSpace(string(job.Notify))))
}

// ReportSent notes a report that an app is about to post, however often it has to try.
func (c *Checker) ReportSent(source messages.Source, status messages.Status) {
	if actionable(status) {
		c.sent[source]++
	}
}

// ReportAcknowledged checks the first answer to such a report.
func (c *Checker) ReportAcknowledged(source messages.Source, status messages.Status) {
	if !actionable(status) {
		return
	}
	c.taken[source]++
	if c.tellings[source] < c.taken[source] {
		c.Fail(AcknowledgedSurvives, "a report from %s was acknowledged, and is neither told nor folded", source)
	}
}

func (c *Checker) checkAttention(batch commit) {
	opened := 0
	for _, item := range batch.items {
		was := c.items[item.ID]
		c.checkItem(item, was, batch)
		if item.Seq != was.Seq {
			opened++
		}
		if was.ID == "" && item.HeldBack {
			defer c.checkStormTold(item)
		}
	}
	for _, row := range batch.rows {
		if row.Conversation != messages.Master || row.Kind != messages.RowReport {
			continue
		}
		opened--
		if !lineShape.MatchString(row.Text) {
			c.Fail(OneLine, "row %d of Master Chief has %d bytes, and is not one plain line with one link", row.Seq, len(row.Text))
		}
	}
	if opened != 0 {
		c.Fail(ToldOnce, "one commit has %+d more attention items with a new line than new lines in Master Chief", opened)
	}
	for _, record := range batch.runs {
		// An old run is written again when its output expires.
		if record.State == messages.RunDone && !record.Expired {
			c.checkRunTold(c.runs[record.ID])
			c.checkAftermath(record, batch)
		}
	}
}

func (c *Checker) checkItem(item, was messages.Attention, batch commit) {
	c.items[item.ID] = item
	c.checkItemRecord(item, was, batch)
	if item.Count > was.Count {
		delete(c.causeGone, item.ID)
		c.checkTelling(item, item.Count-was.Count, was.ID != "")
		c.checkFold(item, was)
		c.checkCauses(item)
		if hasPrefix(item.Source, "engine:model:") {
			c.checkSharing(item, batch)
		}
	}
	if was.ID == "" {
		c.checkShouldHaveFolded(item)
		c.checkOpening(item)
	}
	c.checkFlapping(item, was)
	c.checkSnooze(item, was, batch)
	if isLive(item) && !isLive(was) {
		c.open[item.Source], c.live = append(c.open[item.Source], item.ID), append(c.live, item.ID)
	} else if !isLive(item) && isLive(was) {
		c.checkClosing(item, was)
	}
}

func (c *Checker) checkTelling(item messages.Attention, times int, folded bool) {
	c.tellings[item.Source] += times
	switch kind, _, _ := strings.Cut(string(item.Source), ":"); {
	case item.Source == "engine:budget":
		if folded {
			return
		}
		if c.budgetLines[item.Summary] {
			c.Fail(ToldOnce, "the owner was told twice: %s", item.Summary)
		}
		c.budgetLines[item.Summary] = true
	case kind == "job":
		c.checkRunTelling(item, times, folded)
	case kind == "app" && c.tellings[item.Source] > c.sent[item.Source]:
		c.Fail(NothingElseTold, "%s sent %d actionable reports, and %d were told", item.Source, c.sent[item.Source], c.tellings[item.Source])
	}
}

func (c *Checker) checkRunTelling(item messages.Attention, times int, folded bool) {
	told := c.runs[item.Run]
	switch {
	case told == nil:
		c.Fail(NothingElseTold, "%s reached Master Chief with no run behind it", item.Source)
		return
	case !eligible(told.job):
		c.Fail(NothingElseTold, "%s of %s reached Master Chief, and that job is not eligible to report", told.ID, told.Job)
	case !told.RetryAt.IsZero():
		c.Fail(RetriesHold, "%s of %s reached Master Chief, and is to be tried again", told.ID, told.Job)
	case !actionable(told.Status):
		c.Fail(NothingElseTold, "%s of %s reached Master Chief with the quiet status %s", told.ID, told.Job, told.Status)
	case hasPrefix(item.Source, "job:") && told.Failure == messages.FailModel && c.modelDown[messages.TurnID(told.ID)] && !told.standsAlone():
		c.Fail(NoFlood, "%s of %s failed because the model is down, and does not share that cause's item", told.ID, told.Job)
	case folded && told.standsAlone():
		c.Fail(ToldOnce, "%s of %s is a reminder or counts new drafts, and it folded", told.ID, told.Job)
	}
	told.told += times
	if told.told > 1 {
		c.Fail(ToldOnce, "%s of %s was told or folded twice", told.ID, told.Job)
	}
}

func (c *Checker) checkRunTold(done *run) {
	if !eligible(done.job) || !done.RetryAt.IsZero() || c.setAside[string(done.ID)] {
		return
	}
	if actionable(done.Status) && done.told == 0 && (done.Failure != messages.FailBudget || len(c.budgetLines) == 0) {
		c.Fail(ToldOnce, "%s of %s ended %s, and was neither told nor folded", done.ID, done.Job, done.Status)
	}
	// An earlier good run's recovery may still be on its way.
	recovering := func(r *run) bool { return r.Job == done.Job && r.State == messages.RunReporting && isGood(r.Status) }
	if !isGood(done.Status) || slices.ContainsFunc(c.liveRuns, recovering) {
		return
	}
	for _, id := range c.open[messages.Source("job:"+done.Job)] {
		item := c.items[id]
		if cause := c.runs[item.Run]; cause != nil && c.clearable(item) && cause.decided < done.decided && !c.waitsOutFlapping(item) {
			c.Fail(ToldOnce, "%s of %s ended %s, and left %s open as %s", done.ID, done.Job, done.Status, id, item.Status)
		}
	}
}

func (c *Checker) standsAlone(item messages.Attention) bool {
	if cause := c.runs[item.Run]; cause != nil && item.Source == messages.Source("job:"+cause.Job) {
		return cause.standsAlone()
	}
	return item.Standalone
}

func (c *Checker) clearable(item messages.Attention) bool {
	return isFailure(item.Status) && len(item.Overflow) == 0 && !c.standsAlone(item)
}

func (c *Checker) checkClosing(item, was messages.Attention) {
	isIt := func(id messages.AttentionID) bool { return id == item.ID }
	c.open[item.Source], c.live = slices.DeleteFunc(c.open[item.Source], isIt), slices.DeleteFunc(c.live, isIt)
	if item.Source == "engine:budget" && item.Closure == "mended" {
		// A new limit can be spent on the same day.
		c.budgetLines[item.Summary] = false
	}
	if item.Closure == "job_removed" {
		delete(c.clears, item.Source)
	}
	ownWork := strings.HasPrefix(string(item.Source), "job:") && (item.Closure != "job_removed" || c.standsAlone(item))
	if ownWork && item.State == messages.AttentionCleared && len(was.Overflow) == 0 && !c.clearable(was) {
		c.Fail(ToldOnce, "%s (%s) cleared itself before the owner saw to it", item.ID, item.Status)
	}
}

// checkFold catches news that is hidden in an item about something else.
func (c *Checker) checkFold(item, was messages.Attention) {
	earlier, cause := c.runs[was.Run], c.runs[item.Run]
	if earlier == nil || cause == nil || len(item.Overflow) > 0 || item.Source != messages.Source("job:"+cause.Job) {
		return
	}
	if earlier.Status != cause.Status || earlier.matter() != cause.matter() {
		c.Fail(ToldOnce, "%s of %s folded into %s, which is about something else", cause.ID, cause.Job, item.ID)
	}
}

// checkShouldHaveFolded looks at jobs' items, whose fold keys can be worked out from their runs.
func (c *Checker) checkShouldHaveFolded(fresh messages.Attention) {
	cause := c.runs[fresh.Run]
	if cause == nil || fresh.Source != messages.Source("job:"+cause.Job) || cause.standsAlone() {
		return
	}
	foldable := 1
	for _, id := range c.open[fresh.Source] {
		item := c.items[id]
		earlier := c.runs[item.Run]
		if earlier == nil || earlier.standsAlone() {
			continue
		}
		if !c.reopened[id] {
			foldable++
		}
		if len(item.Overflow) == 0 && earlier.Status == cause.Status && earlier.matter() == cause.matter() {
			c.Fail(ToldOnce, "%s of %s got a line of its own while %s was open about the same thing", cause.ID, cause.Job, id)
			return
		}
	}
	if foldable > maxOpen {
		c.Fail(ToldOnce, "%s has %d open items, each with a line", fresh.Source, foldable)
	}
}
