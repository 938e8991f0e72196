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

// postReport runs in Master Chief's actor. That actor also writes each
// sender's report log, which takes no turns, so a report costs one sync.
func (c *conversation) postReport(request *messages.PostReport) {
	outcome := request.Outcome
	if err := admission.CheckOutcome(outcome); err != nil {
		request.Refuse(err)
		return
	}
	seen := messages.Seen{Sender: request.Sender, ID: outcome.ID}
	if outcome.ID != "" {
		seen.Digest = messages.Digest(outcome.Name, string(outcome.Status), outcome.Summary, outcome.Key, outcome.Body)
		if first, repeat, err := c.repeatOf(seen); repeat {
			request.Respond(first.Posted, err)
			return
		}
	}
	b := c.Batch()
	var err error
	seen.Posted, err = c.post(b, request.Sender, outcome)
	if err != nil {
		request.Refuse(err)
		return
	}
	if outcome.ID != "" {
		persistence.Seen.Insert(b, seen)
	}
	c.Commit(b)
	request.Answer(seen.Posted)
}

// repeatOf returns what an id brought about the first time, or a conflict if the content differs.
func (c *conversation) repeatOf(again messages.Seen) (first messages.Seen, repeat bool, err error) {
	first, repeat = persistence.Seen.Get(c.Store, again.Sender, again.ID)
	if repeat && first.Digest != again.Digest {
		err = messages.Conflict.Errorf("the id %q was already used with other content; give this one a new id", again.ID)
	}
	return first, repeat, err
}

// post checks the limit before it writes anything.
func (c *conversation) post(b *persistence.Batch, sender messages.Sender, outcome messages.Outcome) (messages.Posted, error) {
	log, _ := persistence.Conversations.Get(c.Store, sender.ReportLog())
	log.ID = sender.ReportLog()
	report := attention.FromSibling(sender, outcome, fmt.Sprint(log.ID.Page(), "?seq=", log.Rows+1))
	posted := messages.Posted{Link: c.Settings().BaseURL + report.Link}
	if outcome.Status.Actionable() {
		item, telling := c.judge(report)
		if telling.MadeRow() && c.overLineLimit(sender) {
			return messages.Posted{}, messages.TooMany.Errorf("this key has put %d lines in Master Chief within an hour, "+
				"which is the limit; try again later", messages.MaxReportLinesPerHour)
		}
		posted.Posted, posted.Telling, posted.Attention = telling.MadeRow(), telling, c.tell(b, report, item, telling).ID
	}
	c.appendTo(b, &log, messages.Row{
		Kind: messages.RowReport, Status: outcome.Status, Attention: posted.Attention,
		Text: strings.TrimSpace(strings.TrimSuffix(outcome.Name+": "+outcome.Summary, ": ") + "\n\n" + outcome.Body),
	})
	return posted, nil
}

func (c *conversation) overLineLimit(sender messages.Sender) bool {
	now := c.Now()
	lastHour := persistence.Range{
		Prefix: persistence.Key{sender}, After: persistence.Key{now.Add(-time.Hour)},
		// Lines from a clock that was far ahead must not shut a sender out for good.
		Through: persistence.Key{now.Add(time.Hour)}, Limit: messages.MaxReportLinesPerHour,
	}
	return sender != messages.Owner && persistence.AttentionByAge.Count(c.Store, lastHour) == messages.MaxReportLinesPerHour
}
