package verify

import (
	"strings"
	"testing"

	"github.com/cockroachdb/pebble/v2/vfs"

	m "github.com/pippa-runtime/pippa/messages"
	p "github.com/pippa-runtime/pippa/persistence"
)

func TestEachBrokenTriggerIsFound(t *testing.T) {
	store, err := p.Open("store", p.Options{FS: vfs.NewMem()})
	if err != nil {
		t.Fatal(err)
	}
	defer store.Close()
	// A delivery's first try broke, and its second is running.
	first := m.RunCause{Trigger: m.ByHook, TriggerID: "trigger-1"}
	second := m.RunCause{Trigger: m.ByHook, TriggerID: "trigger-1", Retry: 1, RetryOf: "run-1"}
	b := store.Batch()
	p.Jobs.Put(b, m.JobRecord{Job: m.Job{ID: "a", Hook: true, Command: "cat"}})
	p.Runs.Put(b, m.Run{ID: "run-1", Job: "a", RunCause: first, StartedAt: slot, State: m.RunReporting, RetryAt: slot})
	b.Hand(m.RunResult{Job: "a", Run: "run-1"}.Handover())
	p.Runs.Put(b, m.Run{ID: "run-2", Job: "a", RunCause: second, StartedAt: slot, State: m.RunRunning})
	p.Triggers.Put(b, m.Trigger{Job: "a", RunCause: second})
	p.TriggerInputs.Put(b, m.TriggerInput{ID: "trigger-1", Data: []byte("body")})
	if problems := Store(b); len(problems) > 0 || b.Commit() != nil {
		t.Fatalf("a sound store has problems: %q", problems)
	}
	for want, breakIt := range map[string]func(*p.Batch){
		"trigger-1 is for the job a": remove(p.Jobs, "a"),
		"input of trigger-1 is kept": remove(p.Triggers, "a", "trigger-1"),
		"trigger-1 ran twice":        edit(p.Runs, func(r *m.Run) { r.RunCause = first }, "run-2"),
		"trigger-1 would run again":  edit(p.Runs, func(r *m.Run) { r.State = m.RunReporting }, "run-2"),
	} {
		broken := store.Batch()
		breakIt(broken)
		if got := strings.Join(Store(broken), "\n"); !strings.Contains(got, want) {
			t.Errorf("%q was not found; got:\n%s", want, got)
		}
	}
}
