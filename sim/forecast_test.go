package sim_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/sim"
)

var monday = time.Date(2027, time.March, 1, 0, 0, 0, 0, time.UTC)

func forecast(t *testing.T, config string, premises sim.Premises) (sim.Forecast, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "pippa.yaml")
	if err := os.WriteFile(path, []byte(config), 0o600); err != nil {
		t.Fatal(err)
	}
	premises.Start = monday
	return sim.ForecastConfig(path, premises)
}

func TestAForecastCountsEachJobAndRunsNoCommand(t *testing.T) {
	t.Parallel()
	witness := filepath.Join(t.TempDir(), "ran")
	got, err := forecast(t, `timezone: UTC
jobs:
  - {id: inbox, schedule: "10 */4 * * *", prompt: Read the mail., notify: chief}
  - {id: backup, schedule: "20 8 * * *", command: "touch `+witness+`"}
  - {id: tea, schedule: "30 8 * * *", remind: Tea., notify: chief}
  - {id: hasty, schedule: "0 5 * * *", prompt: Hurry., timeout: 5s, notify: chief}
  - {id: idle, schedule: every 1m, prompt: Wait., notify: chief, paused: true}
`, sim.Premises{Days: 1, NeedsYou: 3})
	if err != nil || len(got.Violations) > 0 || len(got.Jobs) != 5 {
		t.Fatal(got, err)
	}
	want := map[messages.JobID]sim.JobForecast{
		"inbox":  {Runs: 6, ModelCalls: 6, Lines: 2},
		"backup": {Runs: 1},
		"tea":    {Runs: 1, Lines: 1},
		"hasty":  {Runs: 1, Failed: 1, ModelCalls: 1, Lines: 1},
		"idle":   {Paused: true},
	}
	for _, job := range got.Jobs {
		id := job.ID
		if (job.Unreachable != "") != (id == "backup") || (job.Tokens > 0) != (job.ModelCalls > 0) {
			t.Errorf("got %+v", job)
		}
		job.ID, job.Unreachable, job.Tokens = "", "", 0
		if job != want[id] {
			t.Errorf("%s: got %+v, want %+v", id, job, want[id])
		}
	}
	if hour := got.BusiestHour; got.ModelCalls != 7 || got.Lines != 4 || !hour.Start.Equal(monday.Add(8*time.Hour)) || hour.Runs != 3 {
		t.Errorf("got %d calls, %d lines, and the busiest hour %+v", got.ModelCalls, got.Lines, hour)
	}
	if _, err := os.Stat(witness); err == nil {
		t.Error("the job's command really ran")
	}
}

func TestAForecastAssumesGoodPingsAndChangedPages(t *testing.T) {
	t.Parallel()
	got, err := forecast(t, `timezone: UTC
jobs:
  - {id: nas, schedule: "30 */6 * * *", expect: true, notify: chief}
  - {id: price, schedule: "10 */4 * * *", watch: page, prompt: Compare., notify: chief}
  - {id: notes, after: nas, command: cat, notify: chief}
`, sim.Premises{Days: 1})
	if err != nil || len(got.Violations) > 0 || got.Lines != 0 || got.ModelCalls != 5 || got.Jobs[0].Runs != 4 || got.Jobs[2].Runs != 4 {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestAForecastRefusesWhatItCannotRun(t *testing.T) {
	const busy = "jobs:\n  - {id: ping, schedule: every 1s, command: ping}\n"
	for _, bad := range []struct {
		config string
		days   int
		says   string
	}{
		{busy, 0, "1 to 400 days"},
		{busy, 2, "172800 runs"},
		{"jobs:\n  - {id: ping, schedule: often, command: ping}\n", 1, "pippa.yaml line 2"},
	} {
		if _, err := forecast(t, bad.config, sim.Premises{Days: bad.days}); err == nil || !strings.Contains(err.Error(), bad.says) {
			t.Errorf("got %v, want %s", err, bad.says)
		}
	}
}
