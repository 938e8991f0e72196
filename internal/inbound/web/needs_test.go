package web_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/pippa-runtime/pippa/internal/inbound/api"
	"github.com/pippa-runtime/pippa/internal/testkit/nodetest"
	"github.com/pippa-runtime/pippa/messages"
)

func TestACardSaysWhatWasSaidAndCanBePutOffAndTakenBack(t *testing.T) {
	node := nodetest.Start(t, `jobs:
  - {id: tea, schedule: "@yearly", remind: "Buy tea if <$300", notify: chief}
  - id: tidy
    schedule: "@yearly"
    notify: chief
    command: |
      echo "CRON_OUTCOME: {\"status\": \"question\", \"summary\": \"Delete <old_$PIPPA_RUN>?\"}"
`)
	for _, summary := range []string{"repo locked", "repo locked", "cannot open /mnt/my_photos (disk > 95%) " + strings.Repeat("and so on ", 70) + "the end"} {
		nodetest.Call[any](t, node.Owner, "POST", "/v1/reports", map[string]string{"name": "Backup", "status": "failed", "key": "repo", "summary": summary})
	}
	for _, job := range strings.Fields("tea tidy tidy tidy tidy tidy tidy tidy") {
		nodetest.Call[any](t, node.Owner, "POST", "/v1/jobs/"+job+"/run?wait=true", nil)
	}
	b := openTab(t, node.NewSignInLink().URL)
	b.sees("[role=log]", "reminder tea: Buy tea if <$300")
	b.sees("#need-need-1", "cannot open /mnt/my_photos (disk > 95%)")
	b.sees("#need-need-1 .causes", "repo locked ×2")
	b.inspect("needs-cards")

	b.enter("#entry-need-8-1 input[name=text]", "No")
	b.until(`!document.querySelector("#entry-need-8-1")`)
	b.sees("#entry-need-8-2", "Delete <old_run-8>?")
	b.click("#need-need-2", "Snooze")
	b.click("#need-need-2", "Tomorrow")
	b.until(`!document.querySelector("#need-need-2")`)
	b.follow("#need-need-1", "Show all of it")
	b.sees("#need", "the end")
	b.click("#need", "Acknowledge")
	b.sees("#need", "Ended")

	b.visit(node.URL + "/needs/closed")
	b.sees("#snoozed-list", "Snoozed until")
	b.inspect("needs-closed")
	b.click("#ended-list", "Reopen")
	b.until(`!document.querySelector("#ended-list")`)
	b.visit(node.URL + "/needs")
	b.sees("#need-list", "repo locked")
}

func TestAStormIsOneGroupAndSeveralItemsAreDealtWithAtOnce(t *testing.T) {
	t.Parallel()
	var config strings.Builder
	config.WriteString("jobs:\n")
	for i := range 20 {
		fmt.Fprintf(&config, "- {id: sync-%d, schedule: '@yearly', notify: chief, command: 'echo no route to 10.0.0.%[1]d >&2; exit 1'}\n", i)
	}
	config.WriteString("- {id: odd, schedule: '@yearly', notify: chief, command: 'echo repository corrupt >&2; exit 1'}\n")
	node := nodetest.Start(t, config.String())
	for i := range 20 {
		runNow(t, node, fmt.Sprint("sync-", i))
	}
	runNow(t, node, "odd")
	for _, name := range []string{"One", "Two", "Three"} {
		nodetest.Call[any](t, node.Owner, "POST", "/v1/reports", map[string]string{"name": name, "status": "question", "summary": "Is it ready?"})
	}
	b := openTab(t, node.NewSignInLink().URL)
	open := func(count int) {
		t.Helper()
		b.until(`document.querySelector("#needs-count").dataset.count === "%d"`, count)
	}
	b.visit(node.URL + "/needs")
	b.sees("#storm", "21 jobs failed")
	b.sees("#storm .causes", "×20")
	b.until(`document.querySelectorAll(".need").length === 4`)
	b.click("#several", "Select all")
	b.inspect("needs-storm")
	b.click("#several", "Acknowledge")
	open(22)
	b.click("body", "Undo")
	open(25)

	b.click("#storm", "Acknowledge all 21")
	open(3)
	b.click("body", "Undo")
	open(25)

	b.follow("#storm", "Open the 21 items")
	b.sees(".need:first-child", "repository corrupt")
	b.inspect("storm")
	b.follow(".chips", "exit status 1: no route")
	b.click("#storm-all", "Snooze")
	b.click("#storm-all", "2 hours")
	open(5)
	b.visit(node.URL + "/needs/closed")
	b.sees("#snoozed-list", "Snoozed · 20")
	b.follow("#snoozed-list", "More snoozed items")
	left := evaluate[int](b, `document.querySelectorAll(".need").length`)
	b.click("#several", "Select all")
	b.click("#several", "Reopen")
	open(5 + left)
}

func TestSeveralItemsAreChangedEvenIfOneIsRefused(t *testing.T) {
	t.Parallel()
	node := crowded(t, 3, time.Now())
	nodetest.Call[any](t, node.Owner, "POST", "/v1/attention/need-1/ack", nil)
	got := nodetest.Call[api.ChangedNeeds](t, node.Owner, "POST", "/v1/attention/snooze", map[string]any{"ids": []string{"need-1", "need-2"}, "for": "2h"})
	if len(got.Changed) != 1 || got.Changed[0] != "need-2" || len(got.Refused) != 1 || !strings.Contains(got.Refused[0].Detail, "has ended") {
		t.Errorf("the answer is %+v", got)
	}
	if open := nodetest.Items[messages.Need](t, node.Owner, "/v1/attention"); len(open) != 1 || open[0].ID != "need-3" {
		t.Errorf("these are open: %+v", open)
	}
}
