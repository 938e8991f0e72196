package messages

import (
	"cmp"
	"encoding/json"
	"strings"
	"time"
)

// Limits and defaults of jobs.
const (
	MaxJobs           = 10_000
	DefaultJobTimeout = Duration(10 * time.Minute)
	DefaultCatchUp    = Duration(time.Hour)
	// OwnApp is the app of Pippa's own jobs.
	OwnApp = "pippa"
)

// Notify is a job's notify setting, normalised: a channel's name, NotifyChief,
// NotifyNone for any spelling of the opt-out, or empty when it is missing.
type Notify string

// The values of notify that are not channels.
const (
	NotifyNone  Notify = "none"
	NotifyChief Notify = "chief"
)

// Normal trims and lower-cases the setting, and gives every opt-out one spelling.
func (n Notify) Normal() Notify {
	switch word := strings.ToLower(strings.TrimSpace(string(n))); {
	case n == "":
		return ""
	case word == "", word == "null", word == "false":
		return NotifyNone
	default:
		return Notify(word)
	}
}

// Channel returns the channel that the setting names, if it names one.
func (n Notify) Channel() (Channel, bool) {
	channel := Channel(n.Normal())
	return channel, channel.Known()
}

// UnmarshalJSON takes any value, so that the job's check can refuse a wrong
// one by naming the field and its legal values.
func (n *Notify) UnmarshalJSON(data []byte) error {
	var word string
	if json.Unmarshal(data, &word) != nil {
		word = string(data)
	}
	*n = cmp.Or(Notify(word).Normal(), NotifyNone)
	return nil
}

// NotifyOn says which outcomes get the job's own notification.
type NotifyOn string

// The values of notify_on.
const (
	OnResults    NotifyOn = "results"
	OnAlways     NotifyOn = "always"
	OnActionable NotifyOn = "actionable"
)

// ChiefReport says whether a job may report to Master Chief.
type ChiefReport string

// The values of chief_report.
const (
	ReportActionable ChiefReport = "actionable"
	ReportNever      ChiefReport = "never"
)

// Job is a job as its owner defines it. Its tags, which [JobField] explains, are the one
// declaration of each field for the file, the API, the CLI, the pages and chat.
type Job struct {
	ID       JobID  `json:"id" kind:"text" case:"lower" chat:"" doc:"A short id."`
	Name     string `json:"name,omitempty" kind:"text" chat:"" doc:"What lines and notifications call it."`
	Schedule string `json:"schedule" kind:"text" chat:"every weekday at 8:30, every 15m, in 20m, tomorrow 9:00, at 2027-03-01T09:00, or cron" placeholder:"WHEN" doc:"Such as 'every weekday at 8:30', 'every 15m', 'tomorrow 9:00', or five cron fields."`
	Timezone string `json:"timezone,omitempty" kind:"text" chat:"" label:"Time zone" placeholder:"ZONE" doc:"Such as Asia/Seoul. Default: the owner's."`

	Prompt   string `json:"prompt,omitempty" kind:"prose" action:"Ask the model" chat:"A model's task" label:"Prompt" placeholder:"TEXT" doc:"Ask the model this."`
	Command  string `json:"command,omitempty" kind:"shell" action:"Run a command" chat:"" label:"Shell command" placeholder:"LINE" doc:"Run this with /bin/sh, in the workspace."`
	Remind   string `json:"remind,omitempty" kind:"prose" action:"Remind me" chat:"Fixed text" label:"Reminder" placeholder:"TEXT" doc:"Remind you of this, with no model."`
	Expect   bool   `json:"expect,omitempty" action:"Expect a ping" chat:"No action: alert if not pinged on schedule" approve:"true" label:"Expects a ping" doc:"Run nothing, and fail unless something calls the job's ping_url on its schedule."`
	Precheck string `json:"precheck,omitempty" kind:"shell" chat:"" label:"Precheck command" hint:"no output skips the run" placeholder:"LINE" doc:"Run this first, and skip the run if it prints nothing."`

	Hook          bool      `json:"hook,omitempty" chat:"Run on a POST" approve:"true" label:"Run on a POST to its secret address" doc:"Give the job a secret hook_url, and run it on each POST."`
	HookSecretEnv string    `json:"hook_secret_env,omitempty" kind:"text" chat:"" approve:"true" label:"Variable with the hook's secret" placeholder:"VARIABLE" doc:"Demand GitHub's or Standard Webhooks' signature, made with the secret in this variable."`
	After         JobID     `json:"after,omitempty" kind:"text" case:"lower" chat:"Job id" label:"Run after the job" hint:"its id" placeholder:"JOB" doc:"Run after each success of this job, on its output."`
	Watch         string    `json:"watch,omitempty" kind:"shell" chat:"URL or command; act when its text changes" label:"Watch an address or command" hint:"acts only when the text changes" placeholder:"URL|LINE" doc:"Fetch this address or run this command on the schedule, and act only when its text has changed."`
	Grace         *Duration `json:"grace,omitempty" chat:"How late a ping may be" label:"A ping may be late by" hint:"1h" doc:"How late a ping may be, and how long work may take after its start ping. Default: 1h."`
	Retries       int       `json:"retries,omitempty" chat:"" label:"Retries" doc:"How often a run that broke is tried again before anyone is told."`
	RetryDelay    *Duration `json:"retry_delay,omitempty" chat:"" label:"Time between tries" hint:"1m" doc:"The time between tries. Default: 1m."`

	Notify      Notify      `json:"notify,omitempty" kind:"text" case:"lower" chat:"Omit to report where the owner is. chief (only trouble), a channel or none" placeholder:"WHERE" doc:"chief (a line in Master Chief; the CLI's default), a channel or none."`
	NotifyOn    NotifyOn    `json:"notify_on,omitempty" kind:"text" choices:"results=Results,always=Every run,actionable=Only what needs me" label:"Channel messages for" placeholder:"WHICH" doc:"Which outcomes go to that channel: results, always or actionable."`
	Push        bool        `json:"push,omitempty" label:"Also push its lines" doc:"Also send its Master Chief lines to the push channel."`
	ChiefReport ChiefReport `json:"chief_report,omitempty" kind:"text" choices:"actionable=When it needs me,never=Never" label:"Lines in Master Chief" placeholder:"WHEN" doc:"actionable or never."`

	App     string    `json:"app,omitempty" kind:"text" case:"lower" placeholder:"NAME" doc:"The sibling app that owns the job."`
	Queue   string    `json:"queue,omitempty" kind:"text" case:"lower" label:"Draft queue" hint:"None" placeholder:"NAME" doc:"The approval queue to compare before and after each run."`
	Timeout Duration  `json:"timeout,omitempty" label:"Timeout" hint:"10m" doc:"How long a run may take. Default: 10m."`
	CatchUp *Duration `json:"catch_up,omitempty" label:"Run late by up to" hint:"1h" doc:"How late a slot may still run. Default: 1h."`
	Model   string    `json:"model,omitempty" kind:"text" case:"lower" label:"Model" hint:"As routed" placeholder:"NAME" doc:"An entry of models."`
	Tools   []string  `json:"tools,omitempty" case:"lower" chat:"Such as fetch, for URLs in prompt" approve:"true" label:"Extra tools" hint:"fetch, write, remember" placeholder:"NAME" doc:"Tools beyond read, search and status."`
	Skills  []string  `json:"skills,omitempty" case:"lower" chat:"" label:"Skills" placeholder:"NAME" doc:"Skills whose instructions its prompt is given in full."`
	Secrets []string  `json:"secrets,omitempty" chat:"Variable names" approve:"true" label:"Only these secrets" hint:"All that the config does not name" placeholder:"VARIABLE" doc:"Give its commands these secrets and no others, or none."`
	Paused  bool      `json:"paused" chat:"" doc:"Keep it from firing."`
}

// Title is the job's name, or its id if it has none.
func (j Job) Title() string { return cmp.Or(j.Name, string(j.ID)) }

// JobAction is the kind of work that a job does.
type JobAction string

// The actions.
const (
	DoPrompt  JobAction = "prompt"
	DoCommand JobAction = "command"
	DoRemind  JobAction = "remind"
	// DoExpect is work that runs elsewhere, and pings.
	DoExpect JobAction = "expect"
)

// Action says which action the job has.
func (j Job) Action() JobAction {
	switch {
	case j.Command != "":
		return DoCommand
	case j.Remind != "":
		return DoRemind
	case j.Expect:
		return DoExpect
	default:
		return DoPrompt
	}
}

// TimeLimit is how long a run may take once it has started.
func (j Job) TimeLimit() Duration { return cmp.Or(j.Timeout, DefaultJobTimeout) }

// LateLimit is how late a slot may be and still run.
func (j Job) LateLimit() Duration { return orDefault(j.CatchUp, DefaultCatchUp) }
