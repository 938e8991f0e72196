package doctor

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/cockroachdb/pebble/v2/vfs"

	m "github.com/pippa-runtime/pippa/messages"
	p "github.com/pippa-runtime/pippa/persistence"
)

func TestFaultsThatTheStoreShows(t *testing.T) {
	store, err := p.Open("store", p.Options{FS: vfs.NewMem()})
	if err != nil {
		t.Fatal(err)
	}
	defer store.Close()
	dir, now, b := t.TempDir(), time.Now(), store.Batch()
	if err := os.WriteFile(filepath.Join(dir, "owner.key"), nil, 0o600); err != nil || os.Chmod(filepath.Join(dir, "owner.key"), 0o644) != nil {
		t.Fatal(err)
	}
	job := func(id m.JobID) m.Job { return m.Job{ID: id, Schedule: "every 1h", Prompt: "x", Notify: m.NotifyChief} }
	p.Jobs.Put(b, m.JobRecord{Job: job("late"), Anchor: now.Add(-2 * time.Hour), Cursor: now.Add(-2 * time.Hour)})
	p.Jobs.Put(b, m.JobRecord{Job: job("vague"), Anchor: now, Cursor: now, Unknowns: 3, Worked: &m.RunBrief{Status: m.Unknown}})
	p.Runs.Put(b, m.Run{ID: "run-1", ScheduledAt: now.Add(time.Hour)})
	p.SetAside.Put(b, m.SetAside{ID: "aside-1", Reason: "boom"})
	p.Obligations.Put(b, m.Obligation{ID: "ob-1", DueAt: now})
	p.CoopPace.Put(b, m.Pace{Stall: m.StallNoRole})

	input := Input{DataDir: dir, Settings: &m.Settings{Zone: time.UTC}, Store: b, Running: &Running{Stalled: true}}
	got := fmt.Sprint(Examine(t.Context(), input))
	for _, want := range []string{
		"problem node the scheduler has stopped", "owner.key is not private", "set aside: boom", "warning clock",
		"problem coop", "late: nothing has come of its slot", "late: it has a prompt and no model", "vague: its last 3 outcomes were unknown",
	} {
		if !strings.Contains(got, want) {
			t.Errorf("%q is missing from %s", want, got)
		}
	}
	if strings.Contains(got, "vague: nothing") {
		t.Errorf("a job that is on time was called late: %s", got)
	}
	for i := range 100 {
		p.Jobs.Put(b, m.JobRecord{Job: job(m.JobID(fmt.Sprint(i))), Anchor: now, Cursor: now})
	}
	if findings := Examine(t.Context(), input).Findings; len(findings) > 2*maxListed {
		t.Errorf("%d findings are too many to read", len(findings))
	}
}

func TestADamagedStoreIsOneFindingThatDoesNotSayToStart(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "000002.log"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	_, refusal := p.Open(dir, p.Options{ReadOnly: true})
	got := fmt.Sprint(Examine(t.Context(), Input{DataDir: dir, StoreError: refusal}))
	if strings.Count(got, p.DamageRemedy) != 1 || strings.Contains(got, "pippa serve") {
		t.Errorf("the doctor says %s", got)
	}
}

func TestLittleRoomIsAWarningThenAProblem(t *testing.T) {
	for free, want := range map[uint64]string{5 << 30: "ok 5.0 GiB free", 500 << 20: "warning 500.0 MiB free", 0: "problem 0.0 KiB free"} {
		if finding := diskFinding(free); string(finding.Severity)+" "+finding.Message != want {
			t.Errorf("got %+v, want %s", finding, want)
		}
	}
}
