package doctor

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/pippa-runtime/pippa/internal/outbound/skills"
	"github.com/pippa-runtime/pippa/internal/rules/outcome"
	"github.com/pippa-runtime/pippa/internal/rules/schedule"
	"github.com/pippa-runtime/pippa/internal/view"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

const setTheSecret = "set it in secrets.env in the data directory, and restart the node"

const (
	// maxListed keeps a fault that thousands of jobs share from burying the other findings.
	maxListed = 25
	// overdueAfter is long enough for the scheduler to have missed several ticks.
	overdueAfter = 2 * time.Minute
)

func (e *exam) jobs() {
	var problems, warnings []Finding
	records := e.jobRecords()
	for _, record := range records {
		id := string(record.Job.ID)
		for _, fault := range e.jobFaults(record) {
			problems = append(problems, Finding{Problem, topicJob, id + ": " + fault.Message, fault.Remedy})
		}
		for _, warning := range e.jobWarnings(record) {
			remedy := "change it with `pippa job edit " + id + "`"
			if record.Home == messages.InFile {
				remedy = "change it in pippa.yaml"
			}
			warnings = append(warnings, Finding{Warning, topicJob, id + ": " + warning.Message, remedy})
		}
	}
	found := slices.Concat(problems, e.missingPhone(records), warnings)
	e.findings = append(e.findings, found[:min(len(found), maxListed)]...)
	switch {
	case len(found) == 0:
		e.fine(topicJob, "none of %d is failing, silent or cut off from you", len(records))
	case len(found) > maxListed:
		e.add(Warning, topicJob, fmt.Sprintf("and %d more findings on jobs", len(found)-maxListed), "`pippa job list` shows them all")
	}
}

// jobRecords takes the file's jobs from the file, since a stopped node has not seen its last edits.
func (e *exam) jobRecords() []messages.JobRecord {
	var records []messages.JobRecord
	stored := map[messages.JobID]messages.JobRecord{}
	if e.Store != nil {
		for record := range persistence.Jobs.Scan(e.Store, persistence.Range{}) {
			stored[record.Job.ID] = record
			if e.Running != nil || record.Home == messages.InStore {
				records = append(records, record)
			}
		}
	}
	for _, job := range e.Settings.Jobs {
		record, known := stored[job.ID]
		if !known {
			record = messages.JobRecord{Home: messages.InFile, Anchor: e.now, Cursor: e.now}
		}
		if e.Running == nil && record.Home == messages.InFile {
			job.Paused = job.Paused || record.Job.Paused
			record.Job = job
			records = append(records, record)
		}
	}
	return records
}

func (e *exam) jobWarnings(record messages.JobRecord) []messages.JobWarning {
	if e.Store == nil {
		return outcome.Health(record, e.Settings)
	}
	return view.Health(e.Store, record, e.Settings)
}

type fault struct{ Message, Remedy string }

func (e *exam) jobFaults(record messages.JobRecord) []fault {
	var faults []fault
	if last := record.Worked; outcome.Failing(record) {
		next := fmt.Sprintf("after a fix, `pippa job run %s`", record.Job.ID)
		if record.Job.Expect {
			next = "its next good ping clears it"
		}
		faults = append(faults, fault{
			fmt.Sprintf("its last run ended %s: %s", last.Status, last.Summary), fmt.Sprintf("`pippa why %s` explains it; %s", last.ID, next),
		})
	}
	if e.Running == nil {
		return faults
	}
	faults = append(faults, unsetSecrets(record.Job)...)
	if record.Job.Hook && persistence.Triggers.Count(e.Store, persistence.Under(record.Job.ID)) >= messages.MaxWaitingTriggers {
		faults = append(faults, fault{"its hook refuses every delivery, because too many are waiting", "resume the job if it is paused, or make its runs quicker"})
	}
	if record.Job.Paused {
		return faults
	}
	turn := messages.TurnSpec{Origin: messages.FromJob, Model: record.Job.Model}
	if _, found := e.Settings.ModelFor(turn); !found && record.Job.Action() == messages.DoPrompt {
		faults = append(faults, fault{"it has a prompt and no model to run on", "start with --model, or add models.default to pippa.yaml"})
	}
	if slots, err := schedule.Of(record.Job, e.Settings.Zone); err == nil && !record.Job.Expect {
		if slot := slots.Next(record.Cursor, record.Anchor); !slot.IsZero() && e.now.Sub(slot) > overdueAfter {
			faults = append(faults, fault{
				"nothing has come of its slot at " + slot.Format(time.DateTime),
				"if the machine has just woken, wait a minute; otherwise see the node's log, and restart it",
			})
		}
	}
	return faults
}

func unsetSecrets(job messages.Job) (faults []fault) {
	if name := job.HookSecretEnv; name != "" && strings.TrimSpace(os.Getenv(name)) == "" {
		faults = append(faults, fault{"its hook refuses every delivery, because " + name + " is not set", setTheSecret})
	}
	for _, name := range job.Secrets {
		if _, set := os.LookupEnv(name); !set && name != messages.NoSecrets {
			faults = append(faults, fault{"its commands fail, because the secret " + name + " is not set", setTheSecret})
		}
	}
	return faults
}

// Lacks warns of the secrets and skills that a job names and this process does not have.
func Lacks(job messages.Job, settings *messages.Settings) (warnings []messages.JobWarning) {
	faults := unsetSecrets(job)
	if len(job.Skills) > 0 {
		faults = append(faults, missingSkills(job, new(skills.Finder).Find(settings))...)
	}
	for _, fault := range faults {
		warnings = append(warnings, messages.JobWarning{Kind: messages.WarnSettings, Message: fault.Message + "; " + fault.Remedy})
	}
	return warnings
}
