package conversations

import (
	"slices"

	"github.com/pippa-runtime/pippa/internal/rules/attention"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

// Only Master Chief's actor runs what is in this file, so attention has one writer.

func (c *conversation) takeReport(b *persistence.Batch, report messages.Report) {
	item, telling := c.judge(report)
	item = c.tell(b, report, item, telling)
	finishRun(b, report.Run, func(run *messages.Run) { run.Telling, run.Attention = telling, item.ID })
}

// judge says what a report would become, and writes nothing.
func (c *conversation) judge(report messages.Report) (messages.Attention, messages.Telling) {
	if report.Once != "" {
		if occasion, told := persistence.Occasions.Get(c.Store, report.Once); told {
			return messages.Attention{ID: occasion.Attention}, messages.AlreadyTold
		}
	}
	return c.Rules.Fold(report, c.foldable(report.Source))
}

func (c *conversation) foldable(source messages.Source) []messages.Attention {
	return slices.Collect(persistence.OpenAttentionBySource.Scan(c.Store, persistence.Under(source, false)))
}

// tell writes what judge decided: the item and, unless the report folded, its row and its notices.
func (c *conversation) tell(b *persistence.Batch, report messages.Report, item messages.Attention, telling messages.Telling) messages.Attention {
	b.Then(c.Metrics.Reports.WithLabelValues(string(telling)).Inc)
	if telling == messages.AlreadyTold {
		return item
	}
	item.UpdatedAt = c.Now()
	if telling.MadeRow() {
		shown := attention.Shown(report, telling)
		item.ID, item.CreatedAt = persistence.NextID[messages.AttentionID](b, "need"), item.UpdatedAt
		row := c.append(b, messages.Row{
			Kind: messages.RowReport, Text: c.Rules.Line(shown, c.Settings().BaseURL),
			Run: report.Run, Status: report.Status, Link: report.Link, Attention: item.ID,
		})
		item.Seq = row.Seq
		persistence.Attention.Insert(b, item)
		for _, notice := range attention.Notices(shown, row, c.Settings().Channels.Push) {
			b.Hand(notice.Handover())
		}
	} else {
		persistence.Attention.Put(b, item)
	}
	if report.Once != "" {
		persistence.Occasions.Insert(b, messages.Occasion{Once: report.Once, Attention: item.ID})
	}
	return item
}

func (c *conversation) takeRecovery(b *persistence.Batch, recovery messages.Recovery) {
	var cleared []messages.AttentionID
	for _, open := range c.foldable(recovery.Source) {
		item, changed := attention.Recover(open)
		if !changed {
			continue
		}
		item.UpdatedAt = c.Now()
		persistence.Attention.Put(b, item)
		if item.State == messages.AttentionCleared {
			cleared = append(cleared, item.ID)
		}
	}
	finishRun(b, recovery.Run, func(run *messages.Run) { run.Cleared = cleared })
}

// finishRun ends a run whose result has come as far as it goes.
func finishRun(b *persistence.Batch, id messages.RunID, note func(*messages.Run)) {
	if run, found := persistence.Runs.Get(b, id); found && run.State == messages.RunReporting {
		note(&run)
		run.State = messages.RunDone
		persistence.Runs.Put(b, run)
	}
}

// acknowledge closes an item, or declines the call that this conversation's turn waits on.
func (c *conversation) acknowledge(request *messages.Acknowledge) {
	if c.awaitsApproval(request.ID) {
		request.Answer(c.settleApproval(false, false))
		return
	}
	item, found := persistence.Attention.Get(c.Store, request.ID)
	if !found {
		request.Refuse(messages.NotFound.Errorf("there is no item %q; `pippa needs` lists them", request.ID))
		return
	}
	if item.State == messages.AttentionOpen {
		item.State, item.UpdatedAt = messages.AttentionAcknowledged, c.Now()
		b := c.Batch()
		persistence.Attention.Put(b, item)
		c.Commit(b)
	}
	request.Answer(messages.Need{Attention: item})
}
