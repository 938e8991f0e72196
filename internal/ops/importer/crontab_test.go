package importer

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
)

func mustParse(t *testing.T, text string, options Options) []Entry {
	t.Helper()
	file, err := Parse("crontab", []byte(text), options)
	if err != nil {
		t.Fatal(err)
	}
	return file.Entries
}

func sample(t *testing.T) string {
	t.Helper()
	text, err := os.ReadFile("testdata/crontab")
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestEntriesBecomeJobs(t *testing.T) {
	var got []string
	for _, entry := range mustParse(t, sample(t), Options{}) {
		if job := entry.Job; job != nil {
			got = append(got, fmt.Sprintf("%d|%s|%s|%s", entry.Line, job.Name, job.Schedule, job.Timezone))
		} else {
			got = append(got, fmt.Sprintf("%d|%.7s", entry.Line, entry.Note))
		}
	}
	want := []string{
		"2|tar|0 5 * * 1|", "9|Nightly report|30 2 * * mon-fri|Asia/Seoul",
		"10|mail|@weekly|Asia/Seoul", "11|sync-photos|*/15 * * * 7|Asia/Seoul", "12|start-tunnel|@reboot|Asia/Seoul",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q\nwant %q", got, want)
	}
}

func TestCommandsRunAsUnderCron(t *testing.T) {
	home, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string]string{
		"@daily pwd -P": home + "\n",
		"A = \" it's $HOME \"\n@daily echo \"$A\"":          " it's $HOME \n",
		"A=1\nA=2\n@daily echo $A\nA=3":                     "2\n",
		`@daily echo 100\% "a  b" # note`:                   "100% a  b\n",
		`@daily cat # note%one%it's 5\%%`:                   "one\nit's 5%\n",
		"SHELL=/bin/bash\n@daily [[ a ]] && cat <<<'x'%y\n": "x\n",
	} {
		command := exec.Command("sh", "-c", mustParse(t, text, Options{})[0].Job.Command)
		command.Env = append(os.Environ(), "HOME="+home)
		if got, err := command.CombinedOutput(); string(got) != want || err != nil {
			t.Errorf("%q: got %q, %v; want %q", text, got, err, want)
		}
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	clean := sample(t)
	want := mustParse(t, clean, Options{})
	for _, text := range []string{
		"\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
		strings.ReplaceAll(clean, "\n", " \t\n  "),
		strings.ReplaceAll(clean, "* * ", "*\t*   "),
		strings.TrimSpace(clean),
	} {
		if got := mustParse(t, text, Options{}); !reflect.DeepEqual(got, want) {
			t.Errorf("%q is read differently", text)
		}
	}
}

func TestIDsSurviveEditsAndTellTwinsApart(t *testing.T) {
	first := mustParse(t, "0 1 * * * a\n0 1 * * * a\n0 2 * * * a", Options{})
	edited := mustParse(t, "X=1\n# Title\n0  1 * * * a", Options{})
	if id := first[0].Job.ID; id != edited[0].Job.ID || id == first[1].Job.ID || id == first[2].Job.ID {
		t.Errorf("ids: %s, %s, %s; after an edit %s", id, first[1].Job.ID, first[2].Job.ID, edited[0].Job.ID)
	}
}

func TestASystemCrontabKeepsOnlyThisUsersLines(t *testing.T) {
	entries := mustParse(t, "0 1 * * * root rotate\n0 2 * * * sam tidy", Options{User: "sam"})
	if entries[0].Job != nil || !strings.HasSuffix(entries[1].Job.Command, "\ntidy") {
		t.Errorf("got %+v", entries)
	}
}

func TestALineThatCannotBeUsedIsSkippedWithItsCause(t *testing.T) {
	for line, cause := range map[string]string{
		"0 25 * * * a":                   "hour",
		"0 1 * * /bin/a b":               "day of week",
		"0 1 * * *":                      "five time fields and a command",
		"export A=1 B=2 C=3 D=4 E=":      "NAME=value",
		"0 1 * * * %input":               "command is missing",
		"@fortnightly a":                 "not a schedule",
		"CRON_TZ=Mars/Olympus\n@daily a": "not a time zone",
		"17 * * * * root run-parts":      "--system",
		"17 * * * * nobody /opt/tidy":    "--system",
		"17 * * * * deploy cd /srv && x": "--system",
		"0 0 9 * * * ls":                 "seconds",
		"0 0 9 * * mon-fri ls":           "seconds",
		"0 0 31 2 * disabled":            "never comes",
		"0 22-2 * * * night":             "backwards",
	} {
		entries := mustParse(t, line+"\nCRON_TZ=\n@daily next", Options{})
		if len(entries) != 2 || entries[0].Job != nil || !strings.Contains(entries[0].Note, cause) || entries[1].Job == nil {
			t.Errorf("%q: got %+v, want %q and the next line kept", line, entries, cause)
		}
	}
	if _, err := Parse("crontab", []byte("# one\nA="+strings.Repeat("x", maxVariableBytes)), Options{}); !strings.Contains(fmt.Sprint(err), "line 2: the variables") {
		t.Errorf("past a limit: got %v", err)
	}
}

func TestWhatCronieTakesIsTaken(t *testing.T) {
	for line, want := range map[string]string{
		"*/60 * * * * a":        "*/60 * * * *",
		"*/90 */24 * * * a":     "*/60 */24 * * *",
		"0 3 * * * a sync x y":  "0 3 * * *",
		"7~7 0 * * * a":         "7 0 * * *",
		"0 1,22-2 * * * a":      "0 1 * * *",
		"0 0 * * fri-sun a":     "0 0 * * fri-sun",
		"0 0 * * * -n a --flag": "0 0 * * *",
	} {
		entry := mustParse(t, line, Options{})[0]
		if job := entry.Job; job == nil || job.Schedule != want || !strings.Contains(job.Command, "\na") {
			t.Errorf("%q: got %+v (%s), want %q", line, job, entry.Note, want)
		}
	}
	if entry := mustParse(t, "~/20 ~ * * * a", Options{})[0]; entry.Job == nil || !strings.Contains(entry.Job.Schedule, "-59/20 ") {
		t.Errorf("random values: got %+v", entry)
	}
}

func TestNamesTellJobsApart(t *testing.T) {
	var names []string
	for _, entry := range mustParse(t, `0 1 * * * sudo -u www-data /usr/bin/php /srv/cron.php
0 2 * * * sudo nice -n 19 flock -n /tmp/lock restic backup
0 3 * * * /usr/bin/timeout 5m bash -c "cd /srv && ./tidy.sh"
0 4 * * * [[ -d /mnt ]] && sudo rsync a b
0 5 * * * sudo rsync c d
0 5 * * * sudo rsync e f`, Options{}) {
		names = append(names, entry.Job.Name)
	}
	want := []string{"cron.php", "restic", "tidy.sh", "rsync (0 4 * * *)", "rsync (0 5 * * *), entry 5", "rsync (0 5 * * *), entry 6"}
	if !slices.Equal(names, want) {
		t.Errorf("got %q", names)
	}
}
