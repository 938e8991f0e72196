package importer

import (
	"encoding/json"
	"fmt"
	"path"
	"strings"

	"github.com/pippa-runtime/pippa/messages"
)

// hermesJob is an entry of Hermes Agent's cron/jobs.json.
type hermesJob struct {
	ID, Name, Prompt, State, Deliver, Model, Script string
	Enabled                                         *bool
	Skills                                          []string
	Schedule                                        struct {
		Kind, Expr string
		Minutes    float64
		RunAt      string `json:"run_at"`
	}
	Repeat        struct{ Times int }
	NoAgent       bool            `json:"no_agent"`
	MonitorScript string          `json:"monitor_script"`
	MonitorURL    string          `json:"monitor_url"`
	ContextFrom   json.RawMessage `json:"context_from"`
}

func (j hermesJob) entry(base messages.Job) Entry {
	if j.State == "completed" {
		return skipped("%.80q has had its last run", j.Name)
	}
	entry := fromList(base, j.ID, j.Name, j.Enabled)
	job := entry.Job
	job.Paused = job.Paused || j.State == "paused"
	switch j.Schedule.Kind {
	case "cron":
		job.Schedule = j.Schedule.Expr
		entry.AddNote("its times are taken to be in the timezone of pippa.yaml")
	case "interval":
		job.Schedule = fmt.Sprintf("every %vm", j.Schedule.Minutes)
	case "once":
		job.Schedule = "at " + j.Schedule.RunAt
	default:
		return skipped("%.80q has a schedule of the kind %.40q, which Pippa lacks", j.Name, j.Schedule.Kind)
	}
	if j.NoAgent {
		job.Command = hermesScript(j.Script)
	} else {
		job.Prompt, job.Precheck, job.Timeout, job.Skills = j.Prompt, hermesScript(j.Script), 0, j.Skills
	}
	if len(job.Skills) > 0 {
		entry.AddNote("it fails until its skills (%.100s) are in the workspace's skills folder, or in one that pippa.yaml names", strings.Join(job.Skills, ", "))
	}
	if job.Precheck != "" {
		entry.AddNote("its script is a precheck, so a run is skipped when the script prints nothing")
	}
	job.Watch = hermesScript(j.MonitorScript)
	if j.MonitorURL != "" {
		job.Watch = "curl --fail --silent --show-error --location --url " + quote(j.MonitorURL)
	}
	j.noteWhatIsLeft(&entry)
	return entry
}

func (j hermesJob) noteWhatIsLeft(entry *Entry) {
	if j.Model != "" {
		entry.AddNote("its model, %.60q, is not carried over", j.Model)
	}
	if j.Repeat.Times > 0 && j.Schedule.Kind != "once" {
		entry.AddNote("it does not stop after %d runs", j.Repeat.Times)
	}
	if strings.Trim(string(j.ContextFrom), `[]" `) != "" && string(j.ContextFrom) != "null" {
		entry.AddNote("context_from is not carried over; `after` runs a job on another's output")
	}
	if j.Deliver != "" && j.Deliver != "local" {
		name, address, _ := strings.Cut(j.Deliver, ":")
		entry.deliverTo(name, address)
	}
}

// hermesScript runs a script as Hermes does: from its scripts folder, with bash or else Python.
func hermesScript(name string) string {
	interpreter := "python3 "
	if extension := path.Ext(name); extension == ".sh" || extension == ".bash" {
		interpreter = "bash "
	}
	switch inHome, found := strings.CutPrefix(name, "~/"); {
	case name == "":
		return ""
	case found:
		return interpreter + "~/" + quote(inHome)
	case path.IsAbs(name):
		return interpreter + quote(name)
	default:
		return interpreter + "~/.hermes/scripts/" + quote(name)
	}
}
