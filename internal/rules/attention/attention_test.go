package attention_test

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pippa-runtime/pippa/internal/rules/attention"
	"github.com/pippa-runtime/pippa/messages"
)

func TestLineCases(t *testing.T) {
	text, err := os.ReadFile("testdata/lines.json")
	if err != nil {
		t.Fatal(err)
	}
	var file struct {
		Cases []struct{ Name, Summary, Text string }
	}
	if err := json.Unmarshal(text, &file); err != nil || len(file.Cases) == 0 {
		t.Fatalf("no cases: %v", err)
	}
	for _, c := range file.Cases {
		report := messages.Report{Job: "backup", Status: messages.Failed, Name: c.Name, Summary: c.Summary, Link: "/run"}
		if got, want := attention.Line(report, "http://node"), c.Text+" [open](http://node/run)"; got != want {
			t.Errorf("got  %q\nwant %q", got, want)
		}
	}
}

// source keeps one source's open items as Master Chief's actor does.
type source []messages.Attention

func (s *source) report(status messages.Status, summary, key string) messages.Telling {
	item, telling := attention.Fold(messages.Report{Status: status, Summary: summary, Key: key}, *s)
	if item.ID == "" {
		item.ID = messages.AttentionID(fmt.Sprint("need-", len(*s)))
		*s = append(*s, item)
	}
	(*s)[slices.IndexFunc(*s, func(open messages.Attention) bool { return open.ID == item.ID })] = item
	return telling
}

func TestWhatFolds(t *testing.T) {
	long := strings.Repeat("x", 300)
	var open source
	for i, step := range []struct {
		status       messages.Status
		summary, key string
		want         messages.Telling
	}{
		{messages.Failed, "Disk at 91%", "disk", messages.Told},
		{messages.Failed, "Disk at 95%", "disk", messages.Folded},
		{messages.Blocked, "Disk at 95%", "disk", messages.Told},
		{messages.Question, long + " one?", "same", messages.Told},
		{messages.Question, long + " two?", "same", messages.Told},
		{messages.Question, long + "  **two?**", "", messages.Folded},
	} {
		if got := open.report(step.status, step.summary, step.key); got != step.want {
			t.Errorf("step %d was %s, want %s", i, got, step.want)
		}
	}
	if open[0].Count != 2 || open[0].Summary != "Disk at 95%" {
		t.Errorf("a fold should count and update the summary: %+v", open[0])
	}
	if _, telling := attention.Fold(messages.Report{Status: messages.Failed, Key: "disk", Standalone: true}, open); telling != messages.Told {
		t.Errorf("a standalone report was %s", telling)
	}
}

func TestOverflowHasOneRowAndListsTheRest(t *testing.T) {
	var open source
	rows := 0
	for i := range 20 {
		status := []messages.Status{messages.Failed, messages.Question}[i%2]
		for range 2 {
			if open.report(status, fmt.Sprint("thing ", i), "").MadeRow() {
				rows++
			}
		}
	}
	overflow := open[len(open)-1]
	if rows != 6 || len(overflow.Overflow) != 15 || overflow.Count != 30 {
		t.Fatalf("%d rows, and an overflow item of %d entries counted %d times", rows, len(overflow.Overflow), overflow.Count)
	}
	afterGoodRun := func(item messages.Attention) (messages.Attention, bool) {
		return attention.ApplyRecovery(item, messages.Recovery{}, time.Time{}, time.Time{})
	}
	recovered, changed := afterGoodRun(overflow)
	if !changed || recovered.State != messages.AttentionOpen || len(recovered.Overflow) != 8 || recovered.Count != 16 {
		t.Errorf("a good run should leave only the questions: %+v", recovered)
	}
	if _, cleared := afterGoodRun(open[0]); !cleared {
		t.Error("a good run left a failure open")
	}
	if _, cleared := afterGoodRun(open[1]); cleared {
		t.Error("a good run cleared a question")
	}
}

func TestOneMessageWhereBothWouldUseOneChannel(t *testing.T) {
	for own, want := range map[messages.Channel]int{messages.Telegram: 1, messages.Email: 2} {
		report := messages.Report{Push: true, Notice: &messages.Notice{Channel: own}}
		notices := attention.Notices(report, messages.Row{Attention: "need-1"}, messages.Telegram)
		if len(notices) != want || notices[0].Channel != own || notices[0].Attention != "need-1" {
			t.Errorf("with notify %s: %+v", own, notices)
		}
	}
}
