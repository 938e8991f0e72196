package importer

import (
	"cmp"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"
)

var importedAt = time.Date(2027, time.January, 1, 0, 0, 0, 0, time.UTC)

func wantEntries(t *testing.T, entries []Entry, want ...[2]string) {
	t.Helper()
	if len(entries) != len(want) {
		t.Fatalf("got %d entries, want %d", len(entries), len(want))
	}
	for i, entry := range entries {
		got := "skipped"
		if job := entry.Job; job != nil {
			got = fmt.Sprintf("%s|%s|%s|%s|%s|%t", job.Name, strings.TrimSpace(job.Schedule+" "+job.Timezone),
				job.Action(), cmp.Or(job.Watch, job.Precheck, job.Command), job.Notify, job.Paused)
		}
		if got != want[i][0] || !strings.Contains(entry.Note, want[i][1]) {
			t.Errorf("got %q with the note %q; want %q", got, entry.Note, want[i])
		}
	}
}

func TestOpenClawsList(t *testing.T) {
	saved, err := os.ReadFile("testdata/openclaw-jobs.json")
	if err != nil {
		t.Fatal(err)
	}
	wantEntries(t, mustParse(t, "\ufeff"+string(saved), Options{Now: importedAt}),
		[2]string{"skipped", "OpenClaw's own"},
		[2]string{"Calendar nudge|0 */2 * * *|prompt|||false", "stagger"},
		[2]string{"Disk check|every 1h30m|command|'sh' '-lc' 'df -h /'||false", "counts from the import"},
		[2]string{"Evening digest|0 18 * * * Europe/Berlin|prompt||telegram|false", "mock/mock"},
		[2]string{"Weekday brief|30 7 * * 1-5 America/Los_Angeles|prompt|||false", "tools"},
		[2]string{"Renew passport|at 2027-03-01T08:00:00.000Z|remind||chief|false", ""},
		[2]string{"Weekly review|every 7d|prompt|||true", `"last"`})

	file, err := Parse("page", []byte(strings.Replace(string(saved), `"hasMore": false`, `"hasMore": true`, 1)), Options{})
	if err != nil || file.Format != OpenClaw || !strings.Contains(file.Note, "more pages") {
		t.Errorf("got %q and %q, %v", file.Format, file.Note, err)
	}
	if _, err := Parse("page", saved[:len(saved)/2], Options{}); err == nil || !strings.Contains(err.Error(), "cut short") {
		t.Errorf("half a list: got %v", err)
	}
}

func TestHermesListInEachOfItsShapes(t *testing.T) {
	jobs := []string{
		`{"id": "a", "name": "Brief", "prompt": "Sum up.", "script": "it's.py", "skills": ["news"], "deliver": "telegram:12", "schedule": {"kind": "cron", "expr": "0 7 * * *"}}`,
		`{"id": "b", "name": "RAM", "script": "ram.sh", "no_agent": true, "state": "paused", "deliver": "local", "schedule": {"kind": "interval", "minutes": 5}}`,
		`{"id": "c", "name": "Shop", "prompt": "What is new?", "monitor_url": "http://shop.invalid/?a&b", "context_from": ["a"], "schedule": {"kind": "interval", "minutes": 60}}`,
		`{"id": "d", "name": "Old", "prompt": "Call.", "schedule": {"kind": "once", "run_at": "2020-01-01T09:00:00.123456+01:00"}}`,
		`{"id": "e", "schedule": 5}`,
		`null`,
	}
	list, byID := "["+strings.Join(jobs, ",")+"]", ""
	for i, job := range jobs {
		byID += fmt.Sprintf(`,"%d": %s`, i, job)
	}
	for _, text := range []string{list, `{"jobs": ` + list + `}`, "{" + byID[1:] + "}"} {
		wantEntries(t, mustParse(t, text, Options{Now: importedAt}),
			[2]string{`Brief|0 7 * * *|prompt|python3 ~/.hermes/scripts/'it'\''s.py'|telegram|false`, "skills (news)"},
			[2]string{"RAM|every 5m|command|bash ~/.hermes/scripts/'ram.sh'||true", ""},
			[2]string{"Shop|every 60m|prompt|curl --fail --silent --show-error --location --url 'http://shop.invalid/?a&b'||false", "context_from"},
			[2]string{"skipped", "in the past"},
			[2]string{"skipped", `its field "schedule" is not as expected`},
			[2]string{"skipped", "it is not a job"})
	}
	if skills := mustParse(t, list, Options{Now: importedAt})[0].Job.Skills; fmt.Sprint(skills) != "[news]" {
		t.Errorf("its skills became %q", skills)
	}
}
