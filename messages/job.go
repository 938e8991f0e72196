package messages

// Notify is a job's notify setting, normalised: a channel's name, NotifyChief,
// NotifyNone for any spelling of the opt-out, or empty when it is missing.
type Notify string

// The values of notify that are not channels.
const (
	NotifyNone  Notify = "none"
	NotifyChief Notify = "chief"
)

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
