package outcome

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pippa-runtime/pippa/messages"
)

// Routing is the hand-overs that follow from a judged run.
type Routing struct {
	Result messages.RunResult
	// Notice goes straight to the courier. It is nil when there is a report, which then carries it.
	Notice *messages.Notice
	// Notified is the channel of the job's own notification, whichever way it travels.
	Notified messages.Channel
}

// Route says where a judged and gated run goes. Failing is whether the job may
// have failed or blocked items open, and today is the day of the token budget.
func Route(run messages.Run, work Work, failing bool, today messages.Day) Routing {
	routing := Routing{Result: messages.RunResult{Job: run.Job, Run: run.ID, Output: transcript(run, work)}}
	if failing && run.Status.Recovers() {
		routing.Result.Recovery = &messages.Recovery{Source: run.Job.Source(), Run: run.ID}
	}
	if run.Gate == messages.GateRetrying {
		return routing
	}
	if sharesBudgetLine(run) {
		if run.Gate == messages.GateOpen {
			report := messages.BudgetReport(today)
			report.Run = run.ID
			routing.Result.Report = &report
		}
		return routing
	}
	notice := ownNotice(run, work)
	if notice != nil {
		routing.Notified = notice.Channel
	}
	if run.Gate == messages.GateOpen {
		routing.Result.Report = reportOf(run, work, notice)
	} else {
		routing.Notice = notice
	}
	return routing
}

// sharesBudgetLine is a run whose only news is the spent budget, which is told once for all jobs.
func sharesBudgetLine(run messages.Run) bool {
	return run.Failure == messages.FailBudget && newDrafts(run) == 0
}

func isReminder(run messages.Run) bool {
	return run.Definition.Action() == messages.DoRemind && run.Status == messages.Question
}

func reportOf(run messages.Run, work Work, notice *messages.Notice) *messages.Report {
	job := run.Definition
	report := &messages.Report{
		Source: run.Job.Source(), Name: job.Name, Status: run.Status, Summary: run.Summary,
		Standalone: isReminder(run) || newDrafts(run) > 0,
		Link:       run.Job.Page(run.ID), Job: run.Job, Run: run.ID, Push: job.Push, Notice: notice,
	}
	switch {
	case isReminder(run):
		report.Key, report.Reminder, report.Text = string(messages.DoRemind), true, job.Remind
	case !run.Status.Failure():
	case run.Failure != "":
		report.Key = run.Failure.Key()
		if work.ModelDown != "" {
			report.Shared = messages.ModelSource(work.ModelDown)
		}
	case run.Receipt != nil:
		report.Key = run.Receipt.Key
	}
	return report
}

// notifies returns the channel that gets the job's own notification of an outcome, if one does.
func notifies(job messages.Job, status messages.Status) (messages.Channel, bool) {
	channel, ok := job.Notify.Channel()
	switch job.NotifyOn {
	case messages.OnAlways:
	case messages.OnActionable:
		ok = ok && status.Actionable()
	case messages.OnResults, "":
		ok = ok && status != messages.Noop && status != messages.Skipped && status != messages.Empty
	}
	if !ok {
		return "", false
	}
	return channel, true
}

func ownNotice(run messages.Run, work Work) *messages.Notice {
	channel, ok := notifies(*run.Definition, run.Status)
	if !ok {
		return nil
	}
	body := work.withoutReceipt()
	kind := messages.NoticeResult
	if isReminder(run) {
		kind, body = messages.NoticeReminder, run.Definition.Remind
	}
	return &messages.Notice{
		Channel: channel, Kind: kind, Name: run.Definition.Title(), Body: cmp.Or(body, run.Summary, string(run.Status)),
		Status: run.Status, Summary: run.Summary, Link: run.Job.Page(run.ID), Job: run.Job, Run: run.ID,
		Plain: !isReminder(run) && (run.Definition.Action() != messages.DoPrompt || work.Output != ""),
	}
}

// transcript is the run's row in the job's conversation. It keeps the receipt.
func transcript(run messages.Run, work Work) string {
	var parts []string
	if work.Output != "" {
		parts = []string{strings.TrimRight(work.Output, " \t\n")}
	} else if !work.HasRows {
		parts = []string{strings.TrimRight(work.Answer, " \t\r\n"), strings.TrimRight(work.Stderr, " \t\r\n")}
	}
	if work.Failure != "" || work.NothingToDo {
		parts = append(parts, string(run.Status)+": "+run.Summary)
	}
	text := strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n")
	if text == "" && !work.HasRows {
		return string(run.Status) + ", with no output"
	}
	return text
}

// Destination is where one of a job's possible outcomes would go.
type Destination struct {
	Status messages.Status     `json:"status"`
	Gate   messages.GateReason `json:"gate"`
	Line   bool                `json:"line" doc:"Whether it makes a line in Master Chief, unless it folds into an open item"`
	Push   messages.Channel    `json:"push,omitempty" doc:"The channel that gets that line too"`
	Notify messages.Channel    `json:"notify,omitempty" doc:"The channel that gets the job's own notification"`
}

// Destinations lists where each outcome of the job would go.
func Destinations(job messages.Job, settings *messages.Settings) []Destination {
	statuses := []messages.Status{
		messages.ApprovalRequired, messages.Failed, messages.Blocked, messages.Question,
		messages.Success, messages.Noop, messages.Skipped, messages.Empty, messages.Unknown,
	}
	if IsInstant(job) {
		statuses = []messages.Status{messages.Question}
	}
	destinations := make([]Destination, len(statuses))
	for i, status := range statuses {
		to := Destination{Status: status, Gate: Gate(job, status)}
		to.Notify, _ = notifies(job, status)
		to.Line = to.Gate == messages.GateOpen
		if to.Line && job.Push {
			to.Push = settings.Channels.Push
		}
		destinations[i] = to
	}
	return destinations
}

// IsInstant reports whether the job's outcome is known without waiting for anything.
func IsInstant(job messages.Job) bool {
	return job.Action() == messages.DoRemind && job.Precheck == "" && job.Watch == "" && job.Queue == ""
}
