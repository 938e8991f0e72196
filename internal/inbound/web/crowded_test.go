package web_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pippa-runtime/pippa/internal/testkit/nodetest"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

// crowded is a node with so many open items, each with its line and its run, all from one instant.
func crowded(tb testing.TB, items int, at time.Time) *nodetest.Node {
	tb.Helper()
	node := nodetest.Start(tb, `jobs: [{id: busy, schedule: "@yearly", command: "false"}]`)
	for first := 1; first <= items; first += 1000 {
		b := node.Store.Batch()
		for n := first; n < first+1000 && n <= items; n++ {
			item := messages.Attention{
				ID: messages.AttentionID(fmt.Sprint("need-", n)), State: messages.AttentionOpen, Source: "job:busy", Standalone: true, Count: 1,
				Name: "Busy", Status: messages.Failed, Summary: "It failed.", Job: "busy", Run: messages.RunID(fmt.Sprint("run-", n)), CreatedAt: at, UpdatedAt: at,
			}
			persistence.Attention.Insert(b, item)
			persistence.Runs.Insert(b, messages.Run{ID: item.Run, Job: item.Job, ScheduledAt: at, State: messages.RunDone, Status: item.Status})
			persistence.AppendRow(b, messages.Row{Conversation: messages.Master, Seq: messages.Seq(n), Kind: messages.RowReport, Text: item.Summary, At: at})
			persistence.Conversations.Put(b, messages.Conversation{ID: messages.Master, Rows: messages.Seq(n)})
		}
		if err := b.Commit(); err != nil {
			tb.Fatal(err)
		}
	}
	return node
}

func TestTheCountsOnThePagesFollowTheStore(t *testing.T) {
	t.Parallel()
	node := crowded(t, 3, time.Now())
	shows := func(texts ...string) {
		t.Helper()
		page := get(t, node, "/jobs").body
		for _, text := range texts {
			if !strings.Contains(page, text) {
				t.Errorf("%q is missing from %s", text, page)
			}
		}
	}
	shows(`data-count="3"`, "<strong>3</strong> runs", "<strong>3</strong> lines")
	nodetest.Call[messages.Need](t, node.Owner, "POST", "/v1/attention/need-2/ack", nil)
	shows(`data-count="2"`, "<strong>3</strong> lines")
}

// BenchmarkCrowdedPages opens each page on two nodes in turn, so that both meet the
// same noise, and fails if a hundred times the items cost more than half as much again.
func BenchmarkCrowdedPages(b *testing.B) {
	few, many := crowded(b, 1000, time.Now()), crowded(b, 100_000, time.Now())
	for _, path := range []string{"/", "/needs", "/jobs"} {
		b.Run(path, func(b *testing.B) {
			took := map[*nodetest.Node][]time.Duration{}
			for b.Loop() {
				for _, node := range []*nodetest.Node{few, many} {
					// An open item is written before each view, so that no page gains from a store at rest.
					batch := node.Store.Batch()
					persistence.Attention.Put(batch, messages.Attention{ID: persistence.NextID[messages.AttentionID](batch, "need-extra"), State: messages.AttentionOpen})
					if err := batch.Commit(); err != nil {
						b.Fatal(err)
					}
					began := time.Now()
					if got := get(b, node, path); got.status != 200 {
						b.Fatalf("%s answered %d", path, got.status)
					}
					took[node] = append(took[node], time.Since(began))
				}
			}
			b.ReportMetric(took[many][0].Seconds()*1000, "ms/first-view")
			median := func(node *nodetest.Node) float64 {
				slices.Sort(took[node])
				return took[node][len(took[node])/2].Seconds() * 1000
			}
			ratio := median(many) / median(few)
			b.ReportMetric(median(few), "ms/1000-items")
			b.ReportMetric(ratio, "ratio")
			if ratio > 1.5 {
				b.Errorf("100,000 items cost %.2f times what 1,000 do", ratio)
			}
		})
	}
}
