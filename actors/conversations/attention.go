package conversations

import (
	"cmp"
	"slices"
	"time"

	"github.com/pippa-runtime/pippa/internal/rules/attention"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

// stormOccasion is the occasion that names the latest storm's item.
const stormOccasion = "storm"

// decision is what becomes of a report.
type decision struct {
	report  messages.Report
	item    messages.Attention
	telling messages.Telling
	// live is the source's items as they were.
	live []messages.Attention
	// flaps is the source's record after this failure, if that has changed it.
	flaps *messages.Flaps
	// storm is the lines that make a storm, newest first, if there is one.
	storm []messages.Attention
}

func (m *masterChief) takeReport(b *persistence.Batch, report messages.Report) {
	decided := m.decide(report)
	item := m.recordReport(b, decided)
	finishRun(b, report.Run, func(run *messages.Run) { run.Telling, run.Attention = decided.telling, item.ID })
}

// decide returns the item that a report would open or add to, and whether the owner would hear of it. It writes nothing.
func (m *masterChief) decide(report messages.Report) decision {
	if report.Once != "" {
		if occasion, told := persistence.Occasions.Get(m.Store, report.Once); told {
			return decision{item: messages.Attention{ID: occasion.Attention}, telling: messages.AlreadyTold}
		}
	}
	settings := m.Settings()
	if m.Rules.FoldOnly {
		report.Shared = ""
	}
	report = attention.Address(report, settings)
	d := decision{report: report, live: liveItems(m.Store, report.Source)}
	d.item, d.telling = m.Rules.Fold(report, d.live)
	in := attention.Situation{Live: d.live, Now: m.Now(), Zone: settings.Zone}
	if report.Status.Failure() && !d.item.Standalone && attention.CanFlap(report.Source) {
		was := persistence.Flaps.GetOrZero(m.Store, report.Source)
		flaps := attention.AfterFailure(was, in.Now)
		in.Flapping = flaps.Flapping
		if flaps.Flapping != was.Flapping || !was.GoodSince.IsZero() {
			d.flaps = &flaps
		}
	}
	if d.telling.MadeRow() && attention.StormApplies(report) && !m.Rules.FoldOnly {
		d.storm = m.stormLines(settings.StormLines)
		in.Storm = d.storm != nil
	}
	d.item, d.telling = attention.Tell(report, d.item, d.telling, in)
	return d
}

// liveItems returns the source's open and snoozed items that can fold.
func liveItems(r persistence.Reader, source messages.Source) []messages.Attention {
	var live []messages.Attention
	for item := range persistence.OpenAttentionBySource.Scan(r, persistence.Under(source, false)) {
		live = append(live, item.Filled())
	}
	return live
}

func (m *masterChief) stormLines(limit int) []messages.Attention {
	now := m.Now()
	// Lines from a clock that was far ahead must not make a storm for good.
	lastHour := persistence.Range{
		After: persistence.Key{now.Add(-attention.StormWindow)}, Through: persistence.Key{now.Add(attention.StormWindow)},
		Reverse: true, Limit: limit,
	}
	if limit == 0 || persistence.FailureLines.Count(m.Store, lastHour) < limit {
		return nil
	}
	return slices.Collect(persistence.FailureLines.Scan(m.Store, lastHour))
}

// recordReport writes a decision: the item, and its row and its notices if it has any.
func (m *masterChief) recordReport(b *persistence.Batch, d decision) messages.Attention {
	b.Then(m.Metrics.Reports.WithLabelValues(string(d.telling)).Inc)
	if d.telling == messages.AlreadyTold {
		return d.item
	}
	item := m.tell(b, d, m.Settings().Channels.Push)
	if d.flaps != nil {
		persistence.Flaps.Put(b, *d.flaps)
		for _, other := range d.live {
			if other.ID != item.ID && !other.GoneAt.IsZero() {
				other.GoneAt = time.Time{}
				m.save(b, other)
			}
		}
	}
	if d.telling == messages.HeldBack {
		m.recordStorm(b, d)
	}
	if d.report.Once != "" {
		persistence.Occasions.Insert(b, messages.Occasion{Once: d.report.Once, Attention: item.ID})
	}
	return item
}

// tell stores the decision's item, with what the owner hears of it.
func (m *masterChief) tell(b *persistence.Batch, d decision, push messages.Channel) messages.Attention {
	item, shown := d.item, attention.Shown(d.report, d.telling)
	if item.ID == "" {
		item.ID = persistence.NextID[messages.AttentionID](b, "need")
	}
	row := messages.Row{
		Kind: messages.RowReport, Text: m.Rules.Line(shown, m.Settings().BaseURL),
		Plain: attention.PlainLine(shown), Reminder: shown.Reminder,
		Run: shown.Run, Status: shown.Status, Link: shown.Link, Attention: item.ID,
	}
	var notices []messages.Notice
	switch {
	case d.telling.MadeRow():
		row = m.append(b, row)
		item.Seq, notices = row.Seq, attention.Notices(shown, row, push)
	case d.telling == messages.Returned:
		notices = attention.ReturnNotices(item, m.Settings())
	case d.telling == messages.Joined && item.Channel == "" && !item.HeldBack:
		// The first job sent no message, and that must not keep the outage from the owner's phone.
		notices = attention.Notices(shown, row, push)
	}
	for _, notice := range notices {
		b.Hand(notice.Handover())
		item.Channel = notice.Channel
	}
	m.save(b, item)
	return item
}

// recordStorm counts an item that was held back, and says so if this storm has no line yet.
func (m *masterChief) recordStorm(b *persistence.Batch, held decision) {
	now, last := m.Now(), lastStorm(b)
	if attention.StormWasTold(last, held.storm) {
		m.save(b, attention.JoinStorm(last, now))
		return
	}
	if last.State.Live() {
		m.save(b, attention.Clear(last, messages.ClosedExpired, now))
	}
	d := decision{report: attention.StormReport(len(held.storm))}
	d.item, d.telling = attention.Fold(d.report, nil)
	d.item.CreatedAt, d.item.UpdatedAt = now, now
	item := m.tell(b, d, cmp.Or(m.Settings().Channels.Push, held.storm[0].Channel))
	persistence.Occasions.Put(b, messages.Occasion{Once: stormOccasion, Attention: item.ID})
}

func lastStorm(r persistence.Reader) messages.Attention {
	return persistence.Attention.GetOrZero(r, persistence.Occasions.GetOrZero(r, stormOccasion).Attention)
}

// finishRun marks a run done, with a note of what became of its report. Not every report has a run.
func finishRun(b *persistence.Batch, id messages.RunID, note func(*messages.Run)) {
	if run, found := persistence.Runs.Get(b, id); found && run.State == messages.RunReporting {
		note(&run)
		run.State = messages.RunDone
		persistence.Runs.Put(b, run)
	}
}
