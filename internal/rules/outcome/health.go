package outcome

import (
	"fmt"
	"time"

	"github.com/pippa-runtime/pippa/internal/rules/schedule"
	"github.com/pippa-runtime/pippa/messages"
)

// WorryingUnknowns is how many unknown runs in a row raise a health warning.
const WorryingUnknowns = 3

// Warnings lists what is wrong with a job's definition, whose slots count from the anchor.
func Warnings(job messages.Job, settings *messages.Settings, anchor time.Time) []messages.JobWarning {
	var warnings warningList
	if reason := unreachable(job); reason != "" {
		warnings.add(messages.WarnUnreachable, "it can never reach you, even when it fails: %s", reason)
	}
	if job.Push && Eligible(job) && settings.Channels.Push == "" {
		warnings.add(messages.WarnSettings, "push is true, but pippa.yaml has no channels.push")
	}
	if job.RetryDelay != nil && job.Retries == 0 {
		warnings.add(messages.WarnSettings, "retry_delay does nothing without retries; set retries, or remove it")
	}
	if err := schedule.CheckReferences(job, settings); err != nil {
		warnings.add(messages.WarnSettings, "%v", err)
	}
	if slots, err := schedule.Of(job, settings.Zone); err != nil {
		warnings.add(messages.WarnSettings, "%v", err)
	} else if at, once := slots.Once(); once && !at.After(anchor) {
		warnings.add(messages.WarnExpired, "expired: its time, %s, is in the past; change its schedule or remove it", at.Format(clockLayout))
	}
	return warnings
}

// Health lists what is wrong with a job: its definition, and how its runs have gone.
func Health(record messages.JobRecord, settings *messages.Settings) []messages.JobWarning {
	var warnings warningList
	if record.Unknowns >= WorryingUnknowns && record.Worked != nil {
		warnings.add(messages.WarnUnknowns, "its last %d outcomes were unknown, so trouble would go unheard; see `pippa why %s`",
			record.Unknowns, record.Worked.ID)
	}
	if record.AlsoInFile {
		warnings.add(messages.WarnAlsoInFile, "pippa.yaml has a job with the same id, which waits until this one is removed")
	}
	return append(warnings, Warnings(record.Job, settings, record.Anchor)...)
}

// UnknownsReport lists a job in "Needs you", with no line, for a row of unknown outcomes that ends with this run.
func UnknownsReport(job messages.Job, run messages.RunID) messages.Report {
	return messages.Report{
		Source: job.ID.UnknownsSource(), Name: job.Name, Status: messages.Unknown, Job: job.ID, Link: job.ID.Page(run), NoRow: true,
		Summary: fmt.Sprintf("Its last %d outcomes were unknown, so trouble would go unheard. See pippa why %s.", WorryingUnknowns, run),
	}
}

// unreachable says why nothing that one of Pippa's own jobs does can reach the owner.
// An explicit opt-out is a choice and not a fault, unless push contradicts it.
func unreachable(job messages.Job) string {
	_, hasChannel := job.Notify.Channel()
	switch gate := Gate(job, messages.Failed); {
	case hasChannel, gate == messages.GateOpen:
		return ""
	case gate == messages.GateSiblingJob && job.Notify == messages.NotifyChief:
		return "notify is chief, but only Pippa's own jobs report there; remove app or name a channel"
	case gate == messages.GateNeverReport:
		return "notify is chief, but chief_report is never"
	case job.Push:
		return "push does nothing while notify is off; set notify to chief"
	case job.Notify == "" && gate == messages.GateOptedOut:
		return "notify is missing; set it to chief, or to none if silence is what you want"
	default:
		return ""
	}
}

type warningList []messages.JobWarning

func (l *warningList) add(kind messages.WarningKind, format string, args ...any) {
	*l = append(*l, messages.JobWarning{Kind: kind, Message: fmt.Sprintf(format, args...)})
}

const clockLayout = "2006-01-02 15:04:05 MST"
