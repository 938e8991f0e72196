package attention

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/pippa-runtime/pippa/messages"
)

// Address returns the report under the source and key that it folds by.
func Address(report messages.Report, settings *messages.Settings) messages.Report {
	switch {
	case report.Shared != "" && !report.Standalone:
		report.Source = report.Shared
	case report.Source == messages.BudgetSource:
		report.Key = report.Once + budgetMark(settings)
	}
	return report
}

// budgetMark ends the key of the budget's item, and says which limit was spent.
func budgetMark(settings *messages.Settings) string {
	if settings.BackgroundTokensPerDay == nil {
		return " of any"
	}
	return fmt.Sprint(" of ", *settings.BackgroundTokensPerDay)
}

// MendedBy reports whether the config has done away with the item's cause. If
// the item was told once only, it returns that occasion, which may then be told again.
func MendedBy(item messages.Attention, settings *messages.Settings) (once string, mended bool) {
	if entry, ofModel := item.Source.Model(); ofModel {
		_, exists := settings.Models[entry]
		// A missing model is mended by adding it, and one that is down by removing it.
		return "", exists == (item.Key == messages.FailNoModel.Key())
	}
	once, _, _ = strings.Cut(item.Key, " of ")
	return once, item.Source == messages.BudgetSource && !strings.HasSuffix(item.Key, budgetMark(settings))
}

// Situation is what bears on a report beyond its source's fold.
type Situation struct {
	// Live is the source's open and snoozed items that can fold.
	Live []messages.Attention
	// Flapping and Storm are true only for a report that they apply to.
	Flapping, Storm bool
	Now             time.Time
	Zone            *time.Location
}

// Tell takes the item and the telling that [Fold] gave, and decides whether the owner hears of it.
func Tell(report messages.Report, item messages.Attention, folded messages.Telling, in Situation) (messages.Attention, messages.Telling) {
	item.UpdatedAt = in.Now
	if report.Status.Failure() && !item.Standalone {
		item.Flapping, item.GoneAt = in.Flapping, time.Time{}
	}
	if report.Source == messages.BudgetSource {
		year, month, day := in.Now.In(in.Zone).Date()
		item.GoneAt = time.Date(year, month, day+1, 0, 0, 0, 0, in.Zone).UTC()
	}
	if folded.MadeRow() {
		return tellNew(report, item, folded, in)
	}
	was := in.Live[slices.IndexFunc(in.Live, func(live messages.Attention) bool { return live.ID == item.ID })]
	switch {
	case was.HeldBack && !report.Status.Failure():
		// A question has joined an overflow item that a storm left with no row.
		item = Return(item, in.Now)
		item.HeldBack = false
		return item, messages.OverflowOpened
	case was.State == messages.AttentionSnoozed && isNews(was, report):
		return Return(item, in.Now), messages.Returned
	case was.State == messages.AttentionSnoozed:
		return item, messages.FoldedSnoozed
	case item.Shared && item.Job != report.Job:
		return item, messages.Joined
	default:
		return item, folded
	}
}

func tellNew(report messages.Report, item messages.Attention, folded messages.Telling, in Situation) (messages.Attention, messages.Telling) {
	item.CreatedAt = in.Now
	saidFlapping := slices.ContainsFunc(in.Live, func(live messages.Attention) bool { return live.Flapping })
	switch {
	case report.NoRow:
		return item, messages.Listed
	case in.Storm && !item.Standalone:
		item.HeldBack = true
		return item, messages.HeldBack
	case item.Flapping && folded == messages.Told && !saidFlapping:
		return item, messages.ToldFlapping
	default:
		return item, folded
	}
}

// Shown is the report as its row and its messages show it.
func Shown(report messages.Report, telling messages.Telling) messages.Report {
	if telling == messages.OverflowOpened {
		report.Summary, report.Text = overflowSummary, ""
	}
	if telling != messages.ToldFlapping {
		return report
	}
	report.Summary, report.Text = flappingPrefix+report.Summary, flappingPrefix+plainWords(report)
	if report.Notice != nil {
		own := *report.Notice
		own.Body = flappingPrefix + "\n\n" + own.Body
		report.Notice = &own
	}
	return report
}
