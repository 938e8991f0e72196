package conversations

import (
	"fmt"
	"strings"
	"time"

	"github.com/pippa-runtime/pippa/internal/rules/admission"
	"github.com/pippa-runtime/pippa/internal/rules/attention"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

// postReport takes an outcome at the report door. The sender's report log has no
// turns and no actor of its own: it is written here, so a report costs one sync.
func (m *masterChief) postReport(request *messages.PostReport) {
	outcome := request.Outcome
	if err := admission.CheckOutcome(outcome); err != nil {
		request.Refuse(err)
		return
	}
	seen := messages.Seen{Sender: request.Sender, ID: outcome.ID}
	if outcome.ID != "" {
		seen.Digest = messages.Digest(outcome.Name, string(outcome.Status), outcome.Summary, outcome.Key, outcome.Body)
		if first, repeat, err := m.repeatOf(seen); repeat {
			request.Respond(first.Posted, err)
			return
		}
	}
	b := m.Batch()
	var err error
	seen.Posted, err = m.post(b, request.Sender, outcome)
	if err != nil {
		request.Refuse(err)
		return
	}
	if outcome.ID != "" {
		persistence.Seen.Insert(b, seen)
	}
	m.Commit(b)
	request.Answer(seen.Posted)
}

// post adds the outcome to the sender's log and, if it needs the owner, to Master Chief.
// Over the hourly limit it writes nothing.
func (m *masterChief) post(b *persistence.Batch, sender messages.Sender, outcome messages.Outcome) (messages.Posted, error) {
	log := persistence.Conversations.GetOrZero(m.Store, sender.ReportLog())
	log.ID = sender.ReportLog()
	report := attention.FromSibling(sender, outcome, fmt.Sprint(log.ID.Page(), "?seq=", log.Rows+1))
	posted := messages.Posted{Link: m.Settings().BaseURL + report.Link}
	if outcome.Status.Actionable() {
		decided := m.decide(report)
		if decided.telling.MadeRow() && m.overLineLimit(sender) {
			return messages.Posted{}, messages.TooMany.Errorf("this key has put %d lines in Master Chief within an hour, "+
				"which is the limit; try again later", messages.MaxReportLinesPerHour)
		}
		posted.Posted, posted.Telling, posted.Attention = decided.telling.MadeRow(), decided.telling, m.recordReport(b, decided).ID
	} else if outcome.Status.Recovers() && !m.Rules.FoldOnly && persistence.AwaitsRecovery(b, report.Source) {
		m.takeRecovery(b, messages.Recovery{Source: report.Source})
	}
	m.appendTo(b, &log, messages.Row{
		Kind: messages.RowReport, Status: outcome.Status, Attention: posted.Attention,
		Text: strings.TrimSpace(strings.TrimSuffix(outcome.Name+": "+outcome.Summary, ": ") + "\n\n" + outcome.Body),
	})
	return posted, nil
}

func (m *masterChief) overLineLimit(sender messages.Sender) bool {
	now := m.Now()
	lastHour := persistence.Range{
		Prefix: persistence.Key{sender}, After: persistence.Key{now.Add(-time.Hour)},
		// Lines from a clock that was far ahead must not shut a sender out for good.
		Through: persistence.Key{now.Add(time.Hour)}, Limit: messages.MaxReportLinesPerHour,
	}
	return sender != messages.Owner && persistence.AttentionByAge.Count(m.Store, lastHour) == messages.MaxReportLinesPerHour
}
