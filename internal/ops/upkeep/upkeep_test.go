package upkeep

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/pippa-runtime/pippa/internal/ops/backup"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/metrics"
	"github.com/pippa-runtime/pippa/persistence"
)

var monday = time.Date(2027, 3, 1, 12, 0, 0, 0, time.UTC)

const day = 24 * time.Hour

type rig struct {
	Keeper
	t         *testing.T
	data, dir string
}

func newRig(t *testing.T) *rig {
	t.Parallel()
	r := &rig{t: t, data: t.TempDir(), dir: filepath.Join(t.TempDir(), "saved")}
	settings := &messages.Settings{Zone: time.UTC, Backup: &messages.BackupSettings{Dir: r.dir, Schedule: "0 3 * * *", Keep: 2}}
	r.Keeper = Keeper{
		Settings: func() *messages.Settings { return settings }, Commit: (*persistence.Batch).Commit,
		Started: monday, Metrics: metrics.New().Upkeep, Log: slog.New(slog.DiscardHandler),
		Files: func() backup.Source {
			return backup.Source{
				DataDir: r.data, Config: filepath.Join(r.data, "pippa.yaml"), Workspace: filepath.Join(r.data, "workspace"), Checkpoint: r.Store.Checkpoint,
			}
		},
	}
	r.open()
	t.Cleanup(func() { _ = r.Store.Abandon() })
	return r
}

func (r *rig) ok(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r *rig) open() {
	var err error
	r.Store, err = persistence.Open(filepath.Join(r.data, "store"), persistence.Options{})
	r.ok(err)
}

func (r *rig) write(change func(*persistence.Batch)) {
	b := r.Store.Batch()
	change(b)
	r.ok(b.Commit())
}

func (r *rig) backUpAfter(passed time.Duration, want ...string) {
	r.t.Helper()
	r.BackUpIfDue(r.t.Context(), monday.Add(passed))
	entries, err := os.ReadDir(r.dir)
	r.ok(err)
	var names []string
	for _, entry := range entries {
		names = append(names, strings.TrimSuffix(strings.TrimPrefix(entry.Name(), "pippa-2027"), "0000Z.tar.gz"))
	}
	if !slices.Equal(names, want) {
		r.t.Errorf("after %s the folder has %v, want %v (%s)", passed, names, want, r.last(messages.UpkeepBackup).Error)
	}
}

func (r *rig) wantTold(want ...string) {
	r.t.Helper()
	var told []string
	for handover := range persistence.Handovers.Scan(r.Store, persistence.Range{}) {
		if handover.Report != nil {
			told = append(told, handover.Report.Name)
		} else {
			told = append(told, "cleared")
		}
	}
	if !slices.Equal(told, want) {
		r.t.Errorf("the owner was told %q, want %q", told, want)
	}
}

func TestBackupsFollowTheirScheduleAndOnlyTheirOwnAreRemoved(t *testing.T) {
	r := newRig(t)
	r.backUpAfter(0, "0301T12")
	r.ok(os.WriteFile(filepath.Join(r.dir, "pippa-mine.tar.gz"), nil, 0o600))
	r.backUpAfter(14*time.Hour, "0301T12", "pippa-mine.tar.gz")
	r.backUpAfter(15*time.Hour, "0301T12", "0302T03", "pippa-mine.tar.gz")
	// Four slots pass while the node is down.
	r.backUpAfter(5*day, "0302T03", "0306T12", "pippa-mine.tar.gz")
	r.backUpAfter(5*day+time.Hour, "0302T03", "0306T12", "pippa-mine.tar.gz")
	// The clock goes back.
	r.backUpAfter(-day, "0228T12", "0306T12", "pippa-mine.tar.gz")
	r.wantTold()
}

func TestABackupFolderThatHasGoneIsNotMadeAgain(t *testing.T) {
	r := newRig(t)
	r.backUpAfter(0, "0301T12")
	r.ok(os.Rename(r.dir, r.dir+"-unmounted"))
	r.BackUpIfDue(t.Context(), monday.Add(day))
	r.wantTold("The backup failed")
	r.ok(os.Rename(r.dir+"-unmounted", r.dir))
	r.backUpAfter(day+time.Hour, "0301T12", "0302T13")
	r.wantTold("The backup failed", "cleared")
}

func TestDamageThatARequestedBackupMeetsIsOneLine(t *testing.T) {
	r := newRig(t)
	r.ok(backup.Write(io.Discard, r.FilesOnRequest()))
	r.wantTold()
	tables, err := filepath.Glob(filepath.Join(r.data, "store", "*.sst"))
	r.ok(err)
	file, err := os.OpenFile(tables[0], os.O_WRONLY, 0)
	r.ok(err)
	// With the block in its cache, the node does not meet the damage itself.
	for range persistence.Records(r.Store) {
		continue
	}
	_, err = file.WriteString("damage")
	r.ok(errors.Join(err, file.Close()))
	if err := backup.Write(io.Discard, r.FilesOnRequest()); !errors.Is(err, persistence.ErrDamaged) {
		t.Fatalf("the backup gave %v", err)
	}
	r.wantTold("A backup found damage")
	if failure := r.last(messages.UpkeepStoreCheck).Error; !strings.Contains(failure, "fails its checksum") {
		t.Errorf("doctor would show %q", failure)
	}
}

func TestABackupThatWouldNotRestoreRemovesNoneAndIsOneLine(t *testing.T) {
	r := newRig(t)
	r.backUpAfter(0, "0301T12")
	r.backUpAfter(day, "0301T12", "0302T12")
	orphan := messages.Row{Conversation: "nowhere", Seq: 5}
	r.write(func(b *persistence.Batch) { persistence.Rows.Put(b, orphan) })
	for _, passed := range []time.Duration{2 * day, 2*day + time.Hour, 3 * day} {
		r.backUpAfter(passed, "0301T12", "0302T12")
	}
	r.wantTold("The backup failed")
	r.write(func(b *persistence.Batch) { persistence.Rows.Delete(b, orphan.Conversation, orphan.Seq) })
	r.backUpAfter(3*day+time.Hour, "0302T12", "0304T13")
	r.wantTold("The backup failed", "cleared")
}

func TestABackupThatAStopCutsShortIsStillDue(t *testing.T) {
	r := newRig(t)
	stopped, stop := context.WithCancel(t.Context())
	stop()
	r.BackUpIfDue(stopped, monday)
	r.backUpAfter(time.Hour, "0301T13")
	r.wantTold()
}

func TestTheWeeklyCheckFindsAFlippedBit(t *testing.T) {
	r := newRig(t)
	r.write(func(b *persistence.Batch) { persistence.Keys.Put(b, messages.Key{}) })
	r.ok(r.Store.Close())
	r.open()
	checkedAfter := func(passed time.Duration) bool {
		r.CheckIfDue(t.Context(), monday.Add(passed))
		return r.last(messages.UpkeepStoreCheck).TriedAt.Equal(monday.Add(passed))
	}
	if checkedAfter(time.Minute) || !checkedAfter(time.Hour) || checkedAfter(week) {
		t.Error("the check did not keep to its times")
	}
	r.wantTold()
	files, err := filepath.Glob(filepath.Join(r.data, "store", "*.sst"))
	r.ok(err)
	for _, file := range files {
		content, err := os.ReadFile(file)
		r.ok(err)
		content[10] ^= 1
		r.ok(os.WriteFile(file, content, 0o600))
	}
	checkedAfter(week + time.Hour)
	r.wantTold("The store failed its weekly check")
}

func TestTheHeartbeatBeatsOnlyWhileReadyAndHidesItsAddress(t *testing.T) {
	var calls atomic.Int32
	monitor := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		switch calls.Add(1) {
		case 3:
			w.WriteHeader(http.StatusNotFound)
		case 5:
			panic(http.ErrAbortHandler)
		}
	}))
	defer monitor.Close()
	var log strings.Builder
	ready := true
	heartbeat := Heartbeat{
		Settings: func() *messages.Settings { return &messages.Settings{HeartbeatURL: monitor.URL + "/hidden"} },
		Ready:    func() bool { return ready }, Metrics: metrics.New().Upkeep, Log: slog.New(slog.NewTextHandler(&log, nil)),
	}
	beat := func(minute int, wantCalls int32, wantError string) {
		t.Helper()
		heartbeat.CallIfDue(t.Context(), monday.Add(time.Duration(minute)*time.Minute))
		if got := heartbeat.Last().Error; calls.Load() != wantCalls || got != wantError {
			t.Errorf("at minute %d: %d calls and %q, want %d and %q", minute, calls.Load(), got, wantCalls, wantError)
		}
	}
	beat(0, 1, "")
	beat(2, 1, "")
	beat(3, 2, "")
	ready = false
	beat(6, 2, "")
	ready = true
	beat(9, 3, "heartbeat_url answered 404 Not Found")
	beat(12, 4, "")
	beat(15, 5, "heartbeat_url could not be reached")
	if said := log.String(); !strings.Contains(said, "could not be reached") || strings.Contains(said, "hidden") || strings.Contains(said, "127.0.0.1") {
		t.Errorf("the log says %s", said)
	}
}
