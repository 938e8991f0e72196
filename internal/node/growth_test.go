package node_test

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/bloom"

	"github.com/pippa-runtime/pippa/internal/client"
	"github.com/pippa-runtime/pippa/internal/ops/doctor"
	"github.com/pippa-runtime/pippa/internal/testkit/modeltest"
	"github.com/pippa-runtime/pippa/internal/testkit/nodetest"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

func (f *fixture) runJob(id messages.JobID) messages.Run {
	f.t.Helper()
	return nodetest.Call[messages.Run](f.t, f.Owner, "POST", client.Path("/v1/jobs/%s/run?wait=true", id), nil)
}

func (f *fixture) awaitExpiry(id messages.RunID) {
	f.t.Helper()
	nodetest.Eventually(f.t, "the output expires", func() bool { return persistence.Runs.MustGet(f.Store, id).Expired })
}

func TestAFailuresOutputExpiresOnlyOnceItsItemIsClosed(t *testing.T) {
	f := startWith(t, `keep_failed_output: 1s
jobs:
  - {id: open, schedule: '@yearly', command: 'echo evidence; false', notify: chief}
  - {id: large, schedule: '@yearly', command: 'head -c 200000 /dev/urandom | od -x; false', notify: chief}
  - {id: untold, schedule: '@yearly', command: 'echo evidence; false'}
  - {id: quiet, schedule: '@yearly', command: echo evidence}
`, modeltest.Say("Hi."))
	f.runJob("open")
	f.runJob("quiet")
	first, folded := f.runJob("large"), f.runJob("large")
	if report := nodetest.Call[doctor.Report](t, f.Owner, "GET", "/v1/doctor", nil); !strings.Contains(fmt.Sprint(report), "use the most are large (") {
		t.Errorf("doctor says %v", report)
	}
	f.awaitExpiry(f.runJob("untold").ID)
	if f.rows("cron:job:large")[0].Expired {
		t.Error("the output expired while its item was open")
	}
	nodetest.Call[body](t, f.Owner, "POST", client.Path("/v1/attention/%s/ack", first.Attention), nil)
	f.awaitExpiry(first.ID)
	f.awaitExpiry(folded.ID)
	for id, want := range map[messages.JobID]string{"open": "evidence", "quiet": "evidence", "large": "expired after 1s"} {
		if got := f.rows(id.Conversation())[0].Text; !strings.Contains(got, want) {
			t.Errorf("the output of %s is %.100q", id, got)
		}
	}
}

// noise is text that does not compress.
func noise(seed any, bytes int) string {
	var text strings.Builder
	for text.Len() < bytes {
		text.WriteString(messages.Digest(fmt.Sprint(seed, text.Len())))
	}
	return text.String()
}

func TestAnExpiredRunTakesUnder400Bytes(t *testing.T) {
	const runs, drafts = 100, 100
	// The queue shrinks with each read, so no two runs saw the same.
	var reads atomic.Int64
	queue := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		var listed []string
		for i := int(reads.Add(1)); i < drafts+2*runs; i++ {
			listed = append(listed, fmt.Sprintf(`{"id": %q, "revision": 1}`, noise(i, 1)))
		}
		fmt.Fprintf(w, "[%s]", strings.Join(listed, ","))
	}))
	defer queue.Close()
	config := fmt.Sprintf(`keep_output: 1s
queues: {herald: {url: %q}}
jobs:
  - {id: tick, schedule: every 1s, command: 'true', paused: true}
  - {id: drafts, schedule: '@yearly', prompt: %q, queue: herald, notify: chief}
`, queue.URL, noise("prompt", 4000))
	f := startWith(t, config, func(modeltest.Request) modeltest.Reply {
		return modeltest.Reply{Text: noise(reads.Load(), 2000) + "\n" + `CRON_OUTCOME: {"status": "noop", "summary": "No new drafts."}`}
	})
	var last messages.Run
	for range runs {
		last = f.runJob("drafts")
	}
	f.awaitExpiry(last.ID)
	why := nodetest.Call[body](t, f.Owner, "GET", client.Path("/v1/runs/%s", last.ID), nil)["why"]
	if !strings.Contains(fmt.Sprint(why), "held 101 drafts before the run and 100 after") {
		t.Errorf("why says %v", why)
	}
	// The scheduler drops the snapshots when its timer next fires.
	nodetest.Call[body](t, f.Owner, "PATCH", "/v1/jobs/tick", body{"paused": false})
	nodetest.Eventually(t, "the timer fires", func() bool {
		newest, _ := persistence.First(persistence.RunsByJob.Scan(f.Store, persistence.Range{Prefix: persistence.Key{"tick"}, Reverse: true}))
		return !newest.StartedAt.IsZero()
	})
	nodetest.Eventually(t, "the search index has let go of the output", func() bool {
		index := persistence.SearchStateOf(f.Store)
		return index.Rows >= runs && index.Words < 10*runs
	})

	copied := filepath.Join(t.TempDir(), "store")
	if err := f.Store.Checkpoint(copied); err != nil {
		t.Fatal(err)
	}
	// Stored once, however many runs there are: the prompt in the job and for its runs, and the job's last snapshot.
	const once = 2*4000 + drafts*32
	each := (compactedBytes(t, copied) - once) / runs
	t.Logf("an expired run takes %d bytes", each)
	if each >= 400 {
		t.Fail()
	}
}

// compactedBytes compacts with the settings that the store was written with.
func compactedBytes(t *testing.T, dir string) int64 {
	t.Helper()
	paths, _ := filepath.Glob(filepath.Join(dir, "OPTIONS-*"))
	written, err := os.ReadFile(paths[0])
	var settings pebble.Options
	filter := func(string) (pebble.FilterPolicy, error) { return bloom.FilterPolicy(10), nil }
	if err := errors.Join(err, settings.Parse(string(written), &pebble.ParseHooks{NewFilterPolicy: filter})); err != nil {
		t.Fatal(err)
	}
	db, err := pebble.Open(dir, &settings)
	if err != nil {
		t.Fatal(err)
	}
	err = db.Compact(t.Context(), []byte("a"), []byte("z"), false)
	size := db.Metrics().Total().TablesSize
	if err := errors.Join(err, db.Close()); err != nil {
		t.Fatal(err)
	}
	return size
}
