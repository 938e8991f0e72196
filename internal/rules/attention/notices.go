package attention

import (
	"cmp"

	"github.com/pippa-runtime/pippa/messages"
)

// FromSibling is the report that an outcome at the report door would make.
func FromSibling(sender messages.Sender, outcome messages.Outcome, link string) messages.Report {
	return messages.Report{
		Source: sender.Source(cmp.Or(outcome.Group, cut(Clean(outcome.Name), maxName))), Name: outcome.Name,
		Status: outcome.Status, Summary: outcome.Summary, Key: outcome.Key, Link: link, Push: true,
	}
}

// Notices returns what goes to the channels with a report's new row. If the
// job's own notification goes to the push channel, the line is not pushed as well.
func Notices(report messages.Report, row messages.Row, push messages.Channel) []messages.Notice {
	var notices []messages.Notice
	if report.Notice != nil {
		own := *report.Notice
		own.Attention = row.Attention
		notices = append(notices, own)
	}
	if !report.Push || push == "" || report.Notice != nil && report.Notice.Channel == push {
		return notices
	}
	kind := messages.NoticeLine
	if report.Standalone && report.Key == string(messages.DoRemind) {
		kind = messages.NoticeReminder
	}
	return append(notices, messages.Notice{
		Channel: push, Kind: kind, Name: plainName(report), Body: row.Text, Text: plainWords(report),
		Status: report.Status, Summary: summaryOf(report),
		Link: report.Link, Job: report.Job, Run: report.Run, Attention: row.Attention,
	})
}
