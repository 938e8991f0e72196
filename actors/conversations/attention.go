package conversations

import (
	"slices"

	"github.com/pippa-runtime/pippa/internal/rules/attention"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

func (m *masterChief) takeReport(b *persistence.Batch, report messages.Report) {
	item, telling := m.foldReport(report)
	item = m.recordReport(b, report, item, telling)
	finishRun(b, report.Run, func(run *messages.Run) { run.Telling, run.Attention = telling, item.ID })
}

// foldReport returns the item that a report would open or add to. It writes nothing.
func (m *masterChief) foldReport(report messages.Report) (messages.Attention, messages.Telling) {
	if report.Once != "" {
		if occasion, told := persistence.Occasions.Get(m.Store, report.Once); told {
			return messages.Attention{ID: occasion.Attention}, messages.AlreadyTold
		}
	}
	return m.Rules.Fold(report, m.foldableItems(report.Source))
}

func (m *masterChief) foldableItems(source messages.Source) []messages.Attention {
	return slices.Collect(persistence.OpenAttentionBySource.Scan(m.Store, persistence.Under(source, false)))
}

// recordReport writes what foldReport decided: the item and, unless the report folded, its row and its notices.
func (m *masterChief) recordReport(b *persistence.Batch, report messages.Report, item messages.Attention, telling messages.Telling) messages.Attention {
	b.Then(m.Metrics.Reports.WithLabelValues(string(telling)).Inc)
	if telling == messages.AlreadyTold {
		return item
	}
	item.UpdatedAt = m.Now()
	if telling.MadeRow() {
		shown := attention.Shown(report, telling)
		item.ID, item.CreatedAt = persistence.NextID[messages.AttentionID](b, "need"), item.UpdatedAt
		row := m.append(b, messages.Row{
			Kind: messages.RowReport, Text: m.Rules.Line(shown, m.Settings().BaseURL),
			Run: report.Run, Status: report.Status, Link: report.Link, Attention: item.ID,
		})
		item.Seq = row.Seq
		persistence.Attention.Insert(b, item)
		for _, notice := range attention.Notices(shown, row, m.Settings().Channels.Push) {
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

func (m *masterChief) takeRecovery(b *persistence.Batch, recovery messages.Recovery) {
	var cleared []messages.AttentionID
	for _, open := range m.foldableItems(recovery.Source) {
		item, changed := attention.Recover(open)
		if !changed {
			continue
		}
		item.UpdatedAt = m.Now()
		persistence.Attention.Put(b, item)
		if item.State == messages.AttentionCleared {
			cleared = append(cleared, item.ID)
		}
	}
	finishRun(b, recovery.Run, func(run *messages.Run) { run.Cleared = cleared })
}

// finishRun marks a run done, with a note of what became of its report. Not every report has a run.
func finishRun(b *persistence.Batch, id messages.RunID, note func(*messages.Run)) {
	if run, found := persistence.Runs.Get(b, id); found && run.State == messages.RunReporting {
		note(&run)
		run.State = messages.RunDone
		persistence.Runs.Put(b, run)
	}
}

// acknowledge closes an item, or declines the call that this conversation's turn waits on.
func (m *masterChief) acknowledge(request *messages.Acknowledge) {
	item, found := persistence.Attention.Get(m.Store, request.ID)
	if !found {
		m.decline(request)
		return
	}
	if item.State == messages.AttentionOpen {
		item.State, item.UpdatedAt = messages.AttentionAcknowledged, m.Now()
		b := m.Batch()
		persistence.Attention.Put(b, item)
		m.Commit(b)
	}
	request.Answer(messages.Need{Attention: item})
}
