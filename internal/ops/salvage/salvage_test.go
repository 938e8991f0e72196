package salvage

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"os"
	"path"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/vfs"

	"github.com/pippa-runtime/pippa/internal/ops/verify"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

const samples = "../../../persistence/testdata"

var (
	began = time.Date(2027, 3, 1, 9, 0, 0, 0, time.UTC)
	now   = began.AddDate(1, 0, 0)
)

func ok(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	ok(err)
	return value
}

// image is the files of a store, by name.
type image map[string]string

func imageOf(disk vfs.FS, dir string) image {
	files := image{}
	for _, name := range must(disk.List(dir)) {
		file := must(disk.Open(path.Join(dir, name)))
		files[name] = string(must(io.ReadAll(file)))
		ok(file.Close())
	}
	return files
}

func (files image) disk() vfs.FS {
	disk := vfs.NewMem()
	ok(disk.MkdirAll("store", 0o700))
	for name, content := range files {
		file := must(disk.Create("store/"+name, vfs.WriteCategoryUnspecified))
		must(io.WriteString(file, content))
		ok(file.Close())
	}
	return disk
}

func records(r persistence.Reader) (all []string) {
	for table, record := range persistence.Records(r) {
		all = append(all, table+string(record))
	}
	return all
}

// addRun commits one more job with a run that needed the owner.
func addRun(store *persistence.Store, n int) {
	b, at := store.Batch(), began.Add(time.Duration(n)*time.Minute)
	job := messages.Job{ID: messages.JobID(fmt.Sprint("job", n)), Schedule: "every 1m", Command: "false"}
	run, need := persistence.NextID[messages.RunID](b, "run"), persistence.NextID[messages.AttentionID](b, "need")
	seq := messages.Seq(n)
	persistence.Jobs.Put(b, messages.JobRecord{Job: job, CreatedAt: at, Cursor: at})
	persistence.Runs.Put(b, messages.Run{
		ID: run, Job: job.ID, ScheduledAt: at, State: messages.RunDone, Status: messages.Failed, Gate: messages.GateOpen, Definition: &job,
		Aftermath: messages.Aftermath{Telling: messages.Told, Attention: need},
	})
	persistence.Attention.Put(b, messages.Attention{ID: need, State: messages.AttentionOpen, Source: job.ID.Source(), Seq: seq, CreatedAt: at})
	persistence.AppendRow(b, messages.Row{Conversation: messages.Master, Seq: seq, Kind: messages.RowReport, Run: run, Attention: need, At: at})
	persistence.Conversations.Put(b, messages.Conversation{ID: messages.Master, Rows: seq, UpdatedAt: at})
	ok(b.Commit())
}

// jobs is as few as fill each kind of file, with three commits in the newest log: each is read hundreds of times.
const jobs = 5

// killedStore has records in table files, in a log that was flushed and is still there, and in its newest log.
func killedStore() (image, []string) {
	disk := vfs.NewMem()
	store := must(persistence.Open("store", persistence.Options{FS: disk}))
	for n := 1; n <= jobs; n++ {
		addRun(store, n)
		switch n {
		case 1:
			ok(store.Close())
			store = must(persistence.Open("store", persistence.Options{FS: disk}))
		case 2:
			ok(store.Checkpoint("flushes"))
		}
	}
	all := records(store)
	ok(store.Abandon())
	return imageOf(disk, "store"), all
}

func (files image) damaged(name string, at int, cut bool, bit int) image {
	harmed, content := maps.Clone(files), []byte(files[name])
	content[at] ^= 1 << bit
	if cut {
		content = content[:at]
	}
	harmed[name] = string(content)
	return harmed
}

func salvaged(t *testing.T, disk vfs.FS) (Report, *persistence.Store) {
	t.Helper()
	report, err := Store("store", "new", persistence.Options{FS: disk}, now)
	if err != nil {
		t.Fatal(err)
	}
	return report, must(persistence.Open("new", persistence.Options{FS: disk, ReadOnly: true}))
}

func TestEveryDamageEndsWholeOrRefusedAndSalvages(t *testing.T) {
	t.Parallel()
	const damages = 1000
	files, all := killedStore()
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(files)), func(name string) bool { return files[name] == "" })
	chance, refusals := rand.New(rand.NewPCG(13, 13)), map[string]int{}
	for i := range damages {
		name, cut := names[i%len(names)], i/len(names)%2 == 0
		at := chance.IntN(len(files[name]))
		harmed := files.damaged(name, at, cut, chance.IntN(8))
		disk, what := harmed.disk(), fmt.Sprintf("%s at %d (cut: %v)", name, at, cut)
		store, err := persistence.Open("store", persistence.Options{FS: disk})
		if err == nil {
			if !slices.Equal(records(store), all) {
				t.Errorf("%s: the store opened, and is not whole", what)
			}
			ok(store.Abandon())
			continue
		}
		refusals[strings.Trim(name, "-.0123456789")]++
		if !errors.Is(err, persistence.ErrDamaged) || strings.Contains(err.Error(), "\n") {
			t.Fatalf("%s: %v", what, err)
		}
		// Salvage verifies what it makes.
		report, copied := salvaged(t, disk)
		kept := persistence.Jobs.Count(copied, everything) + persistence.Runs.Count(copied, everything) + persistence.Rows.Count(copied, everything)
		if kept < 3*jobs && len(report.Losses) == 0 || kept < jobs {
			t.Errorf("%s: %d of %d records were kept, and the report is %+v", what, kept, 3*jobs, report)
		}
		for record := range persistence.Jobs.Scan(copied, everything) {
			if !record.Cursor.Equal(now) {
				t.Errorf("%s: %s could run a slot again", what, record.Job.ID)
			}
		}
		ok(copied.Close())
		if !maps.Equal(imageOf(disk, "store"), harmed) {
			t.Errorf("%s: the original was changed", what)
		}
	}
	t.Logf("of %d damages to %v, these were refused: %v", damages, names, refusals)
	if refusals["log"] == 0 || refusals["sst"] == 0 || refusals["MANIFEST"] == 0 {
		t.Error("some kind of file was never refused")
	}
}

func TestSalvageReadsOnPastADamagedCommit(t *testing.T) {
	t.Parallel()
	files, _ := killedStore()
	log := slices.Max(slices.DeleteFunc(slices.Collect(maps.Keys(files)), func(name string) bool { return path.Ext(name) != ".log" }))
	report, copied := salvaged(t, files.damaged(log, strings.Index(files[log], `"job4"`), false, 0).disk())
	defer copied.Close()
	from, to := began.Add(3*time.Minute), began.Add(5*time.Minute)
	if persistence.Jobs.Count(copied, everything) != jobs-1 || len(report.Losses) == 0 {
		t.Fatalf("the report is %+v", report)
	}
	if loss := report.Losses[0]; !slices.Contains(loss.Kinds, "job") || slices.Contains(loss.Kinds, "turn") || !loss.From.Equal(from) || !loss.To.Equal(to) {
		t.Errorf("the loss is %+v", loss)
	}
	for _, want := range []Mended{{"runs are lost", 1, from, to}, {"rows of Master Chief are lost", 1, from, to}} {
		if !slices.Contains(report.Mended, want) {
			t.Errorf("%+v is not among %+v", want, report.Mended)
		}
	}
}

func TestReasoningIsDroppedWithItsRow(t *testing.T) {
	t.Parallel()
	disk := vfs.NewMem()
	store := must(persistence.Open("store", persistence.Options{FS: disk}))
	b := store.Batch()
	for seq := range messages.Seq(2) {
		persistence.AppendRow(b, messages.Row{Conversation: messages.Master, Seq: seq + 1, Kind: messages.RowAssistant, Thinking: "{}", At: began})
	}
	persistence.Conversations.Put(b, messages.Conversation{ID: messages.Master, Rows: 1, UpdatedAt: began})
	ok(b.Commit())
	b = store.Batch()
	persistence.Rows.Delete(b, messages.Master, messages.Seq(2))
	ok(errors.Join(b.Commit(), store.Close()))

	_, copied := salvaged(t, disk)
	defer copied.Close()
	if kept := slices.Collect(persistence.Thinking.Scan(copied, everything)); len(kept) != 1 || kept[0].Seq != 1 {
		t.Errorf("this was kept: %+v", kept)
	}
}

// The samples hold every kind of record, so a table that needs mending and has none fails here.
func TestASampleThatLosesAnyRecordsSalvages(t *testing.T) {
	t.Parallel()
	for _, sample := range must(os.ReadDir(samples)) {
		disk := imageOf(vfs.Default, path.Join(samples, sample.Name())).disk()
		store := must(persistence.Open("store", persistence.Options{FS: disk}))
		all := records(store)
		ok(store.Close())
		files, chance := imageOf(disk, "store"), rand.New(rand.NewPCG(2, 2))

		report, copied := salvaged(t, disk)
		sameRecords := slices.Equal(slices.DeleteFunc(records(copied), isBookkeeping), slices.DeleteFunc(all, isBookkeeping))
		if report.Damage != "" || report.Losses != nil || report.Mended != nil || !sameRecords {
			t.Errorf("%s is sound, and was changed: %+v", sample.Name(), report)
		}
		ok(copied.Close())

		for round := range 40 {
			disk := files.disk()
			loseRecords(disk, func() bool { return chance.IntN(100) < []int{3, 10, 30, 60}[round%4] })
			_, copied := salvaged(t, disk)
			if problems := verify.Store(copied); problems != nil {
				t.Errorf("%s, round %d: %v", sample.Name(), round, problems)
			}
			ok(copied.Close())
		}
	}
}

func isBookkeeping(record string) bool {
	return strings.HasPrefix(record, "store{") || strings.HasPrefix(record, "counter{")
}

func loseRecords(disk vfs.FS, lose func() bool) {
	db := must(pebble.Open("store", &pebble.Options{FS: disk, Logger: quiet{pebble.DefaultLogger}}))
	keys := must(db.NewIter(nil))
	for keys.First(); keys.Valid(); keys.Next() {
		if lose() {
			ok(db.Delete(keys.Key(), pebble.NoSync))
		}
	}
	ok(errors.Join(keys.Close(), db.Close()))
}

type quiet struct{ pebble.Logger }

func (quiet) Infof(string, ...any) {}
