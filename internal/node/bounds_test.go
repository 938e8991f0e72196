package node_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/pippa-runtime/pippa/internal/client"
	"github.com/pippa-runtime/pippa/internal/testkit/nodetest"
	"github.com/pippa-runtime/pippa/internal/view"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

func TestAnAcceptedJobCanBeListedRemovedAndRestartedWith(t *testing.T) {
	t.Parallel()
	node := nodetest.Start(t, "timezone: Pacific/Kiritimati")
	jobs := []map[string]string{
		{"schedule": "@daily", "catch_up": "36500d1h"},
		{"schedule": "@daily", "timeout": "36500d876000h"},
		{"schedule": "every 36500d876000h"},
		{"schedule": "at 9999-12-31T23:59-12:00"},
		{"schedule": "@daily", "name": "a\x00b"},
	}
	for i, job := range jobs {
		job["id"], job["command"] = fmt.Sprint("odd-", i), "true"
		nodetest.Call[view.JobInfo](t, node.Owner, "POST", "/v1/jobs", job)
		if run := nodetest.Call[view.RunInfo](t, node.Owner, "POST", "/v1/jobs/"+job["id"]+"/run?wait=true", nil); run.Status.Actionable() {
			t.Errorf("%v ran as %+v", job, run)
		}
	}
	node.Restart()
	listed := nodetest.Items[view.JobInfo](t, node.Owner, "/v1/jobs")
	if len(listed) != len(jobs) {
		t.Fatalf("%d of %d jobs are listed", len(listed), len(jobs))
	}
	for _, job := range listed {
		nodetest.Call[view.JobInfo](t, node.Owner, "DELETE", "/v1/jobs/"+string(job.ID), nil)
	}
}

func TestAListOfLargeRowsComesInPagesThatMissNothing(t *testing.T) {
	t.Parallel()
	const rows, path = 6, "/v1/conversations/large/rows"
	node := nodetest.Start(t, "")
	b := node.Store.Batch()
	for seq := range messages.Seq(rows) {
		persistence.AppendRow(b, messages.Row{Conversation: "large", Seq: seq + 1, Text: strings.Repeat("x", messages.MaxOutputBytes)})
	}
	if err := b.Commit(); err != nil {
		t.Fatal(err)
	}
	seqOf := func(row messages.Row) messages.Seq { return row.Seq }
	want := func(seqs string, list client.List[messages.Row], err error) {
		t.Helper()
		var got string
		for _, row := range list.Items {
			got += fmt.Sprint(row.Seq)
		}
		if list.More {
			got += " and more"
		}
		if got != seqs || err != nil {
			t.Errorf("got rows %s (%v), want %s", got, err, seqs)
		}
	}
	list, err := client.Get[client.List[messages.Row]](t.Context(), node.Owner, path)
	want("123 and more", list, err)
	list, err = client.All(t.Context(), node.Owner, path, seqOf)
	want("123456", list, err)
	list, err = client.Newest(t.Context(), node.Owner, path, 5, seqOf)
	want("23456", list, err)
}
