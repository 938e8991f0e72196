package sim_test

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/pippa-runtime/pippa/sim"
)

func TestABadFileNamesItsLine(t *testing.T) {
	const job = "config:\n  jobs:\n    - {id: tea, schedule: every 1h, command: brew}\n"
	for _, bad := range []struct {
		name, file string
		line       int
		says       string
	}{
		{"no length", "about: Nothing.\n", 1, "needs `lasts`"},
		{"too long", "about: Ages.\nlasts: 500d\n", 2, "at most 400d"},
		{"not YAML", "lasts: 1h\nsteps:\n  - {say: Hello\n", 3, ""},
		{"misspelt key", "lasts: 1h\nstepz: []\n", 2, "steps"},
		{"bad start", "lasts: 1h\nstart: someday\n", 2, "start:"},
		{"bad config", "lasts: 1h\nconfig:\n  timezone: Mars/Olympus\n", 3, "Mars/Olympus"},
		{"bad schedule", "lasts: 1h\nconfig:\n  jobs:\n    - {id: tea, schedule: often, command: brew}\n", 4, "often"},
		{"bad config edit", "lasts: 1h\nsteps:\n  - say: Hello\n  - edit_config: {max_concurrent_runs: many}\n", 4, "max_concurrent_runs"},
		{"steps not a list", "lasts: 1h\nsteps: {say: Hello}\n", 2, "takes a list"},
		{"two actions", "lasts: 1h\nsteps:\n  - {say: Hello, ack: all}\n", 3, "exactly one"},
		{"step after the end", "lasts: 1h\nsteps:\n  - say: Hello\n    at: 2h\n", 4, "outside the scenario"},
		{"bad time", "lasts: 1h\nsteps:\n  - {at: noon, say: Hello}\n", 3, "time of day"},
		{"endless repeats", "lasts: 400d\nsteps:\n  - {every: 1s, say: Hello}\n", 3, "limit"},
		{"unknown fault", "lasts: 1h\nsteps:\n  - fault: flood\n", 3, "crash_before_commit"},
		{"fault with no length", "lasts: 1h\nsteps:\n  - fault: sleep\n", 3, "needs for"},
		{"unknown actor", "lasts: 1h\nsteps:\n  - {fault: panic, on: butler}\n", 3, "scheduler"},
		{"ask with no app", "lasts: 1h\nsteps:\n  - ask: {text: Hello}\n", 3, "which app"},
		{"unknown queue", "lasts: 1h\nsteps:\n  - draft: herald\n", 3, "no queue"},
		{"no answers", "lasts: 1h\nmodel:\n  - for: master\n", 3, "needs answers"},
		{"fault of another fake", "lasts: 1h\ncommands:\n  - answers:\n      - fault: model_cut\n", 4, "model_cut"},
		{"nameless worker", "lasts: 1h\nworkers:\n  - style: stale\n", 3, "needs a name"},
		{"misspelt count", "lasts: 1h\nexpect:\n  model_call: 0\n", 3, "model_calls"},
		{"count of an unknown job", "lasts: 1h\n" + job + "expect:\n  jobs:\n    tee: {runs: 0}\n", 7, "tea"},
		{"event of no such table", "lasts: 1h\nexpect:\n  events:\n    - atention: {state: open}\n", 4, "attention"},
		{"event of two tables", "lasts: 1h\nexpect:\n  events:\n    - {run: {}, turn: {}}\n", 4, "exactly one"},
		{"backward range", "lasts: 1h\nexpect:\n  model_calls: 3..1\n", 3, "range"},
	} {
		t.Run(bad.name, func(t *testing.T) {
			_, err := sim.Parse("mine.yaml", []byte(bad.file))
			if where := fmt.Sprintf("mine.yaml line %d: ", bad.line); err == nil ||
				!strings.HasPrefix(err.Error(), where) || !strings.Contains(err.Error(), bad.says) {
				t.Errorf("got %v, want %s…%s", err, where, bad.says)
			}
		})
	}
}

func TestAFileRunsTheSameHoweverItWasSaved(t *testing.T) {
	scenario := load(t, "job-kills-the-node")
	file, want := string(scenario.File()), run(t, scenario, sim.Options{}).TraceHash
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(file)
	if err != nil {
		t.Fatal(err)
	}
	for name, saved := range map[string]string{
		"CRLF with a BOM": "\ufeff" + strings.ReplaceAll(file, "\n", "\r\n"),
		"UTF-16":          wide,
		"stray spaces":    "\n" + strings.ReplaceAll(file, "\n", "  \n"),
		"letter case":     strings.NewReplacer("lasts:", "Lasts:", "fault: crash", "fault: CRASH").Replace(file),
	} {
		if result := run(t, parse(t, saved), sim.Options{}); !result.OK || result.TraceHash != want {
			t.Errorf("%s changed the run: %+v", name, result.Violations)
		}
	}
}

func TestAnExpectedEventHoldsOnlyIfItHappenedSo(t *testing.T) {
	const file = `lasts: 150m
config: {jobs: [{id: tea, schedule: every 1h, command: brew, notify: chief}]}
commands: [{answers: [{text: The pot is cracked., exit: 1}]}]
steps: [{at: 130m, say: Hello}, {at: 135m, remove_job: coffee}]
expect:
  events:
    - `
	for event, complaint := range map[string]string{
		`{command: {line: brew}, times: 2}`:                                 "",
		`{command: {line: brew}, times: 1, from: 90m}`:                      "",
		`{command: {line: brew}, before: 30m}`:                              "is 0, and should be at least 1",
		`{command: {line: bre}}`:                                            "is 0",
		`{attention: {summary: "*pot*cracked.", count: 2}, times: 1}`:       "",
		`{attention: {summary: "*cracked*pot*"}}`:                           "is 0",
		`{run: {state: running, started_at: now, ended_at: null}}`:          "",
		`{run: {state: running, started_at: now+5m}}`:                       "is 0",
		`{run: {started_at: nowish}, times: 0}`:                             "write a time as",
		`{run: {state: lost, stat: running}, times: 0}`:                     `no field "stat"`,
		`{handover: {}, removed: true}`:                                     "",
		`{row: {}, removed: true}`:                                          "is 0",
		`{reply: {to: RemoveJob, refusal: not_found, request: {id: cof*}}}`: "",
		`{model_call: {request: {messages: [{text: "*Hello*"}]}}}`:          "",
		`{model_call: {request: {messages: [{text: "*Goodbye*"}]}}}`:        "is 0",
	} {
		got := run(t, parse(t, file+event), sim.Options{}).Violations
		if complaint == "" && len(got) > 0 || complaint != "" && (len(got) != 1 || !strings.Contains(got[0].Detail, complaint)) {
			t.Errorf("%s gave %+v, want %q", event, got, complaint)
		}
	}
}
