package outcome_test

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/pippa-runtime/pippa/internal/rules/outcome"
	"github.com/pippa-runtime/pippa/internal/rules/schedule"
	"github.com/pippa-runtime/pippa/messages"
)

func cases[T any](t *testing.T, name string) []T {
	t.Helper()
	var file struct{ Cases []T }
	text, err := os.ReadFile("testdata/" + name + ".json")
	if err == nil {
		err = json.Unmarshal(text, &file)
	}
	if err != nil || len(file.Cases) == 0 {
		t.Fatalf("no cases in %s: %v", name, err)
	}
	return file.Cases
}

func TestEligibilityCases(t *testing.T) {
	for _, c := range cases[struct {
		Job      json.RawMessage
		Eligible any
	}](t, "eligibility") {
		job := messages.Job{ID: "inbox", Schedule: "@hourly", Prompt: "Look."}
		if err := json.Unmarshal(c.Job, &job); err != nil {
			t.Fatal(err)
		}
		job, err := schedule.CheckJob(job, &messages.Settings{})
		var got any = outcome.Eligible(job)
		if err != nil && strings.Contains(err.Error(), "is not one of") {
			got = "error"
		}
		if got != c.Eligible {
			t.Errorf("%s: got %v (%v), want %v", c.Job, got, err, c.Eligible)
		}
	}
}

func TestReceiptCases(t *testing.T) {
	for _, c := range cases[struct {
		Name, Answer, Summary, Notification string
		Status                              messages.Status
	}](t, "receipts") {
		for _, answer := range []string{c.Answer, "\ufeff" + c.Answer + "\r\n \t\n"} {
			receipt, body := outcome.ReadReceipt(answer)
			if receipt.Status != c.Status || receipt.Summary != c.Summary || body != c.Notification {
				t.Errorf("%s: got %+v and %q", c.Name, receipt, body)
			}
		}
	}
}

func TestQueueCases(t *testing.T) {
	snapshot := func(drafts map[string]json.Number) *messages.Snapshot {
		if drafts == nil {
			return &messages.Snapshot{Error: "refused"}
		}
		read := &messages.Snapshot{Drafts: map[string]string{}}
		for id, revision := range drafts {
			read.Drafts[id] = revision.String()
		}
		return read
	}
	for _, c := range cases[struct {
		Receipt, Status messages.Status
		Before, After   map[string]json.Number
	}](t, "queues") {
		work := saying(c.Receipt, "From the worker")
		if c.Receipt == "broke" {
			work = outcome.Broken(messages.FailModel, "no answer")
		}
		run := started(messages.Job{Prompt: "Draft.", Queue: "herald"})
		run.Queue = &messages.QueueCheck{Before: *snapshot(c.Before), After: snapshot(c.After)}
		if got := outcome.Judge(run, work); got.Status != c.Status {
			t.Errorf("%+v: got %s", c, got.Status)
		}
	}
}
