package sim

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/pippa-runtime/pippa/internal/testkit/testenv"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
	"github.com/pippa-runtime/pippa/sim/internal/capture"
	"github.com/pippa-runtime/pippa/sim/internal/script"
)

// exportOf runs a scenario, and returns what `pippa export` would print afterwards.
func exportOf(nameOrPath string) (string, error) {
	scenario, err := Load(nameOrPath)
	if err != nil {
		return "", err
	}
	var export strings.Builder
	_, err = scenario.Run(Options{Seed: scenario.Seed(), inspect: new(func(store persistence.Reader) {
		for table, record := range persistence.Records(store) {
			fmt.Fprintf(&export, "{\"table\":%q,\"record\":%s}\n", table, record)
		}
	})})
	return export.String(), err
}

const nightFile = "testdata/night.yaml"

var nightExport = sync.OnceValues(func() (string, error) { return exportOf(nightFile) })

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func captureNight(t *testing.T, wanted Selection) *Scenario {
	t.Helper()
	return must(Capture("export", strings.NewReader(must(nightExport())(t)), wanted))(t)
}

func wantSameLines(t *testing.T, captured *Scenario, sources int) Result {
	t.Helper()
	result := must(captured.Run(Options{Seed: 1}))(t)
	if !result.OK || len(result.Fidelity.Different) > 0 || result.Fidelity.Same < sources {
		t.Errorf("the replay has %+v and %+v, from:\n%s", result.Fidelity, result.Violations, captured.File())
	}
	return result
}

func TestACaptureReplaysTheSameLines(t *testing.T) {
	testenv.SkipUnderRace(t)
	t.Parallel()
	real := must(must(Load(nightFile))(t).Run(Options{Seed: 1}))(t)
	for _, keep := range []bool{false, true} {
		replay := wantSameLines(t, captureNight(t, Selection{KeepText: keep}), 9)
		for _, count := range []string{"master.report_rows", "folded", "runs", "restarts", "snoozed", "master.user_rows"} {
			if replay.Counts[count] != real.Counts[count] {
				t.Errorf("with the text kept %t, %s is %d and was %d", keep, count, replay.Counts[count], real.Counts[count])
			}
		}
	}
	for _, name := range []string{"flapping-job", "storm-of-failures", "snoozed-backup", "answers-keep-questions", "model-refuses-its-key", "job-kills-the-node", "silent-nas", "frozen-past-a-timeout"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			wantSameLines(t, must(Capture(name, strings.NewReader(must(exportOf(name))(t)), Selection{}))(t), 1)
		})
	}
}

func TestNoOriginalTextSurvivesACapture(t *testing.T) {
	t.Parallel()
	config := nightConfig(t, func(text string) string { return text })
	if kept := captureNight(t, Selection{KeepText: true}).File(); !bytes.Contains(kept, []byte("zqrsync --to zqvault")) || !bytes.Contains(kept, []byte("zqdisk is full")) {
		t.Errorf("the text was not kept:\n%s", kept)
	}
	for line := range strings.Lines(strings.ToLower(string(captureNight(t, Selection{ConfigPath: config}).File()))) {
		if strings.Contains(line, "zq") {
			t.Errorf("this holds the owner's text: %s", line)
		}
	}
}

// mark adds a word to each text of a record that is at this path, and lists the paths of all its texts.
func mark(value any, at, path string, paths map[string]bool) any {
	switch value := value.(type) {
	case map[string]any:
		for key, inner := range value {
			value[key] = mark(inner, at+"."+key, path, paths)
		}
	case []any:
		for i, inner := range value {
			value[i] = mark(inner, at, path, paths)
		}
	case string:
		// A marked time would be refused.
		if !strings.HasPrefix(value, "2027-") {
			paths[at] = true
		}
		if at == path {
			return value + "xjmark"
		}
	}
	return value
}

// This covers a field that is added to any record later, whatever its text looks like.
func TestNoFieldOfAnExportReachesACapture(t *testing.T) {
	testenv.SkipUnderRace(t)
	t.Parallel()
	export, paths := must(nightExport())(t), map[string]bool{}
	marked := func(path string) string {
		var out strings.Builder
		for text := range strings.Lines(export) {
			var line map[string]any
			if table, _, _ := strings.Cut(path, "."); path != "" && !strings.HasPrefix(text, `{"table":"`+table+`"`) {
				out.WriteString(text)
				continue
			}
			if err := json.Unmarshal([]byte(text), &line); err != nil {
				t.Fatal(err)
			}
			mark(line["record"], fmt.Sprint(line["table"]), path, paths)
			out.WriteString(string(must(json.Marshal(line))(t)) + "\n")
		}
		return out.String()
	}
	marked("")
	// The node itself picks these words, or checks them against a list.
	delete(paths, "coop_run.obligations.cause")
	delete(paths, "coop_item.priority")
	captured := 0
	for _, path := range slices.Sorted(maps.Keys(paths)) {
		saved, err := capture.Scenario("export", strings.NewReader(marked(path)), capture.Options{})
		if err != nil {
			continue
		}
		captured++
		if !bytes.Contains(saved, []byte("xjmark")) {
			continue
		}
		// A value that must be one of a few words is then refused, and nothing is written.
		if _, err := Parse("capture", saved); err == nil {
			t.Errorf("%s reaches the scenario", path)
		}
	}
	if captured < 100 {
		t.Errorf("only %d of %d fields were tried", captured, len(paths))
	}
}

func TestACaptureTakesAPart(t *testing.T) {
	t.Parallel()
	one := wantSameLines(t, captureNight(t, Selection{Jobs: []messages.JobID{" ZQSmoke"}, KeepText: true}), 1)
	if one.Counts["jobs.zqdeploy.runs"] != 2 || one.Counts["runs"] != 3 || one.Master.UserRows != 0 {
		t.Errorf("the job and the one that it follows are not alone: %v", one.Counts)
	}

	// An interval keeps its beat from a start that is off it.
	wantSameLines(t, captureNight(t, Selection{From: "2027-03-01T20:47", To: "2027-03-02", Jobs: []messages.JobID{"zqbackup"}}), 1)
}

func TestACaptureStartsWithWhatWasOpen(t *testing.T) {
	testenv.SkipUnderRace(t)
	t.Parallel()
	// The backup's failure is open at the start, so its repeat got no line.
	late := captureNight(t, Selection{From: "2027-03-01T22:10", To: "2027-03-01T22:25", Jobs: []messages.JobID{"zqbackup"}})
	wantSameLines(t, late, 1)
	if total := must(late.Run(Options{Seed: 1, Story: true}))(t).story.Total; total != (Totals{Runs: 1}) || late.LeadIn() > 11*time.Minute {
		t.Errorf("after a lead-in of %v, the time asked for has %+v", late.LeadIn(), total)
	}
	for _, from := range []string{"22:10", "23:10", "1:30", "5:30", "7:00"} {
		t.Run(from, func(t *testing.T) {
			t.Parallel()
			wantSameLines(t, captureNight(t, Selection{From: from, Jobs: []messages.JobID{"zqbackup", "zqmail", "zqpage", "zqsmoke", "zqcamera"}}), 1)
			captured := captureNight(t, Selection{From: from})
			wantSameLines(t, captured, 1)
			if bytes.Contains(captured.File(), []byte("zq")) {
				t.Errorf("this holds the owner's text:\n%s", captured.File())
			}
		})
	}
}

// captureOwn runs a scenario, and captures its export.
func captureOwn(t *testing.T, scenario string, wanted Selection) *Scenario {
	t.Helper()
	path := filepath.Join(t.TempDir(), "own.yaml")
	must(0, os.WriteFile(path, []byte(scenario), 0o600))(t)
	return must(Capture("export", strings.NewReader(must(exportOf(path))(t)), wanted))(t)
}

func TestAnOldFailureDoesNotLengthenACapture(t *testing.T) {
	t.Parallel()
	captured := captureOwn(t, `
lasts: 72h
config:
  coop: {tick: 1h}
  jobs: [{id: backup, schedule: every 3h, command: copy, notify: chief}]
commands: [{answers: [{exit: 1}]}]
`, Selection{From: "8h ago"})
	if wantSameLines(t, captured, 1); captured.LeadIn() != 0 {
		t.Errorf("the lead-in is %v", captured.LeadIn())
	}
}

func TestAPingReplaysWithItsExitStatus(t *testing.T) {
	t.Parallel()
	const scenario = `
lasts: 1h
config: {coop: {tick: 1h}, jobs: [{id: nas, schedule: every 3h, expect: true, notify: chief}]}
steps: [{at: 10m, ping: {job: nas, body: No room., %s}}]
`
	for ping, says := range map[string]string{"exit: 23": "exit status 23: No room.", "signal: fail": "it reported a failure: No room."} {
		rows := wantSameLines(t, captureOwn(t, fmt.Sprintf(scenario, ping), Selection{KeepText: true}), 1).Master.Rows
		if len(rows) != 1 || !strings.Contains(rows[0].Text, says) {
			t.Errorf("%s replays as %+v", ping, rows)
		}
	}
	for _, ping := range []string{"exit: 256", "exit: 1, signal: start"} {
		if _, err := Parse("own.yaml", fmt.Appendf(nil, scenario, ping)); err == nil || !strings.Contains(err.Error(), "either a signal or an exit") {
			t.Errorf("%s gives %v", ping, err)
		}
	}
}

func TestAnExportAsPeopleSaveIt(t *testing.T) {
	t.Parallel()
	export := must(nightExport())(t)
	saved := "\ufeff" + strings.ReplaceAll(export, "\n", " \r\n\r\n") + `{"table": "of_a_later_version", "record": 1}`
	if !bytes.Equal(must(Capture("export", strings.NewReader(saved), Selection{}))(t).File(), captureNight(t, Selection{}).File()) {
		t.Error("it gives another scenario")
	}
	var zipped bytes.Buffer
	packer := gzip.NewWriter(&zipped)
	must(packer.Write([]byte(export)))(t)
	must(0, packer.Close())(t)
	if !bytes.Equal(must(Capture("export", &zipped, Selection{}))(t).File(), captureNight(t, Selection{}).File()) {
		t.Error("gzip gives another scenario")
	}
	beforeTurns, _, _ := strings.Cut(export, `{"table":"turn"`)
	for _, bad := range []struct {
		export string
		wanted Selection
		says   string
	}{
		{export[:len(export)-20], Selection{}, fmt.Sprintf("export line %d is not a whole record", strings.Count(export, "\n"))},
		{export[:strings.LastIndex(export, `{"table":"run"`)], Selection{}, "only a part of an export"},
		{beforeTurns, Selection{}, "only a part of an export"},
		{export[:strings.LastIndex(export, `{"table":"turn"`)], Selection{}, "only a part of an export"},
		{export + export, Selection{}, "more than one export"},
		{export, Selection{To: "2027-03-01 22:00 CET"}, "is not a time in Asia/Seoul"},
		{"jobs: []\n", Selection{}, "export line 1 is not a whole record"},
		{"", Selection{}, "holds no job"},
		{export, Selection{From: "last night"}, "--from: "},
		{export, Selection{From: "2028-01-01"}, "the export goes from 2027-03-01T20:00 KST"},
		{export, Selection{Jobs: []messages.JobID{"other"}}, `no job "other"`},
		{export, Selection{Jobs: []messages.JobID{"other"}}, "zqbackup"},
	} {
		if _, err := Capture("export", strings.NewReader(bad.export), bad.wanted); err == nil || !strings.Contains(err.Error(), bad.says) {
			t.Errorf("got %v, and not %q", err, bad.says)
		}
	}
}

func TestAPartIsNamedAsPeopleTypeTimes(t *testing.T) {
	t.Parallel()
	const layout = "2 15:04"
	_, last := captureNight(t, Selection{}).Span()
	for _, typed := range []struct{ from, to, begins, ends string }{
		{"2027-03-01", "2027-03-01", "1 20:00", "1 23:59"},
		{"22:00", "1am", "1 22:00", "2 01:00"},
		{"Yesterday at 9pm", "23:30", "1 21:00", "1 23:30"},
		{"2027-03-01 22:10:05 KST", "today 2:00", "1 22:10", "2 02:00"},
		{"2027-03-01 13:00 UTC", "yesterday", "1 22:00", "1 23:59"},
		{"3 hours ago", "1h", last.Add(-3*time.Hour - 2*time.Millisecond).Format(layout), last.Add(-time.Hour - 2*time.Millisecond).Format(layout)},
	} {
		if from, to := captureNight(t, Selection{From: typed.from, To: typed.to}).Span(); from.Format(layout) != typed.begins || to.Format(layout) != typed.ends {
			t.Errorf("%+v takes %v to %v", typed, from, to)
		}
	}
}

func TestAReplayMakesEachSecondAskOnce(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "forgetful.yaml")
	must(0, os.WriteFile(path, []byte(`
lasts: 4h30m
config:
  coop: {tick: 1h}
  jobs: [{id: mail, schedule: every 1h, prompt: Read the mail., notify: chief}]
model:
  - {for: receipts, answers: [{text: Sorry.}]}
  - {for: mail, answers: [{text: No receipt here.}]}
`), 0o600))(t)
	real := must(must(Load(path))(t).Run(Options{Seed: 1}))(t)
	replay := wantSameLines(t, must(Capture("export", strings.NewReader(must(exportOf(path))(t)), Selection{}))(t), 0)
	if real.ModelCalls != 8 || replay.ModelCalls != real.ModelCalls {
		t.Errorf("the node made %d model calls, and the replay %d", real.ModelCalls, replay.ModelCalls)
	}
}

// nightConfig saves the night's config, with a change, as the owner's pippa.yaml.
func nightConfig(t *testing.T, change func(string) string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "pippa.yaml")
	if err := os.WriteFile(path, []byte(change(string(script.Write(must(Load(nightFile))(t).script.Config)))), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestAnotherConfigOnACapturedNight(t *testing.T) {
	t.Parallel()
	captured := captureNight(t, Selection{To: "2027-03-02T05:00"})
	changes := func(replacements ...string) map[string]Change {
		pair := must(captured.WithConfig(nightConfig(t, strings.NewReplacer(replacements...).Replace)))(t)
		options := Options{Seed: 1, Story: true}
		before, after := must(pair.Before.Run(options))(t), must(pair.After.Run(options))(t)
		total, sources := Compare(before, after)
		if !before.OK || !after.OK || total.Before.Lines != before.Master.ReportRows || total.After.ModelCalls != after.ModelCalls {
			t.Errorf("%q gives %+v, %+v and %+v", replacements, total, before.Violations, after.Violations)
		}
		bySource := map[string]Change{}
		for _, change := range sources {
			bySource[change.Source] = change
		}
		return bySource
	}
	if same := changes(); len(same) > 0 {
		t.Errorf("the same config changes %+v", same)
	}
	// The scenario has none of these names.
	quiet := changes("notify: chief, push: true", "notify: none")
	if backup := quiet["job:zqbackup"]; len(quiet) != 1 || backup.Before.Messages == 0 || backup.After != (Totals{Runs: backup.Before.Runs}) {
		t.Errorf("a job that is silenced changes %+v", quiet)
	}
	empty := must(captured.WithConfig(nightConfig(t, func(string) string { return "" })))(t)
	if !strings.Contains(strings.Join(empty.Assumptions, ""), "no channels") {
		t.Errorf("a config with no channels assumes %q", empty.Assumptions)
	}
	mail := changes("15 * * * *", "15,16 * * * *")["job:zqmail"]
	if mail.Before.Cost == 0 || mail.After.Runs < 2*mail.Before.Runs-1 || mail.After.Cost < 1.5*mail.Before.Cost {
		t.Errorf("a job that runs twice as often changes %+v", mail)
	}
	mail = changes("owner: zqowner", "budget: {background_tokens_per_day: 0}")["job:zqmail"]
	if mail.Before.ModelCalls == 0 || mail.After.ModelCalls != 0 {
		t.Errorf("a budget of nothing changes %+v", mail)
	}
}

func TestAPageStandsAloneAndShowsTextAsText(t *testing.T) {
	t.Parallel()
	scenario := must(Parse("mine.yaml", []byte(`
about: <script>about()</script>
lasts: 5h
config:
  coop: {tick: 10m}
  jobs: [{id: often, name: "<img src=x>", schedule: every 10m, command: go, notify: chief}]
commands: [{answers: [{receipt: question, summary: "</title></svg><script>{n}</script>"}]}]
workers: [{name: builder}]
steps: [{add_item: {title: Work}}, {at: 1h, fault: crash, for: 30m}]
`)))(t)
	var out strings.Builder
	if err := WritePage(&out, Panel{"One", must(scenario.Run(Options{Seed: 1, Story: true}))(t)}); err != nil {
		t.Fatal(err)
	}
	page := out.String()
	for _, part := range []string{"<script", "<img", "<link", "href=", "url("} {
		if strings.Contains(page, part) {
			t.Errorf("the page holds %s", part)
		}
	}
	// The crash is at a fifth of the page's 240 columns, and lasts a tenth of them.
	for _, part := range []string{`title="often"`, `title="builder"`, `<rect class="fault" x="48" width="25"`, "&lt;script&gt;about()", "&lt;img src=x&gt;: "} {
		if !strings.Contains(page, part) {
			t.Errorf("the page lacks %s", part)
		}
	}
}
