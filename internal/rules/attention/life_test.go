package attention_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pippa-runtime/pippa/internal/rules/attention"
	"github.com/pippa-runtime/pippa/messages"
)

func TestACounterInAMessageDoesNotPushOutAnotherCause(t *testing.T) {
	report := messages.Report{Status: messages.Failed, Key: "backup", Summary: "Repository corrupt: /mnt/my_photos (>95%)"}
	item, _ := attention.Fold(report, nil)
	for attempt := range 500 {
		report.Summary = fmt.Sprint("repo locked, attempt ", attempt)
		item, _ = attention.Fold(report, []messages.Attention{item})
	}
	counted := 0
	for _, cause := range item.Causes {
		counted += cause.Count
	}
	if first := item.Causes[0]; first.Words() != "Repository corrupt: /mnt/my_photos (>95%)" || first.Count != 1 || counted != 501 {
		t.Errorf("the causes count %d of 501: %+v", counted, item.Causes)
	}
}

func TestASnoozeEndsWhenTheOwnerMeant(t *testing.T) {
	zone, err := time.LoadLocation("America/New_York")
	if err != nil {
		t.Fatal(err)
	}
	// A Monday, with a change of the clocks on the Sunday after.
	now := time.Date(2027, 3, 8, 14, 0, 0, 0, zone)
	for until, want := range map[string]string{
		"monday": "03-15 09:00", " Mon ": "03-15 09:00", "tomorrow": "03-09 09:00", "FRIDAY  18:30": "03-12 18:30",
		"18:00": "03-08 18:00", "8:15": "03-09 08:15", "today 15:00": "03-08 15:00", "2027-04-01": "04-01 09:00",
		"2027-04-01T07:00": "04-01 07:00", "2027-04-01T12:00:00.5Z": "04-01 08:00",
		"2 Hours": "03-08 16:00", "in 2h": "03-08 16:00", "for a day": "03-09 14:00", "until friday at 18:00": "03-12 18:00",
		"6pm": "03-08 18:00", "6 PM": "03-08 18:00", "noon": "03-09 12:00", "tomorrow 9am": "03-09 09:00", "tomorrow at 8": "03-09 08:00",
		"friday at noon": "03-12 12:00", "monday morning": "03-15 09:00", "next week": "03-15 09:00", "2027-04-01 7:30pm": "04-01 19:30",
		"2": "", "0": "", "in": "",
		"today": "", "2027-03-01": "", "2031-01-01": "", "someday": "", "monday 2": "", "10": "", "friday midnight": "", "25:00": "", "": "",
	} {
		end, err := attention.SnoozeEnd(0, until, now.UTC(), zone)
		if want == "" && messages.RefusalOf(err) != messages.Invalid || want != "" && end.In(zone).Format("01-02 15:04") != want {
			t.Errorf("%q ends at %s (%v), want %q", until, end.In(zone), err, want)
		}
	}
}

func TestASharedItemShowsAJobThatItStillLists(t *testing.T) {
	outage := messages.ModelSource("default")
	var live []messages.Attention
	for _, job := range []messages.JobID{"news", "mail"} {
		item, _ := attention.Fold(messages.Report{
			Source: outage, Shared: outage, Job: job, Run: messages.RunID("run-" + job), Link: job.Conversation().Page(),
			Status: messages.Failed, Key: "down", Summary: "No answer for <" + string(job) + ">",
		}, live)
		live = []messages.Attention{item}
	}
	item, _ := attention.Leave(live[0], messages.Recovery{Source: messages.JobID("news").Source(), All: true}, time.Time{})
	if shown := fmt.Sprintf("%+v", item); item.Job != "mail" || item.Text != "No answer for <mail>" || strings.Contains(shown, "news") {
		t.Errorf("without news it is %s", shown)
	}
}

func TestWhySaysHowAnItemCameAndHowItEnds(t *testing.T) {
	at := time.Date(2027, 3, 8, 14, 0, 0, 0, time.UTC)
	job := messages.Attention{State: messages.AttentionOpen, Source: "job:sync", Job: "sync", Status: messages.Failed, Seq: 1}
	for want, change := range map[string]func(*messages.Attention){
		"the job has a good run":    func(*messages.Attention) {},
		"a message for ntfy":        func(item *messages.Attention) { item.Channel = "ntfy" },
		"in a storm":                func(item *messages.Attention) { item.HeldBack, item.Seq = true, 0 },
		"come up 3 times":           func(item *messages.Attention) { item.Count = 3 },
		"you answer or acknowledge": func(item *messages.Attention) { item.Status = messages.Question },
		"good for six hours":        func(item *messages.Attention) { item.Flapping = true },
		"15:00 CET unless it fails": func(item *messages.Attention) { item.Flapping, item.GoneAt = true, at },
		"the model answers again":   func(item *messages.Attention) { item.Shared = true },
		"its cause is mended":       func(item *messages.Attention) { item.Source, item.Job = messages.ConfigSource, "" },
		"until 2027-03-08 15:00":    func(item *messages.Attention) { *item, _ = attention.Snooze(*item, at, at) },
		"CET: it recovered":         func(item *messages.Attention) { *item = attention.Clear(*item, messages.ClosedRecovered, at) },
	} {
		item := job
		change(&item)
		if why := attention.Why(item, time.FixedZone("CET", 3600)); !strings.Contains(why, want) {
			t.Errorf("want %q in: %s", want, why)
		}
	}
}

func TestAnItemIsNotReopenedOnceItsCauseHasGone(t *testing.T) {
	now := time.Date(2027, 3, 8, 14, 0, 0, 0, time.UTC)
	open, _ := attention.Fold(messages.Report{Status: messages.Failed, Summary: "No route"}, nil)
	closed, _ := attention.Acknowledge(open, 0, false, now)
	if again, err := attention.Reopen(closed, nil, now); err != nil || again.State != messages.AttentionOpen || again.Closure != "" {
		t.Errorf("reopened as %+v, %v", again, err)
	}
	if _, err := attention.Reopen(closed, []messages.Attention{open}, now); messages.RefusalOf(err) != messages.Conflict {
		t.Errorf("reopened beside its twin: %v", err)
	}
	recovered, _ := attention.ApplyRecovery(closed, messages.Recovery{}, time.Time{}, now)
	if _, err := attention.Reopen(recovered, nil, now); messages.RefusalOf(err) != messages.Conflict {
		t.Errorf("reopened after a recovery: %v", err)
	}
}

func TestAQuestionGetsALineThoughAStormHeldItsOverflowItemBack(t *testing.T) {
	var live []messages.Attention
	tell := func(status messages.Status, summary string) messages.Telling {
		report := messages.Report{Job: "sync", Status: status, Summary: summary}
		item, telling := attention.Fold(report, live)
		item, telling = attention.Tell(report, item, telling, attention.Situation{Live: live, Storm: attention.StormApplies(report)})
		if item.ID == "" {
			item.ID = messages.AttentionID(summary)
		}
		live = append(slices.DeleteFunc(live, func(other messages.Attention) bool { return other.ID == item.ID }), item)
		return telling
	}
	for n := range 7 {
		if telling := tell(messages.Failed, fmt.Sprint("failure ", n)); telling.MadeRow() {
			t.Fatalf("failure %d was %s in a storm", n, telling)
		}
	}
	if telling := tell(messages.Question, "Go on?"); !telling.MadeRow() {
		t.Errorf("the question was %s", telling)
	}
}

func TestAnItemKeepsItsNameAsItWasGiven(t *testing.T) {
	report := messages.Report{Name: "db_backup [*eu*]\n\x1b", Status: messages.Failed, Summary: "No route"}
	item, _ := attention.Fold(report, nil)
	if !strings.HasPrefix(item.Name, "db_backup [*eu*]") || strings.ContainsAny(item.Name, "\n\x1b") {
		t.Errorf("the name is %q", item.Name)
	}
	item.Name = "db_backup [*eu*]"
	if line := attention.MarkdownLine(item); line != "**dbbackup eu**: No route" {
		t.Errorf("as Markdown it is %q", line)
	}
}
