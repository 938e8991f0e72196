package view

import (
	"fmt"
	"strings"
	"time"

	"github.com/pippa-runtime/pippa/internal/rules/outcome"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

// The paths under which a token is a job's address.
const (
	HookPath = "/hook/"
	PingPath = "/ping/"
)

// WithAddress adds the job's secret address. It is for the owner's eyes, and never for a model's.
func (j JobInfo) WithAddress(settings *messages.Settings) JobInfo {
	switch {
	case j.token == "":
	case j.Hook:
		j.HookURL = settings.BaseURL + HookPath + string(j.token)
	default:
		j.PingURL = settings.BaseURL + PingPath + string(j.token)
	}
	return j
}

// NoSuchAddress is the refusal for a token that no job has.
func NoSuchAddress() error {
	return messages.NotFound.Errorf("no job has this address; `pippa job show JOB` gives a job's")
}

// ExpectedJob returns the job that expects pings and has this id, or else this name.
func ExpectedJob(r persistence.Reader, name string) (messages.JobRecord, bool) {
	name = strings.ToLower(strings.TrimSpace(name))
	if record, found := persistence.Jobs.Get(r, name); found && record.Job.Expect || name == "" {
		return record, found
	}
	return persistence.First(persistence.ExpectedByName.Scan(r, persistence.Range{Prefix: persistence.Key{name}, Limit: 1}))
}

// Health lists what is wrong with a job, which may be that the one it follows is gone.
func Health(r persistence.Reader, record messages.JobRecord, settings *messages.Settings) []messages.JobWarning {
	warnings := append([]messages.JobWarning{}, outcome.Health(record, settings)...)
	if after := record.Job.After; after != "" && record.Home == messages.InStore && !persistence.Jobs.Has(r, after) {
		warnings = append(warnings, messages.JobWarning{
			Kind: messages.WarnAfter, Message: fmt.Sprintf("it runs after %s, and there is no such job; add that one, or change after", after),
		})
	}
	return warnings
}

// OtherStarts says what starts a job besides its schedule, such as "on its hook, or after build". It is empty if nothing does.
func OtherStarts(job messages.Job) string {
	var starts []string
	if job.Hook {
		starts = append(starts, "on its hook")
	}
	if job.After != "" {
		starts = append(starts, "after "+string(job.After))
	}
	return strings.Join(starts, ", or ")
}

// OtherStarts is [OtherStarts] for a template.
func (j JobInfo) OtherStarts() string { return OtherStarts(j.Job) }

func waitingTriggers(r persistence.Reader, job messages.Job) int {
	if !job.Hook && job.After == "" && job.Retries == 0 {
		return 0
	}
	return persistence.Triggers.Count(r, persistence.Under(job.ID))
}

// NextTry is when a run that broke is to be tried again, or the zero time. Its trigger is the job's oldest, unless the run was started by hand.
func NextTry(r persistence.Reader, job messages.Job) time.Time {
	if job.Retries == 0 {
		return time.Time{}
	}
	oldest, _ := persistence.First(persistence.Triggers.Scan(r, persistence.Range{Prefix: persistence.Key{job.ID}, Limit: 1}))
	return oldest.NotBefore
}

func isFollowed(r persistence.Reader, job messages.JobID) bool {
	return persistence.Followers.Count(r, persistence.Range{Prefix: persistence.Key{job}, Limit: 1}) > 0
}

// rehearsedInput marks the input that only a real trigger can bring.
func rehearsedInput(job messages.Job) outcome.Input {
	switch {
	case job.Watch != "":
		return outcome.Input{Change: &outcome.Change{Difference: "(the difference goes here)", Text: "(what the watch prints goes here)"}}
	case job.Hook:
		return outcome.Input{From: messages.ByHook, Text: "(the delivery's body goes here)"}
	case job.After != "":
		return outcome.Input{From: messages.ByAfter, Text: "(the output of " + string(job.After) + " goes here)"}
	default:
		return outcome.Input{}
	}
}
