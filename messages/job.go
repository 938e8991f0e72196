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
	return channel, channel == Telegram || channel == Email || channel == Webhook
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

// Job is a job as its owner defines it, in the file or through the API.
type Job struct {
	ID          JobID       `json:"id"`
	Name        string      `json:"name,omitempty"`
	Schedule    string      `json:"schedule"`
	Timezone    string      `json:"timezone,omitempty"`
	Prompt      string      `json:"prompt,omitempty"`
	Command     string      `json:"command,omitempty"`
	Remind      string      `json:"remind,omitempty"`
	Precheck    string      `json:"precheck,omitempty"`
	Notify      Notify      `json:"notify,omitempty"`
	NotifyOn    NotifyOn    `json:"notify_on,omitempty"`
	Push        bool        `json:"push,omitempty"`
	ChiefReport ChiefReport `json:"chief_report,omitempty"`
	App         string      `json:"app,omitempty"`
	Queue       string      `json:"queue,omitempty"`
	Timeout     Duration    `json:"timeout,omitempty"`
	CatchUp     *Duration   `json:"catch_up,omitempty"`
	Model       string      `json:"model,omitempty"`
	Tools       []string    `json:"tools,omitempty"`
	Paused      bool        `json:"paused"`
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
)

// Action says which of its three possible actions the job has.
func (j Job) Action() JobAction {
	switch {
	case j.Command != "":
		return DoCommand
	case j.Remind != "":
		return DoRemind
	default:
		return DoPrompt
	}
}

// TimeLimit is how long a run may take once it has started.
func (j Job) TimeLimit() Duration { return cmp.Or(j.Timeout, DefaultJobTimeout) }

// LateLimit is how late a slot may be and still run.
func (j Job) LateLimit() Duration {
	if j.CatchUp == nil {
		return DefaultCatchUp
	}
	return *j.CatchUp
}
