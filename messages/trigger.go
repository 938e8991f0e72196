package messages

import "time"

// Limits and defaults of triggers.
const (
	// MaxWaitingTriggers is how many hook deliveries and `after` runs may wait for one job.
	MaxWaitingTriggers = 1000
	// MaxPingBytes is how much of a ping's body is kept.
	MaxPingBytes = 100_000
	MaxRetries   = 100
	// HookMemory is how long a delivery's id is remembered.
	HookMemory        = Duration(30 * day)
	DefaultGrace      = Duration(time.Hour)
	DefaultRetryDelay = Duration(time.Minute)
)

// TriggerKind is what started a run, other than a slot or the owner's hand.
type TriggerKind string

// The kinds of trigger.
const (
	ByHook  TriggerKind = "hook"
	ByAfter TriggerKind = "after"
	ByPing  TriggerKind = "ping"
	// ByRetry is a further try of a slot or a manual run. That of a hook or an `after` keeps its own kind.
	ByRetry TriggerKind = "retry"
)

// The kinds of failure that only triggers cause.
const (
	FailWatch FailureKind = "watch"
	// FailLate is a ping that did not come in time.
	FailLate FailureKind = "late"
	// FailTrigger is an `after` run that could not be queued.
	FailTrigger FailureKind = "trigger"
)

// GateRetrying holds back a run that broke and will be tried again.
const GateRetrying GateReason = "will_retry"

// WarnAfter is a job that follows one which is gone.
const WarnAfter WarningKind = "missing_after"

// TriggerID names a [Trigger].
type TriggerID string

// RunCause is why a run was started. It is zero for the first try of a slot or a manual run.
type RunCause struct {
	Trigger   TriggerKind `json:"trigger,omitempty" doc:"hook, after, ping or retry; missing for a slot or a manual run"`
	TriggerID TriggerID   `json:"trigger_id,omitempty" doc:"The same for every try"`
	Follows   RunID       `json:"follows,omitempty" doc:"The run whose success started it"`
	Retry     int         `json:"retry,omitempty" doc:"How many tries came before it"`
	RetryOf   RunID       `json:"retry_of,omitempty" doc:"The try before it"`
}

// Trigger is a run that a job is owed. It stays until a try of that run has an outcome that is final.
type Trigger struct {
	Job JobID `json:"job_id"`
	RunCause
	// At is when it came, or when its last try broke.
	At time.Time `json:"at"`
	// NotBefore is set for a retry.
	NotBefore time.Time `json:"not_before,omitzero"`
}

// TriggerInput is a hook's body or the output of the run that is followed, byte for byte.
type TriggerInput struct {
	ID   TriggerID `json:"id"`
	Data []byte    `json:"data"`
}

// SeenDelivery remembers an id that a hook's sender gave a delivery.
type SeenDelivery struct {
	Job JobID `json:"job_id"`
	// Digest is that of the id.
	Digest  string    `json:"digest"`
	Trigger TriggerID `json:"trigger_id"`
	At      time.Time `json:"at"`
}

// WatchResult is how a watch's output compared with its baseline.
type WatchResult string

// The results of a watch.
const (
	WatchFirst     WatchResult = "first"
	WatchUnchanged WatchResult = "unchanged"
	WatchChanged   WatchResult = "changed"
)

// WatchBaseline is the last output of a job's watch that a run dealt with.
type WatchBaseline struct {
	Job     JobID  `json:"job_id"`
	Command string `json:"command"`
	Text    string `json:"text"`
	// Pending is the newest change that a run was given. It becomes the text if that run deals with it.
	Pending *string `json:"pending,omitempty"`
}

// PingSignal is what a ping says.
type PingSignal string

// The signals.
const (
	PingSuccess PingSignal = "success"
	PingFail    PingSignal = "fail"
	PingStart   PingSignal = "start"
	PingLog     PingSignal = "log"
)

// Ping is word from work that runs elsewhere.
type Ping struct {
	Signal PingSignal `json:"signal" enum:"success,fail,start,log"`
	Cause  string     `json:"cause,omitempty" doc:"How it failed, such as exit status 2"`
	Body   string     `json:"body,omitempty" doc:"Its output"`
}

// PingText is the text of a job's start and log pings, which goes into its next run's output.
type PingText struct {
	Job  JobID  `json:"job_id"`
	Text string `json:"text"`
}

// Token is the secret part of a job's hook_url or ping_url.
type Token string

// HookAccepted is the answer to a delivery.
type HookAccepted struct {
	ID       TriggerID `json:"id" doc:"The trigger_id of its run"`
	Repeated bool      `json:"repeated" doc:"A delivery with the same id had already been taken"`
}

// DeliverHook asks [Scheduler] to run a job on a body. The answer comes once the delivery is on disk.
type DeliverHook struct {
	Reply[HookAccepted]
	Job   JobID
	Token Token
	// IDs are what the sender calls this delivery.
	IDs  []string
	Body []byte
}

// SendPing tells [Scheduler] of a ping. The answer comes once it is on disk.
type SendPing struct {
	Reply[struct{}]
	Job   JobID
	Token Token
	Ping  Ping
}

// RotateToken asks [Scheduler] to give a job a new address, and to close its old one.
type RotateToken struct {
	Reply[JobRecord]
	ID JobID
}

// HasSlot reports whether the run stands for a slot of its job's schedule.
func (r Run) HasSlot() bool { return !r.Manual && r.Trigger == "" }

// GraceLimit is how late a ping may be, and how long after a start its end may come.
func (j Job) GraceLimit() Duration { return orDefault(j.Grace, DefaultGrace) }

// RetryPause is the time between a try that broke and the next.
func (j Job) RetryPause() Duration { return orDefault(j.RetryDelay, DefaultRetryDelay) }

func orDefault(set *Duration, otherwise Duration) Duration {
	if set == nil {
		return otherwise
	}
	return *set
}
