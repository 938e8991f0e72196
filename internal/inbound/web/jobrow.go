package web

import (
	"html/template"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/pippa-runtime/pippa/internal/rules/outcome"
	"github.com/pippa-runtime/pippa/internal/view"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

const (
	stripRuns = 12
	// stripReach bounds how far back the strip looks past slots that did no work.
	stripReach = 200
	// rowBytes is how much of a run's summary a row shows.
	rowBytes = 160
)

// jobRow is a job with how it has been going.
type jobRow struct {
	view.JobInfo
	Failing bool
	// Worked is the last run that did any work, and Said its summary.
	Worked *messages.RunBrief
	Said   string
	// Recent are the last runs that did any work, oldest first, and Passed counts the slots among them that did none.
	Recent []messages.Run
	Passed int
	// Live is its run that waits or is running, and Retry when a run that broke is tried again.
	Live  *messages.Run
	Retry time.Time
	Next  template.HTML
}

func (s *site) newJobRow(store persistence.Reader, record messages.JobRecord, now time.Time) jobRow {
	row := jobRow{JobInfo: view.DescribeJob(store, s.Settings(), now, record), Failing: outcome.Failing(record), Worked: record.Worked}
	if !row.NextRun.IsZero() {
		row.Next = s.zoned(row.NextRun, row.Timezone)
	}
	if live, found := persistence.Runs.Get(store, row.Running); found {
		row.Live = &live
	}
	if row.Live == nil {
		row.Retry = view.NextTry(store, record.Job)
	}
	for run := range persistence.RunsByJob.Scan(store, persistence.Range{Prefix: persistence.Key{row.ID}, Reverse: true, Limit: stripReach}) {
		if len(row.Recent) == stripRuns {
			break
		}
		if passedOver(run) {
			row.Passed += slotsOf(run)
		} else {
			row.Recent = append(row.Recent, run)
		}
	}
	if row.Worked != nil {
		row.Said = shorten(messages.Printable(row.Worked.Summary), rowBytes)
		// However many slots were skipped since, the last real outcome stays in sight.
		listed := slices.ContainsFunc(row.Recent, func(run messages.Run) bool { return run.ID == row.Worked.ID })
		if !listed && len(row.Recent) < stripRuns {
			row.Recent = append(row.Recent, messages.Run{ID: row.Worked.ID, Job: row.ID, Status: row.Worked.Status})
		}
	}
	slices.Reverse(row.Recent)
	return row
}

// passedOver reports whether the entry stands for slots in which no work was done.
func passedOver(run messages.Run) bool {
	return !run.State.Live() && (run.Status == messages.Skipped || run.Status == messages.Missed)
}

func slotsOf(run messages.Run) int { return max(run.Missed, run.WhilePaused, 1) }

// RecentInWords says what the strip shows in colour, such as "success ×9, failed ×3".
func (j jobRow) RecentInWords() string {
	counts := map[string]int{}
	var kinds []string
	for _, run := range slices.Backward(j.Recent) {
		kind := outcomeOf(run)
		counts[kind]++
		if counts[kind] == 1 {
			kinds = append(kinds, kind)
		}
	}
	for i, kind := range kinds {
		kinds[i] = words(kind) + " ×" + strconv.Itoa(counts[kind])
	}
	if j.Passed > 0 {
		kinds = append(kinds, number(j.Passed)+" skipped")
	}
	return strings.Join(kinds, ", ")
}

// Advice is the job's warnings. Those that a page can mend name its controls, and the others the keys of pippa.yaml.
func (j jobRow) Advice() (advice []string) {
	for _, warning := range j.Warnings {
		text, editable := strings.ToUpper(warning.Message[:1])+warning.Message[1:]+".", j.Home == messages.InStore
		switch kind := warning.Kind; {
		case kind == messages.WarnUnknowns:
			text = "Its last runs did not say how they went, so trouble would go unheard. Open one to see why."
		case !editable:
			text = "In pippa.yaml: " + warning.Message + "."
		case kind == messages.WarnUnreachable && j.ChiefReport == messages.ReportNever:
			text = "It cannot reach you, even when it fails. Edit it, and change “Lines in Master Chief”."
		case kind == messages.WarnUnreachable && j.Notify == messages.NotifyChief:
			text = "It cannot reach you, even when it fails, because it belongs to an app. Edit it, and choose a channel under “Tell me”."
		case kind == messages.WarnUnreachable:
			text = "It cannot reach you, even when it fails. Edit it, and choose under “Tell me”."
		case kind == messages.WarnExpired:
			text = "Its time has passed. Edit it and change “When”, or remove it."
		case kind == messages.WarnAfter:
			text = "It runs after " + string(j.After) + ", which is gone. Edit it, and change “Run after the job”."
		}
		advice = append(advice, text)
	}
	return advice
}

// outcomeOf is a run's status or, until it has one, its state. A try that another follows is not yet the job's failure.
func outcomeOf(run messages.Run) string {
	if run.State.Live() {
		return string(run.State)
	}
	if run.Gate == messages.GateRetrying {
		return "failed_try"
	}
	return string(run.Status)
}

func jobName(job messages.Job) string { return brief(job.Title()) }
