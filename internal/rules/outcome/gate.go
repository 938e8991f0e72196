// Package outcome decides how a run came out and who hears of it: the receipt,
// the approval queue, the gate, the job's own notification, and the reasons in plain words.
package outcome

import (
	"strings"

	"github.com/pippa-runtime/pippa/messages"
)

// Gate says whether a job's outcome may go to Master Chief, and if not, why.
func Gate(job messages.Job, status messages.Status) messages.GateReason {
	app, notify := strings.TrimSpace(job.App), job.Notify.Normal()
	switch {
	case app != "" && !strings.EqualFold(app, messages.OwnApp):
		return messages.GateSiblingJob
	case notify == "" || notify == messages.NotifyNone:
		return messages.GateOptedOut
	case job.ChiefReport == messages.ReportNever:
		return messages.GateNeverReport
	case !status.Actionable():
		return messages.GateQuiet
	default:
		return messages.GateOpen
	}
}

// Eligible reports whether the job's actionable outcomes go to Master Chief.
func Eligible(job messages.Job) bool { return Gate(job, messages.Failed) == messages.GateOpen }
