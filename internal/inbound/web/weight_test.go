package web_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pippa-runtime/pippa/internal/testkit/nodetest"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

const maxPageBytes = 150_000

// The weight is that of a first visit, uncompressed: the page and every asset.
func TestAPageOfAFullNodeIsLight(t *testing.T) {
	t.Parallel()
	long := strings.Repeat("Words, *more* words & a `bit` of code. ", 2000)
	var config strings.Builder
	config.WriteString("jobs:\n")
	for i := range 25 {
		fmt.Fprintf(&config, "- {id: job-%d, name: %q, schedule: '@yearly', remind: %q, notify: chief}\n", i, long[:80], long[:5000])
	}
	node := nodetest.Start(t, config.String())
	fill(t, node, messages.Master, 60, long[:2000])
	fill(t, node, messages.CoopChief, 60, long)
	var last messages.Run
	for i := range 25 * 12 {
		last = nodetest.Call[messages.Run](t, node.Owner, "POST", fmt.Sprintf("/v1/jobs/job-%d/run?wait=true", i%25), nil)
	}
	var item messages.Item
	for range 70 {
		item = nodetest.Call[messages.Item](t, node.Owner, "POST", "/v1/coop/items", messages.NewItem{Title: long[:400], Body: long[:20000]})
	}
	for range 50 {
		nodetest.Call[messages.ItemReply](t, node.Owner, "POST", "/v1/coop/items/"+string(item.ID)+"/replies", map[string]string{"text": long[:3000]})
	}

	wantLight(t, node, "/", "/needs", "/jobs", "/jobs/job-1", "/add-job", last.Job.Page(last.ID), "/coop", "/coop/items", item.ID.Page())
}

func TestThePagesOfAStormAreLight(t *testing.T) {
	t.Parallel()
	node, now := nodetest.Start(t, ""), time.Now()
	b := node.Store.Batch()
	for n := range 3000 {
		job := messages.JobID(fmt.Sprint("a-job-with-a-long-id-", n))
		item := messages.Attention{
			ID: messages.AttentionID(fmt.Sprint("need-", n+1)), State: messages.AttentionOpen, Source: job.Source(), Job: job, HeldBack: n%3 == 0,
			Name: strings.Repeat("name ", 16), Status: messages.Failed, Count: 1, Link: job.Page("run-1"), CreatedAt: now, UpdatedAt: now,
			Text: strings.Repeat("x", n%50) + strings.Repeat(" it said <no> & left", 90),
		}
		if n%3 == 1 {
			item.State = messages.AttentionAcknowledged
		}
		persistence.Attention.Insert(b, item)
	}
	if err := b.Commit(); err != nil {
		t.Fatal(err)
	}
	wantLight(t, node, "/", "/needs", "/needs/storm", "/needs/closed")
}

func wantLight(t *testing.T, node *nodetest.Node, paths ...string) {
	t.Helper()
	assets, err := os.ReadDir("static")
	if err != nil {
		t.Fatal(err)
	}
	shared := 0
	for _, asset := range assets {
		shared += len(get(t, node, "/static/"+asset.Name()).body)
	}
	for _, path := range paths {
		got := get(t, node, path)
		weight := shared + len(got.body)
		t.Logf("%s: %d bytes", path, weight)
		if got.status != 200 || weight >= maxPageBytes {
			t.Errorf("%s answered %d and weighs %d bytes", path, got.status, weight)
		}
	}
}

// BenchmarkOpenConversation opens Master Chief on two nodes in turn, so that
// both meet the same noise, and fails if length costs more than half as much again.
func BenchmarkOpenConversation(b *testing.B) {
	const text = "A row of ordinary length, with **some** Markdown and a [link](/jobs) in it."
	short, long := nodetest.Start(b, ""), nodetest.Start(b, "")
	fill(b, short, messages.Master, 100, text)
	fill(b, long, messages.Master, 100_000, text)
	took := map[*nodetest.Node][]time.Duration{}
	for b.Loop() {
		for _, node := range []*nodetest.Node{short, long} {
			began := time.Now()
			if got := get(b, node, "/"); got.status != 200 {
				b.Fatalf("/ answered %d", got.status)
			}
			took[node] = append(took[node], time.Since(began))
		}
	}
	median := func(node *nodetest.Node) float64 {
		slices.Sort(took[node])
		return took[node][len(took[node])/2].Seconds() * 1000
	}
	ratio := median(long) / median(short)
	b.ReportMetric(median(short), "ms/100-rows")
	b.ReportMetric(median(long), "ms/100000-rows")
	b.ReportMetric(ratio, "ratio")
	if ratio > 1.5 {
		b.Errorf("100,000 rows open in %.2f times the time of 100", ratio)
	}
}
