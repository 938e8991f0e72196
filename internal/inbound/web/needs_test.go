package web_test

import (
	"strings"
	"testing"

	"github.com/pippa-runtime/pippa/internal/testkit/nodetest"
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
